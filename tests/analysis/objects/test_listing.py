import csv
import json
import pickle
import pickletools
from collections import Counter
from fractions import Fraction
from itertools import islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiles import in_tiles

import hashlife
import strategies
from hashlife import Pattern, census, isolate, load, loads, objects, ships_through
from hashlife.base.geometry import ORIENTATIONS, padded

GUN = load("gosper-gun")
SPEEDS = {"glider": "c/4", "lwss": "c/2", "weekender": "2c/7", "sir-robin": "(2,1)c/6"}


def ship(name, turn):
    return Pattern(ORIENTATIONS[turn].apply(*cell) for cell in load(name).cells())


@pytest.fixture(params=[60, 200], ids=["whole", "in tiles"])
def size(request):
    with in_tiles(request.param > 60):
        yield request.param


def soup_across_tiles(size):
    cells = hashlife.soup(size, size, seed=size).advance(700) | load("block").shift(-950, -950)
    return Pattern(cells.cells(), generation=700)


def track(pattern):
    [found] = objects(pattern)
    return found.lane, found.timing


ships = st.builds(ship, st.sampled_from(list(SPEEDS)), st.sampled_from(list(ORIENTATIONS)))


@pytest.mark.parametrize("region", [None, (-7, 20, 300, 283)])
def test_the_objects_are_what_the_census_counts_in_reading_order(size, region):
    pattern = soup_across_tiles(size).shift(-3, 0)
    found, result = list(objects(pattern, region=region)), census(pattern, region)
    assert Counter((o.apgcode, o.heading) for o in found) == {
        (tally.apgcode, tally.heading): tally.count for tally in result.objects
    }
    firsts = [next(o.pattern.cells())[::-1] for o in found]
    assert firsts == sorted(set(firsts))
    cells = [cell for o in found for cell in o.pattern.cells()]
    assert len(set(cells)) == len(cells) == result.population - result.unidentified
    assert set(cells) <= set(pattern.cells())
    assert {o.pattern.generation for o in found} == {700}


def test_isolating_each_kind_shares_out_the_cells(size):
    pattern = soup_across_tiles(size)
    rest, found = pattern, list(objects(pattern))
    for kind in "still life", "oscillator", "spaceship":
        part = isolate(pattern, kind)
        assert set(part.cells()) == {c for o in objects(pattern, kind) for c in o.pattern.cells()}
        whole = Pattern([c for o in found if o.kind == kind for c in o.pattern.cells()])
        assert not (whole - part if kind == "spaceship" else whole ^ part)
        rest -= whole
    assert isolate(pattern, "unidentified") == rest
    assert (rest.population, part.generation) == (census(pattern).unidentified, 700)


def test_the_first_gliders_of_a_vast_stream():
    later = GUN.advance(10**18)
    gliders = list(islice(objects(later, "glider", heading="se"), 100))
    assert len({glider.lane for glider in gliders}) == 1
    assert {a.timing - b.timing for a, b in pairwise(gliders)} == {30}
    assert all(later.crop(padded(glider.box, 1)) == glider.pattern for glider in gliders)
    assert list(objects(later, "glider", heading="NW")) == []
    assert isolate(later, "glider") == later - later.crop((0, 0, 40, 10))
    [inside] = objects(later, region=(0, 15 * 10**15, 10**18, 7))
    assert (inside.lane, inside.timing % 30) == (gliders[0].lane, gliders[0].timing % 30)


def test_an_endless_row_holds_nothing_up():
    row = load("block")
    for level in range(4, 90):
        row |= row.shift(2**level, 0)
    assert [block.box.x for block in islice(objects(row), 40)] == list(range(0, 640, 16))


@settings(max_examples=40)
@given(ships, strategies.offsets, st.integers(0, 10**20), st.integers(1, 500))
def test_lane_and_timing_stay_and_a_follower_trails(pattern, offset, generations, delay):
    pattern = pattern.shift(offset, 3)
    lane, timing = track(pattern)
    assert track(pattern.advance(generations)) == (lane, timing)
    assert track(pattern.advance(delay).replace(generation=0)) == (lane, timing - delay)
    assert all(type(number) is int or number.denominator > 1 for number in (lane, timing))


@pytest.mark.parametrize("turn", ORIENTATIONS)
def test_a_glider_moved_one_cell_is_one_lane_over(turn):
    lane, timing = track(ship("glider", turn))
    assert track(ship("glider", turn).shift(1, 0)) == (lane + 1, timing)


def test_the_zero_points_of_lane_and_timing():
    for rle in "obo$b2o$bo!", "obo$2o$bo!", "3o$2bo$bo!", "3o$o$bo!":
        assert track(loads(rle)) == (0, 0)
    weekender = load("weekender")
    assert track(weekender.shift(0, 1))[1] - track(weekender)[1] == Fraction(7, 2)
    assert track(load("lwss").shift(0, 5))[0] - track(load("lwss"))[0] == 5
    assert track(load("blinker")) == (None, None)


@pytest.mark.parametrize(("name", "speed"), [*SPEEDS.items(), ("pulsar", None)])
def test_speeds(name, speed):
    assert next(objects(load(name))).speed == census(load(name)).objects[0].speed == speed


