"""`hashlife run`, and what all the commands share."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from decimal import Decimal

import pytest

import hashlife
from hashlife.base.integers import abbreviated, digits, parse_integer
from systems import not_on_windows


def test_the_main_job(command):
    report = json.loads(command("run", "gosper-gun", "-g", "1e9", "--json").stdout)
    assert 0 < report.pop("seconds") < 60
    assert report == {
        "name": "gosper-gun",
        "rule": "B3/S23",
        "generation": 10**9,
        "population": 166666713,
        "box": {"x": 0, "y": 0, "width": 250000018, "height": 250000005},
    }


def test_a_report_stays_short_when_the_numbers_are_long(command):
    lines = command("run", "gosper-gun", "-g", "10^100").stdout.splitlines()
    assert "population  ~1.66667 x 10^99" in lines
    assert "--json" in lines[-1]
    assert max(map(len, lines)) < 80


def test_json_has_every_digit_past_the_limit_of_str(command):
    output = command(
        "run", "-", "--rule", "B12345678/S012345678", "-g", "10^3000", "--json", input="o!"
    )
    assert json.loads(output.stdout, parse_int=Decimal)["population"] == (2 * 10**3000 + 1) ** 2


def test_a_saved_run_goes_on_by_or_to_a_generation(command, tmp_path):
    saved = tmp_path / "later.mc.gz"
    command("run", "diehard", "-g", "100", "-o", saved, check=True)
    for option, count, population in ("-g", 29, 2), ("--to", 129, 2), ("--to", 130, 0):
        report = json.loads(command("run", saved, option, count, "--json").stdout)
        assert (report["population"], report["box"] is None) == (population, not population)
    assert "can't go back" in command("run", saved, "--to", 99).stderr


def test_commands_work_in_a_pipe(command):
    ash = command("run", "acorn", "-g", 6000, "-o", "-").stdout
    found = json.loads(command("census", "-", "--json", input=ash).stdout)
    assert (found["generation"], found["population"], found["unidentified"]) == (6000, 633, 0)


@pytest.mark.parametrize("format", ["macrocell", "life106", "apgcode"])
def test_standard_output_gets_the_pattern_alone(command, format):
    finished = command("run", "glider", "-g", 9, "-o", "-", "--format", format)
    text = hashlife.dumps(hashlife.load("glider").advance(9), format)
    assert (finished.stdout, finished.stderr) == (text.removesuffix("\n") + "\n", "")


def test_a_pipe_keeps_a_name_that_the_terminal_could_not_show(command):
    named = "#N \u03c0\nx = 1, y = 1\no!".encode()
    latin = os.environ | {"PYTHONIOENCODING": "latin-1"}
    piped = command("run", "-", "-o", "-", input=named, text=False, env=latin).stdout
    assert hashlife.loads(piped).name == "\u03c0"
    assert b"\\u03c0" in command("run", "-", input=named, text=False, env=latin).stdout


def test_a_format_overrides_the_extension(command, tmp_path):
    command("run", "glider", "-o", tmp_path / "glider.txt", "--format", "macrocell", check=True)
    assert (tmp_path / "glider.txt").read_text().startswith("[M2]")


def test_a_name_stays_text_in_the_terminal(command):
    output = command("run", "-", input="#N [red]\x1b[2J\nx = 1, y = 1\no!").stdout
    assert "[red]" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["gosper-gnu"], 1, "gosper-gun"),
        (["missing.rle"], 1, "missing.rle"),
        (["-"], 1, "'?'"),
        (["glider", "--rule", "B39/S23"], 1, "9"),
        (["glider", "-g", "-5"], 2, "negative"),
        (["glider", "-g", "1.5"], 2, "whole number"),
        (["glider", "-g", "many"], 2, "not a number"),
        (["glider", "-g", "10^10^10"], 1, "limit"),
        (["glider", "-g", "1", "--to", "2"], 2, "not both"),
        (["glider", "--memory", "lots"], 2, "2GB"),
        (["glider", "--threads", "0"], 2, "--threads"),
        (["glider", "-o", "-", "--json"], 2, "not both"),
        (["glider", "--format", "rle"], 2, "-o -"),
        (["glider", "-o", "-", "--format", "png"], 2, "macrocell"),
        (["glider", "--rule", "B2/S", "-g", "1e9", "-o", "-", "--format", "cells"], 1, "rule"),
        # These jumps would never end, so the refusal comes first.
        (["gosper-gun", "--rule", "B2/S", "-g", "1e9", "-o", "out.png"], 2, ".mc"),
        (["gosper-gun", "--rule", "B2/S", "-g", "1e9", "-o", "no/out.mc"], 1, "no/out.mc"),
        (["gosper-gun", "--rule", "B2/S", "-g", "1e9", "--memory", "1MB"], 1, "--memory"),
    ],
)
def test_an_error_is_a_line_or_two_that_name_the_cause(command, arguments, status, words):
    finished = command("run", *arguments, input="x = 3, y = 1\n2o?!")
    assert (finished.returncode, finished.stdout) == (status, "")
    assert words in finished.stderr
    assert len(finished.stderr.splitlines()) <= 2


@not_on_windows("pseudo-terminals")
def test_a_terminal_shows_progress_until_ctrl_c():
    screen, terminal = os.openpty()
    endless = ["run", "gosper-gun", "--rule", "B2/S", "-g", "1e6"]
    with subprocess.Popen(
        [sys.executable, "-m", "hashlife", *endless],
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        os.close(terminal)
        shown = b""
        while b" MB" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert process.returncode == 130
    assert b"0:00:0" in shown
    assert shown.strip().endswith(b"hashlife: interrupted")


def test_every_command_has_help(command):
    listed = command("--help").stdout.partition("Commands:")[2].split("\n")
    names = [line.split()[0] for line in listed if line.strip()]
    assert {"run", "census", "patterns"} < set(names)
    for name in names:
        assert f"Usage: hashlife {name}" in command(name, "--help").stdout


def test_importing_loads_no_heavy_library():
    script = (
        "import sys, hashlife; hashlife.load('glider').advance(4).population; print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    ).stdout.split()
    assert "hashlife._core" in loaded
    assert not {"matplotlib", "numpy", "click", "rich"} & set(loaded)


def test_every_public_name_is_there_and_is_no_module():
    for name in hashlife.__all__:
        assert callable(getattr(hashlife, name))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1e9", 10**9),
        ("2.5e30", 25 * 10**29),
        ("1E+3", 1000),
        ("10^9", 10**9),
        ("2**40", 2**40),
        ("2^3^2", 512),
        (" 1,000,000 ", 10**6),
        ("1_000_000", 10**6),
        ("-2^2", -4),
        ("2^10000-1", 2**10000 - 1),
        ("120e-1", 12),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_typed_numbers_are_exact(text, number):
    assert parse_integer(text) == number


@pytest.mark.parametrize(
    "text", ["", "1,5", "1.5", "1e-3", "2^-1", "0x10", "٣", "1 2", "--1", "nan", "4^0.5"]
)
def test_what_is_no_whole_number_is_refused(text):
    with pytest.raises(ValueError, match="number"):
        parse_integer(text)


@pytest.mark.parametrize(
    "text", ["1e99999999999", "10^10^10", "9" * 5000, "1e-99999999999"], ids=len
)
def test_a_vast_number_is_refused_before_it_is_computed(text):
    with pytest.raises(hashlife.LimitError):
        parse_integer(text)


def test_numbers_print_at_any_size():
    assert digits(-(10**6000)) == "-1" + "0" * 6000
    assert [abbreviated(n) for n in (-(10**30), 25 * 10**29, 10**6000 + 1)] == [
        "-10^30",
        "2.5 x 10^30",
        "~10^6000",
    ]


@pytest.mark.parametrize("verb", ["run", "image", "animate", "population", "objects"])
def test_an_unknown_extension_is_a_wrong_call(command, tmp_path, verb):
    done = command(verb, "glider", "-o", tmp_path / "glider.doc")
    assert (done.returncode, "glider.doc" in done.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


def test_a_plain_run_imports_nothing_slow_and_collects_garbage_again(tmp_path):
    (tmp_path / "hashlife").write_text(
        "import gc, sys; from hashlife.__main__ import main; main()\n"
        "print(gc.isenabled(), *sys.modules)"
    )
    call = [sys.executable, tmp_path / "hashlife", "run", "glider", "--json"]
    collects, *loaded = subprocess.check_output(call, text=True).splitlines()[1].split()
    assert collects == "True"
    assert not {"matplotlib", "numpy", "rich", "hashlib", "html"} & set(loaded)
