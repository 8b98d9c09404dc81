import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from hashlife import FormatError, load, soup, survey


def soups_in(path):
    return sum(json.loads(path.read_text())["fates"].values()) if path.exists() else 0


def patterns():
    yield load("gosper-gun")
    yield load("pentadecathlon")
    yield from (soup(8, 8, seed=seed) for seed in count())


def stopping_after(number, items):
    yield from islice(items, number)
    raise KeyboardInterrupt


@pytest.mark.parametrize("options", [{"seed": 10**30}, {"seed": "k_é", "symmetry": "C2_2"}])
def test_a_survey_goes_on_from_its_checkpoint(options, tmp_path):
    file, options = tmp_path / "survey.json", options | {"limit": 600}
    survey(30, checkpoint=file, **options)
    with ThreadPoolExecutor(3) as pool:
        resumed = survey(60, checkpoint=file, executor=pool, **options)
    assert resumed == survey(60, **options)
    assert resumed.unsettled > 0
    assert soups_in(file) == 60


def test_soups_that_were_done_are_not_run_again(tmp_path):
    file, closed = tmp_path / "survey.json", ThreadPoolExecutor(1)
    closed.shutdown()
    assert survey(20, checkpoint=file) == survey(20, checkpoint=file, executor=closed)


def test_a_survey_of_patterns_goes_on_after_an_interruption(tmp_path):
    file = tmp_path / "survey.json"
    with pytest.raises(KeyboardInterrupt) as caught:
        survey(stopping_after(50, patterns()), checkpoint=file)
    assert soups_in(file) == caught.value.survey.soups >= 2
    resumed = survey(islice(patterns(), 80), checkpoint=file)
    assert resumed == survey(islice(patterns(), 80))
    assert [find.soup.pattern.name for find in resumed.finds] == ["pentadecathlon", "gosper-gun"]


def test_the_command_survives_a_kill(command, tmp_path):
    file = tmp_path / "survey.json"
    call = "survey", "--size", 6, "--checkpoint", file, "--json"
    arguments = [sys.executable, "-m", "hashlife", *map(str, call), "--soups", "1e9"]
    with subprocess.Popen([*arguments, "--workers", "2"]) as process:
        try:
            while not soups_in(file) and process.poll() is None:
                time.sleep(0.02)
        finally:
            process.kill()
    total = soups_in(file) + 200
    assert total > 200
    resumed = command(*call, "--soups", total, "--workers", 3)
    unbroken = command("survey", "--size", 6, "--json", "--soups", total, "--workers", 1)
    assert json.loads(resumed.stdout) == json.loads(unbroken.stdout)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"seed": 1}, "its seed is 0, not 1"),
        ({"seed": "0"}, "its seed is 0, not '0'"),
        ({"size": 8}, "its size"),
        ({"density": 0.4}, "its density"),
        ({"symmetry": "D8_1"}, "its symmetry"),
        ({"rule": "B36/S23"}, "its rule"),
        ({"limit": 50}, "its limit"),
        ({"soups": 4}, "it holds 5 soups"),
        ({"soups": [load("block")]}, "its source is 'random soups'"),
    ],
)
def test_another_surveys_file_is_refused_and_kept(change, words, tmp_path):
    file = tmp_path / "survey.json"
    survey(5, checkpoint=file)
    before = file.read_bytes()
    with pytest.raises(ValueError, match=f"from another survey: {words}"):
        survey(**{"soups": 5, "checkpoint": file} | change)
    assert file.read_bytes() == before


def test_other_patterns_are_refused(tmp_path):
    file, block, glider = tmp_path / "survey.json", load("block"), load("glider")
    survey([block, glider], checkpoint=file)
    for others in [glider, block], [block], [block, glider.shift(1, 0)]:
        with pytest.raises(ValueError, match="first 2 patterns are not"):
            survey(others, checkpoint=file)
    assert survey([block, glider, block], checkpoint=file).count("block") == 2


def test_a_file_that_is_damaged_or_is_something_else_is_refused_and_kept(tmp_path):
    file = tmp_path / "survey.json"
    survey(5, checkpoint=file)
    good = file.read_text()
    edited = good.replace('"unidentified": 0', '"unidentified": 1')
    nested = good[: good.index('"settings": ')] + '"settings": ' + "[" * 100_000
    faults = dict.fromkeys([good[:-99], edited, nested], "damaged")
    for text, words in (faults | dict.fromkeys(["3o!", "[" * 100_000], "not a survey's")).items():
        file.write_text(text)
        with pytest.raises(FormatError, match=words):
            survey(5, checkpoint=file)
        assert file.read_text() == text


def test_a_file_that_cannot_be_written_fails_before_the_work(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        survey(10**9, checkpoint=tmp_path / "missing" / "survey.json")
    assert caught.value.survey.soups == 0
