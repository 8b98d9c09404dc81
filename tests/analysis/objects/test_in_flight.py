"""Ships are counted wherever they fly: inside oscillators, and up to the moment of a crash."""

import csv
import json
import pickle
import pickletools
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiles import in_tiles

import hashlife
import naive
from hashlife import Pattern, census, isolate, lanes, load, loads, objects, populations
from hashlife.base.geometry import ORIENTATIONS, padded
from hashlife.viewer.coloring import ByHeading, ByObject

GUN, GLIDER = load("gosper-gun"), load("glider")
EATEN = (GUN | load("eater").shift(113, 100)).advance(900)
RELAY = loads("2bo4bo$2ob4ob2o$2bo4bo12$28bo$29bo$27b3o3$42bo4bo$40b2ob4ob2o$42bo4bo!")

# ---- Gliders in plain sets of cells


def at_corner(cells, x=0, y=0):
    left, top = min(a for a, _ in cells), min(b for _, b in cells)
    return frozenset((a - left + x, b - top + y) for a, b in cells)


def form(name, turn, phase):
    return at_corner([ORIENTATIONS[turn].apply(*c) for c in load(name).advance(phase).cells()])


GLIDER_SHAPES = {form("glider", turn, phase) for turn in ORIENTATIONS for phase in range(4)}


def halo(cells):
    return {(x + dx, y + dy) for x, y in cells for dx, dy in naive.BLOCK}


def gliders_by_shape(cells):
    rest, found = set(cells), set()
    while rest:
        piece = {rest.pop()}
        while touching := halo(piece) & rest:
            piece |= touching
            rest -= touching
        if at_corner(piece) in GLIDER_SHAPES:
            found.add(frozenset(piece))
    return found


def flies_on(glider, cells):
    """Whether it neither touches nor affects anything for a period, and nothing affects it."""
    x, y = min(glider)
    others = {(a, b) for a, b in cells if abs(a - x) < 16 and abs(b - y) < 16} - glider
    for _ in range(4):
        both, glider, others = (naive.step(c) for c in (glider | others, glider, others))
        if both != glider | others or halo(glider) & others:
            return False
    return True


def listed(pattern, name="glider"):
    return {frozenset(found.pattern.cells()) for found in objects(pattern, name)}


def counts_of_gliders(pattern):
    """What each way of counting says."""
    return {
        census(pattern).count("glider"),
        census(pattern, max_period=1).count("glider"),
        len(listed(pattern)),
        isolate(pattern, "glider").population / 5,
        populations(pattern, [0], object="glider")[0],
        sum(len(lane.timings) for lane in lanes(pattern, "glider")),
    }


turns = st.sampled_from(list(ORIENTATIONS))
TARGETS = ["eater", "block", "blinker", "pentadecathlon", "queen-bee-shuttle", "pulsar", "beacon"]
targets = st.lists(st.tuples(st.sampled_from(TARGETS), turns, st.integers(0, 29)), max_size=4)
flights = st.tuples(turns, st.integers(0, 3), st.integers(0, 3), *[st.integers(-4, 14)] * 2)


@settings(max_examples=40)
@given(targets, st.lists(flights, min_size=4, max_size=14), st.integers(0, 150), st.booleans())
def test_gliders_among_guns_eaters_and_reflectors_are_those_by_shape(targets, flights, age, tiled):
    gun = set((GUN | load("eater").shift(43, 30)).advance(age).shift(1000, 950).cells())
    cells = set(gun)
    for place, target in enumerate(targets):
        cells |= at_corner(form(*target), 980 + 40 * place, 1020)
    for turn, phase, place, dx, dy in flights:
        glider = at_corner(form("glider", turn, phase), 980 + 40 * place + dx, 1020 + dy)
        if not halo(glider) & cells:
            cells |= glider
    # A glider-shaped piece in the gun itself is in flight only once it is clear of the sparks.
    sparks = {g for g in gliders_by_shape(gun) if min(g)[0] < 1036 and not flies_on(g, gun)}
    pattern = Pattern(cells | at_corner(form("block", "identity", 0)))
    with in_tiles(tiled):
        assert listed(pattern) == gliders_by_shape(cells) - sparks
        assert counts_of_gliders(pattern) == {len(gliders_by_shape(cells) - sparks)}


