"""What format version 2 saved still opens. See samples_2.py for how its folder was written."""

import json
import pickle
import pickletools
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
import samples_2 as samples

import hashlife
from hashlife.cli import commands

FOLDER = Path(__file__).with_name("2")
LATER = json.loads((FOLDER / "later.json").read_text())
RESULTS = [file.stem for file in sorted(FOLDER.glob("*.pickle")) if "rule-" not in file.stem]


def saved(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", samples.RULES)
def test_a_pattern_of_each_family_opens_and_runs_as_it_did(name):
    files = [hashlife.load(FOLDER / f"rule-{name}.{end}", marks=True) for end in ("rle", "mc")]
    for found in *files, saved(f"rule-{name}"):
        assert found == samples.pattern(name)
        assert found.generation == samples.GENERATION
        assert samples.states_of(found.advance(samples.LATER)) == LATER[name]


@pytest.mark.parametrize("name", samples.RULES)
def test_a_checkpoint_of_each_family_resumes(name, tmp_path, settings_restored):
    checkpoint = shutil.copy(FOLDER / f"checkpoint-{name}.mc", tmp_path)
    run = ["run", str(FOLDER / f"rule-{name}.rle"), "--marks", "--checkpoint", checkpoint, "-g"]
    with pytest.raises(hashlife.FormatError, match="it is at generation 5"):
        commands.main([*run, "1"], standalone_mode=False)
    commands.main([*run, str(samples.LATER)], standalone_mode=False)
    assert samples.states_of(hashlife.load(checkpoint, marks=True)) == LATER[name]


def test_results_say_what_they_said():
    identity, glider, breeder = saved("identity"), saved("object"), saved("fate-breeder")
    assert (identity.period, identity.heat, identity.rotor.population) == (15, Fraction(112, 5), 80)
    assert saved("identity-ship") == hashlife.identify(hashlife.load("lwss"))
    assert (glider.lane, glider.timing, glider.pattern.population) == (13, 999999999999999952, 5)
    assert (saved("census").count("glider"), saved("census").count("block")) == (13, 34)
    assert (breeder.proved, breeder.growth.degree) == (True, 2)
    far = hashlife.load("breeder").advance(10**12 + 7)
    assert breeder.growth.population(far.generation) == far.population
    assert saved("fate-puffer").growth.population(10**9) == 3142858182
    assert saved("fate-settles").since == 1103
    assert saved("fate-gun").streams == (saved("stream"),)
    assert saved("survey").soups == 20


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_shows_itself_and_can_be_saved_again(name):
    result = saved(name)
    data = pickle.dumps(result)
    copy = pickle.loads(data)
    assert (str(copy), repr(copy)) == (str(result), repr(result))
    assert not hasattr(result, "_repr_html_") or result._repr_html_()
    texts = [text for _, text, _ in pickletools.genops(data) if isinstance(text, str)]
    assert not [text for text in texts if text.startswith("hashlife.")]


def test_a_survey_of_soups_resumes(tmp_path):
    checkpoint = shutil.copy(FOLDER / "survey-soups.json", tmp_path)
    with pytest.raises(ValueError, match="it holds 30 soups"):
        hashlife.survey(29, seed=3, checkpoint=checkpoint)
    assert hashlife.survey(50, seed=3, checkpoint=checkpoint) == hashlife.survey(50, seed=3)


def test_a_survey_of_patterns_resumes(tmp_path):
    checkpoint = shutil.copy(FOLDER / "survey-patterns.json", tmp_path)
    with pytest.raises(ValueError, match="from another survey"):
        hashlife.survey(samples.collisions()[1:], checkpoint=checkpoint)
    resumed = hashlife.survey(samples.collisions(), checkpoint=checkpoint)
    assert resumed == hashlife.survey(samples.collisions())
