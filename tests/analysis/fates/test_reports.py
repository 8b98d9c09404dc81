"""What a user sees of a fate: its sentence, its progress and the command."""

import json
import pickle
import time

import pytest

from hashlife import Fate, fate, load

GUN = load("gosper-gun")


def test_a_fate_in_words():
    assert str(fate(GUN)).startswith(
        "A gun of period 30. Each period it emits 1 glider heading SE, and gains 5 cells."
    )
    assert "generation 130" in str(fate(load("diehard")))
    assert "at c/4, and the growth is steady from generation 0." in str(fate(GUN))
    assert "heading NNW at (2,1)c/6" in str(fate(load("sir-robin")))
    assert "<td" in fate(GUN)._repr_html_()
    assert pickle.loads(pickle.dumps(fate(GUN))) == fate(GUN)
    grows = fate(load("spacefiller"), limit=500)
    assert "1/4 t^2" in str(grows)
    assert "<table>" in grows._repr_html_()
    assert "<table>" in grows.growth._repr_html_()
    assert pickle.loads(pickle.dumps(grows)).growth.population(10**9) == 250000008500000200


def test_a_long_search_reports_progress_and_can_be_cancelled(golly_patterns):
    pattern = load(golly_patterns / "Life/Puffers/line-puffer-superstable.rle")
    heard, started = [], time.monotonic()

    def listen(done):
        heard.append(done)
        if time.monotonic() > started + 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fate(pattern, progress=listen)
    assert heard == sorted(heard)
    assert 0 < heard[-1] < 1
    assert fate(pattern, limit=1000) == Fate(kind="unknown", checked_to=1000)


def test_the_command(command):
    assert command("fate", "gosper-gun").stdout == f"{fate(GUN)}\n"
    assert command("fate", "acorn", "--limit", "1e3").stdout.startswith("Unknown")
    assert json.loads(command("fate", "breeder", "--json").stdout) == {
        **dict.fromkeys(["period", "displacement", "ships", "checked_to"]),
        **dict.fromkeys(["streams", "debris", "trend", "speed", "meeting"]),
        **dict.fromkeys(["name", "objects", "constellations"]),
        "kind": "grows",
        "since": 0,
        "population": load("breeder").population,
        "growth": {"degree": 2, "period": 960, "leading": "1/768", "since": 0, "upper_bounds": []},
        "proved": True,
    }


def test_the_command_with_several_patterns(command):
    lines = command("fate", "glider", "gosper-gun", "acorn", "--limit", 2000).stdout.splitlines()
    assert [line.split() for line in lines[2:]] == [
        ["glider", "spaceship", "4", "c/4", "5", "0", "yes", "glider"],
        ["gosper-gun", "gun", "30", "1/6", "t", "0", "yes"],
        ["acorn", "unknown", "no,", "checked", "to", "2,000"],
    ]
    options = "--json", "--period", 60, "--limit", 0
    glider, gun = json.loads(command("fate", "glider", "gosper-gun", *options).stdout)
    assert (glider["pattern"], glider["speed"], gun["period"]) == ("glider", "c/4", 30)
    [stream] = fate(GUN).streams
    assert gun["streams"] == [{**vars(stream), "timings": list(stream.timings)}]
    assert command("fate", "glider", "--period", 0).returncode == 2