def test_the_glider_shaped_sparks_of_a_soup_are_left_out():
    free = sparks = 0
    for seed in range(9):
        pattern = hashlife.soup(100, 100, seed=seed).advance(20 + 10 * seed)
        cells, found = set(pattern.cells()), listed(pattern)
        shaped = gliders_by_shape(cells)
        flying = {glider for glider in shaped if flies_on(glider, cells)}
        assert flying <= found <= shaped
        assert counts_of_gliders(pattern) == {len(found)}
        with in_tiles():
            turned = pattern.transform("rotate_cw").transform("flip_x") | GLIDER.shift(-300, -200)
            assert len(listed(Pattern(turned.cells()))) == len(found) + 1
        free, sparks = free + len(flying), sparks + len(shaped - found)
    assert free > sparks > 0


@pytest.mark.parametrize(("target", "count"), [("boat", 1), ("toad", 1), ("r-pentomino", 0)])
def test_a_glider_that_is_about_to_crash_counts_only_if_it_meets_an_object(target, count):
    glider, cells = form("glider", "identity", 0), at_corner(form(target, "identity", 0), 1, 4)
    assert not flies_on(glider, glider | cells)
    assert counts_of_gliders(Pattern(glider | cells)) == {count}


@pytest.mark.parametrize("far", ["r-pentomino", "ash", "vast"])
def test_far_off_objects_change_no_count(far):
    others = load("block")
    for level in range(3, {"r-pentomino": 3, "ash": 10, "vast": 40}[far]):
        others |= others.shift(2**level, 0)
        others |= others.shift(0, 2**level) if level < 9 else others
    others = (others | load("r-pentomino").shift(-100, 0)).shift(5000, 5000)
    ships = EATEN | RELAY.shift(0, 500) | load("3-engine Cordership").shift(500, 0)
    alone, together = census(ships), census(ships | others)
    assert (together.in_flight, together.count("spaceship")) == (alone.in_flight, 14)
    assert populations(ships | others, [0], by="heading") == populations(ships, [0], by="heading")


# ---- The cases


def test_the_gliders_between_a_gun_and_its_eater():
    result = census(EATEN)
    assert [(tally.kind, tally.period) for tally in result.objects] == [("oscillator", 30)]
    assert [found.kind for found in objects(EATEN)] == ["oscillator"]
    assert result.in_flight == (
        hashlife.Tally("xq4_153", "glider", "spaceship", 4, (1, 1), "SE", 12),
    )
    assert counts_of_gliders(EATEN) == {12} == {result.count("spaceship", "SE")}
    assert len(list(objects(EATEN, heading="SE"))) == 12
    assert census(EATEN, (0, 0, 200, 50)).count("glider") == 6
    line = "Also in flight, inside larger objects or about to crash: 12 gliders heading SE"
    assert str(result).endswith(line)
    assert line in result._repr_html_()
    assert "flight" not in str(census(GLIDER))


def test_the_gliders_on_the_way_to_a_far_eater():
    far = (GUN | load("eater").shift(10013, 10000)).advance(60_000)
    assert populations(far, [0], object="glider") == populations(far, [0], heading="SE") == [1332]


@pytest.mark.parametrize("name", ["p43-loop", "gosper-gun-synthesis"])
def test_a_loop_and_a_synthesis_have_eight_gliders(shared, name):
    assert counts_of_gliders(load(shared / f"faults/{name}.rle")) == {8}