def test_an_object_is_a_readable_value():
    [glider] = objects(load("glider").shift(10**2000, 0))
    assert str(glider).startswith("glider at (10^2000, 0), heading SE at c/4, lane ")
    assert "xq4_153" in glider._repr_html_()
    assert repr(glider).startswith("Object(apgcode='xq4_153'")
    assert pickle.loads(pickle.dumps(glider)) == glider
    texts = {text for _, text, _ in pickletools.genops(pickle.dumps(glider)) if type(text) is str}
    assert {text for text in texts if text.startswith("hashlife")} == {"hashlife"}


def test_wrong_arguments_are_refused_at_the_call():
    with pytest.raises(ValueError, match="did you mean 'oscillator'"):
        objects(GUN, "oscilator")
    with pytest.raises(ValueError, match="not a heading"):
        objects(GUN, heading="up")
    with pytest.raises(ValueError, match="no heading"):
        isolate(GUN, "unidentified", heading="N")
    with pytest.raises(TypeError, match="name or an apgcode"):
        isolate(GUN, None)
    with pytest.raises(ValueError, match="no spaceship"):
        ships_through(GUN, (0, 0, 1, 1), 5, name="block")
    with pytest.raises(ValueError, match="negative"):
        ships_through(GUN, (0, 0, 1, 1), -5)


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.tuples(*[st.integers(0, 50)] * 2, *[st.integers(0, 30)] * 2))
def test_ships_through_a_region_are_those_that_a_census_of_each_generation_shows(seed, region):
    pattern = hashlife.soup(50, 50, seed=seed).advance(100)
    first_seen = {}
    for generation in range(61):
        for found in objects(pattern.advance(generation), "spaceship", max_period=4):
            if found.pattern.crop(region):
                first_seen.setdefault((found.heading, found.lane, found.timing), found)
    found = list(ships_through(pattern, region, 60))
    assert (set(found), len(found)) == (set(first_seen.values()), len(first_seen))


def test_ships_reach_a_distant_region_at_once():
    first, second = islice(ships_through(GUN, (0, 10**12, 10**13, 1), 10**18), 2)
    assert second.pattern.generation - first.pattern.generation == 30
    assert first.box.bottom - 1 == 10**12
    assert first.timing == next(objects(GUN.advance(40), "glider")).timing


def test_gliders_on_their_way_to_an_eater_pass_through():
    eaters = (GUN | load("eater").shift(x, y) for x in range(40, 46) for y in range(26, 32))
    closed = next(p.advance(300) for p in eaters if p.advance(300) == p.advance(330))
    assert [tally.kind for tally in census(closed).objects] == ["oscillator"]
    assert len(list(ships_through(closed, (0, 18, 60, 1), 3000))) in (100, 101)


def test_a_cordership_passes_once_and_whole():
    [found] = ships_through(load("3-engine Cordership"), (-500, -500, 1000, 1000), 3000)
    assert found.name == "3-engine Cordership"


def test_the_ships_of_the_primer_spell_the_primes(shared):
    primer = load(shared / "cases/primer.rle")
    primes = [n for n in range(2, 50) if all(n % factor for factor in range(2, n))]
    passing = list(ships_through(primer, (-20, 0, 1, 300), 6300, name="lwss"))
    assert [2 + (ship.timing - passing[0].timing) / 120 for ship in passing] == primes
    flying = objects(primer.advance(6300), "lwss", heading="W", region=(-9000, 0, 8980, 300))
    assert sorted(ship.timing for ship in flying) == [ship.timing for ship in passing]


def test_progress_hears_only_the_watch_and_can_cancel_it():
    heard = []
    passing = ships_through(GUN, (0, 20, 100, 1), 3000, progress=heard.append)
    next(passing)
    hashlife.populations(GUN, range(50))
    assert max(heard) < 0.1
    assert len(list(passing)) > 90
    assert heard[-1] == 1
    with pytest.raises(ZeroDivisionError):
        list(ships_through(GUN, (0, 20, 100, 1), 3000, progress=lambda done: 1 / 0))


def test_the_command_stops_at_1000_and_says_how_many_remain(command):
    lines = command("objects", "gosper-gun", "-g", "1e9", "--object", "glider").stdout.splitlines()
    assert (len(lines), lines[-1]) == (1003, "33,332,333 more remain; --first N lists more.")
    assert lines[2].split()[2:7] == ["glider", "spaceship", "4", "SE", "c/4"]


def test_the_command_writes_json_and_csv(command, tmp_path):
    pattern = load("weekender").shift(0, 1) | load("block").shift(50, 50)
    hashlife.save(pattern, tmp_path / "two.rle")
    arguments = "--first", 1, "--json", "-o", tmp_path / "ships.csv"
    result = json.loads(command("objects", tmp_path / "two.rle", *arguments).stdout)
    [ship], expected = result["objects"], next(objects(pattern))
    assert (result["remaining"], ship["speed"], ship["y"]) == (1, "2c/7", 1)
    assert (ship["lane"], ship["timing"]) == (expected.lane, str(expected.timing))
    [row] = csv.DictReader((tmp_path / "ships.csv").read_text().splitlines())
    assert row == {key: str(value) for key, value in ship.items() if key != "displacement"}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [(["-o", "list.png"], 2, ".csv"), (["-g", "1e9", "--first", "1e9"], 1, "limit")],
)
def test_the_command_names_the_cause_of_an_error(command, arguments, status, cause):
    done = command("objects", "gosper-gun", *arguments)
    assert (done.returncode, done.stdout, cause in done.stderr) == (status, "", True)