@pytest.mark.parametrize("name", ["two-glider-collisions", "make-osc-p3", "29-still-lifes"])
def test_every_glider_of_a_synthesis_counts(golly_patterns, name):
    pattern = load(golly_patterns / f"Life/Syntheses/{name}.rle")
    assert listed(pattern) == gliders_by_shape(pattern.cells())


@pytest.mark.parametrize("name", ["glider", "lwss", "mwss", "hwss", "loafer", "copperhead"])
def test_a_ship_counts_until_it_meets_a_block(name):
    ship = load(name)
    [tally] = census(ship).objects
    target = ship.advance(12 * tally.period)
    block = at_corner(form("block", "identity", 0), *list(target.cells())[target.population // 2])
    both, last_counted = ship | Pattern(block), None
    for generation in range(12 * tally.period):
        alone = set(ship.advance(generation).cells())
        now = both.advance(generation)
        if set(now.cells()) != alone | block or halo(alone) & block:
            assert frozenset(alone) not in listed(now, name)
            break
        assert listed(now, name) == {frozenset(alone)}
        assert census(now).count(name) == 1
        last_counted = now
    assert not any(tally.heading for tally in census(last_counted).objects)


def test_a_ship_inside_a_larger_ship_counts_only_by_name(golly_patterns):
    ships = load(golly_patterns / "Life/Spaceships/corderships.rle")
    carriers = (found for found in objects(ships, "Cordership") if listed(found.pattern))
    carrier = next(carriers).pattern
    inner, result = len(listed(carrier)), census(carrier)
    assert (result.count("glider"), result.count("spaceship")) == (inner, 1)
    assert sum(tally.count for tally in result.in_flight) == inner + 1
    assert isolate(carrier, "spaceship") == carrier
    assert [sum(counts) for counts in populations(carrier, [0], by="heading").values()] == [1]
    assert pickle.loads(pickle.dumps(result)).count("spaceship") == 1


def test_a_low_max_period_hides_no_ship():
    result = census(load("loafer"), max_period=4)
    assert (result.count("loafer"), result.count("spaceship"), result.max_period) == (1, 1, 4)
    assert "Also in flight: 1 loafer" in str(result)


def test_a_search_for_ships_alone_waits_for_a_slow_one(golly_patterns):
    ship = load(golly_patterns / "Life/Spaceships/Cordership-boat-burner.rle")  # of period 576
    assert isolate(ship | GUN.shift(-3000, 0), "spaceship") == ship


def test_ships_in_flight_under_another_rule():
    moon = loads("bo$o$o$bo!", rule="B2/S")
    pair = moon | moon.transform("flip_x").shift(-3, 0)
    assert not census(pair).objects
    assert populations(pair, [0], by="heading") == {"E": [1], "W": [1]}


def test_colours_show_the_ships_in_flight():
    gliders = isolate(EATEN, "glider")._tree
    for colorer, ships, rest in (ByHeading(), "SE", "stationary"), (ByObject(), "glider", "xp30"):
        first, second = sorted(colorer(EATEN).layers, key=lambda layer: layer.label != ships)
        assert (first.label, first.cells) == (ships, gliders)
        assert (second.label[: len(rest)], second.cells) == (rest, EATEN._tree - gliders)


def test_a_census_from_before_ships_in_flight_counts_its_whole_ships():
    today = census(load("r-pentomino").advance(1103))
    old = hashlife.Census.__new__(hashlife.Census)
    old.__setstate__({k: v for k, v in vars(today).items() if "flight" not in k and k[0] != "_"})
    assert (old, old.count("glider"), str(old)) == (today, 6, str(today))


def test_the_command_gives_the_ships_in_flight(command, tmp_path):
    hashlife.save(EATEN, tmp_path / "eaten.rle")
    result = json.loads(command("census", tmp_path / "eaten.rle", "--json").stdout)
    assert [(tally["name"], tally["count"]) for tally in result["in_flight"]] == [("glider", 12)]
    assert not any(key.startswith("_") for key in result)


# ---- Columns


def test_populations_by_heading_object_and_state():
    assert populations(EATEN, [0, 15], by="heading") == {"SE": [12, 13]}
    columns = populations(EATEN | load("block").shift(0, 99), [0], by="object")
    assert {name[:5]: counts for name, counts in columns.items()} == {
        "glide": [12],
        "xp30_": [1],
        "block": [1],
    }
    assert populations(EATEN, [0], object="oscillator", by="heading") == {}
    brain = load("block", rule="B2/S/C3")
    assert populations(brain, [0, 1], by="state") == {"state 1": [4, 8], "state 2": [0, 4]}
    with pytest.raises(ValueError, match="not 'lane'"):
        populations(GUN, [0], by="lane")
    with pytest.raises(ValueError, match="counts cells"):
        populations(GUN, [0], by="state", object="glider")


# ---- Lanes


@settings(max_examples=20)
@given(st.lists(st.integers(20, 500), max_size=6), turns, st.integers(0, 10**20))
def test_a_stream_is_read_back_as_its_gaps(gaps, turn, generations):
    glider = Pattern(form("glider", turn, 0))
    stream, delay = glider.advance(sum(gaps)), 0
    for gap in gaps:
        delay += gap
        stream |= glider.advance(sum(gaps) - delay)
    stream = stream.replace(generation=0)
    beside = stream.shift(20, 0) | load("lwss").shift(0, 9000)
    first, second = lanes((stream | beside).advance(generations % 999), "glider")
    assert (first.gaps, second.gaps, second.lane - first.lane) == (tuple(gaps), tuple(gaps), 20)
    assert lanes(stream.advance(generations)) == [first]
    assert sorted(ship.timing for ship in objects(stream)) == list(first.timings)


def test_lanes_are_chosen_by_heading_and_region():
    later = load("simkin-double-gun").advance(1200)
    assert [(lane.heading, len(lane.timings)) for lane in lanes(later)] == [("SE", 10), ("NW", 10)]
    assert lanes(later, heading="nw") == lanes(later)[1:]
    vast = GUN.advance(10**18)
    [lane] = lanes(vast, region=padded(hashlife.Box(10**15, 10**15, 1, 1), 100))
    assert set(lane.gaps) == {30}
    with pytest.raises(hashlife.LimitError, match="give a region"):
        lanes(vast)
    with pytest.raises(ValueError, match="no spaceship"):
        lanes(GUN, "block")
    with pytest.raises(hashlife.RuleError, match="torus"):
        lanes(GLIDER.replace(rule="B3/S23:T20,20"))


def test_a_lane_is_a_readable_value():
    weekender, heard = load("weekender"), []
    three = weekender | weekender.shift(0, 21) | weekender.shift(0, 41)
    [lane] = lanes(three, progress=heard.append)
    assert lane.gaps == (Fraction(147, 2), 70)
    assert type(lane.gaps[1]) is int
    assert str(lane) == "weekender heading N, lane 1: 3 ships from timing 0, gaps 147/2 70"
    assert "xq7_" in lane._repr_html_()
    assert (heard, heard[-1]) == (sorted(heard), 1)
    assert pickle.loads(pickle.dumps(lane)) == lane
    texts = {text for _, text, _ in pickletools.genops(pickle.dumps(lane)) if type(text) is str}
    assert {text for text in texts if text.startswith("hashlife")} == {"hashlife"}


def test_the_command_lists_lanes(command, tmp_path):
    arguments = "-g", 400, "--by", "lane", "--first", 1, "--json", "-o", tmp_path / "lanes.csv"
    result = json.loads(command("objects", "simkin-double-gun", *arguments).stdout)
    [lane] = result["lanes"]
    assert (lane["timings"], lane["gaps"], result["remaining"]) == ([7, 127, 247], [120, 120], 1)
    [row] = csv.DictReader((tmp_path / "lanes.csv").read_text().splitlines())
    assert (row["heading"], row["count"], row["gaps"]) == ("SE", "3", "120 120")
