import dataclasses
import json
import pickle
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiles import in_tiles

import hashlife
import naive
import strategies
from hashlife import LimitError, Pattern, census, isolate, load, loads, objects
from hashlife.analysis.objects.species import heading_of
from hashlife.base.geometry import ORIENTATIONS
from hashlife.formats.object_names import NAMES

# An object's catalogue name, and how far it moves in a period as the catalogue draws it.
KNOWN = {
    **dict.fromkeys(["block", "beehive", "eater", "blinker", "toad", "beacon", "pulsar"], (0, 0)),
    **dict.fromkeys(["pentadecathlon", "figure-eight", "koks-galaxy"], (0, 0)),
    **dict.fromkeys(["queen-bee-shuttle", "twin-bees-shuttle"], (0, 0)),
    **dict.fromkeys(["lwss", "mwss", "hwss"], (2, 0)),
    "glider": (1, 1),
    "loafer": (-1, 0),
    "copperhead": (0, -1),
    "weekender": (0, -2),
    "sir-robin": (-1, -2),
}
CODES = {name: hashlife.dumps(load(name), "apgcode").strip() for name in KNOWN}


def turned(pattern, name):
    return pattern if name == "identity" else pattern.transform(name)


def by_name(result):
    totals = Counter()
    for tally in result.objects:
        totals[tally.name] += tally.count
    return totals


def test_the_ash_of_the_r_pentomino():
    result = census(load("r-pentomino").advance(1103))
    assert by_name(result) == {
        "block": 8,
        "glider": 6,
        "blinker": 4,
        "beehive": 4,
        "boat": 1,
        "loaf": 1,
        "ship": 1,
    }
    assert (result.unidentified, result.population, result.generation) == (0, 116, 1103)
    assert result.objects[0] == hashlife.Tally("xs4_33", "block", "still life", 1, (0, 0), None, 8)


def test_the_ash_of_acorn():
    assert by_name(census(load("acorn").advance(5206))) == {
        "blinker": 41,
        "block": 34,
        "beehive": 30,
        "glider": 13,
        "boat": 8,
        "loaf": 5,
        "ship": 3,
        "barge": 2,
        "pond": 2,
        "mango": 1,
    }


@pytest.mark.parametrize("power", [3, 9, 18, 100])
def test_the_gosper_gun_has_a_glider_for_every_30_generations(power):
    result = census(load("gosper-gun").advance(10**power))
    assert result.count("glider", "SE") == result.count("glider") == 10**power // 30
    assert set(by_name(result)) == {"glider", "block"}
    assert 4 * result.count("block") + result.unidentified == 48


def test_the_breeder(golly_patterns):
    breeder = load(golly_patterns / "Life/Breeders/breeder.lif")
    assert abs(census(breeder.advance(20000)).count("glider", "NE") - 104692) <= 10
    result = census(breeder.advance(10**9))
    assert result.population == 1302084180212404
    assert 0.999999 < 5 * result.count("glider") / result.population < 1


@pytest.mark.parametrize("name", KNOWN)
def test_an_object_is_one_object_in_every_phase(name):
    pattern = load(name)
    [first] = census(pattern).objects
    assert (first.apgcode, first.displacement, first.count) == (CODES[name], KNOWN[name], 1)
    for phase in range(first.period):
        result = census(pattern.advance(phase))
        assert (result.objects, result.unidentified) == ((first,), 0)
        assert result.count(name) == 1


placements = st.dictionaries(
    st.tuples(st.integers(0, 5), st.integers(0, 5)),
    st.tuples(
        st.sampled_from(list(KNOWN)),
        st.integers(0, 50),
        st.sampled_from(list(ORIENTATIONS)),
        st.integers(0, 40),
        st.integers(0, 40),
    ),
    max_size=12,
)


@settings(max_examples=60)
@given(st.lists(st.tuples(placements, strategies.offsets), min_size=1, max_size=2))
def test_scattered_objects_are_all_found(clusters):
    pattern, expected = Pattern(), Counter()
    for place, (cluster, offset) in enumerate(clusters):
        for (column, row), (name, phase, turn, dx, dy) in cluster.items():
            piece = turned(load(name).advance(phase), turn)
            x, y = offset + 170 * column + dx, place * (abs(offset) + 2000) + 170 * row + dy
            pattern |= piece.shift(x - piece.box.x, y - piece.box.y)
            expected[CODES[name], heading_of(ORIENTATIONS[turn].apply(*KNOWN[name]))] += 1
    result = census(pattern)
    assert {(tally.apgcode, tally.heading): tally.count for tally in result.objects} == expected
    assert (result.unidentified, result.population) == (0, pattern.population)


@pytest.mark.parametrize("name", ["pulsar", "queen-bee-shuttle", "hwss"])
def test_an_object_is_counted_once_wherever_the_tiles_fall(name):
    corner = load("block")
    for shift in range(993, 1030):
        with in_tiles():
            result = census(Pattern((corner | load(name).shift(shift, 1024 - shift % 7)).cells()))
        assert (result.count(name), result.count("block"), result.unidentified) == (1, 1, 0)


def test_the_cost_follows_distinct_nodes():
    pattern = load("pentadecathlon").advance(7) | load("glider").shift(30, 30)
    for level in range(6, 86):
        pattern |= pattern.shift(2**level, 0)
        pattern |= pattern.shift(0, 2**level)
    result = census(pattern)
    assert result.count("pentadecathlon") == result.count("glider") == 4**80
    assert result.unidentified == 0


@settings(max_examples=60)
@given(strategies.cells, strategies.rules, st.integers(0, 12))
def test_counted_and_unidentified_cells_make_up_the_population(cells, rule, generations):
    pattern = Pattern(cells, rule=rule).advance(generations)
    result = census(pattern, max_period=8)
    listed = [cell for found in objects(pattern, max_period=8) for cell in found.pattern.cells()]
    assert len(set(listed)) == len(listed)
    assert set(listed) <= set(pattern.cells())
    assert result.unidentified == len(set(pattern.cells()) - set(listed))
    assert census(pattern, pattern.box or (0, 0, 1, 1), max_period=8) == result
    least = most = result.unidentified
    for tally in result.objects:
        phases = [set(loads(tally.apgcode, rule=rule).cells())]
        for _ in range(tally.period):
            phases.append(naive.step(phases[-1], str(pattern.rule)))
        (x, y), (later_x, later_y) = min(phases[0]), min(phases[-1])
        assert phases[-1] == {(a + later_x - x, b + later_y - y) for a, b in phases[0]}
        least += tally.count * min(map(len, phases))
        most += tally.count * max(map(len, phases))
    assert least <= pattern.population <= most


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S0234", "B2/S", "B2-a/S12", "B2/S34H", "B3/S012V"])
def test_each_object_runs_in_company_as_it_does_alone(rule):
    found = 0
    for seed in range(8):
        pattern = hashlife.soup(40, 40, density=0.02 * (seed + 1), seed=seed, rule=rule).advance(3)
        history = [set(pattern.cells())]
        for _ in range(6):
            history.append(naive.step(history[-1], str(pattern.rule)))
        for item in objects(pattern, max_period=6):
            found += 1
            alone = set(item.pattern.cells())
            for whole in history[: max(item.period, 2)]:
                near = {(x + dx, y + dy) for x, y in alone for dx, dy in naive.BLOCK}
                assert whole & near == alone
                alone = naive.step(alone, str(pattern.rule))
    assert found


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(0, 500), st.sampled_from(list(ORIENTATIONS)), st.data())
def test_a_shift_changes_nothing_and_headings_turn(seed, generations, turn, data):
    pattern = hashlife.soup(40, 40, seed=seed).advance(generations)
    dx, dy = data.draw(strategies.offsets), data.draw(strategies.offsets)
    moved = Pattern(turned(pattern, turn).shift(dx, dy).cells())
    before, after = census(pattern, max_period=30), census(moved, max_period=30)
    assert after.unidentified == before.unidentified
    assert {(t.apgcode, t.heading): t.count for t in after.objects} == {
        (t.apgcode, heading_of(ORIENTATIONS[turn].apply(*t.displacement))): t.count
        for t in before.objects
    }


@settings(max_examples=30)
@given(st.integers(0, 100), st.integers(-30, 130), st.integers(-30, 130))
def test_regions_that_tile_the_plane_share_out_the_census(seed, x, y):
    pattern, far = hashlife.soup(100, 100, seed=seed).advance(300), 2**70
    whole = census(pattern, max_period=4)
    with in_tiles(seed % 2):
        parts = [
            census(pattern, (left, top, far, far), max_period=4)
            for left in (x - far, x)
            for top in (y - far, y)
        ]
    assert sum(map(by_name, parts), Counter()) == by_name(whole)
    assert sum(part.unidentified for part in parts) == whole.unidentified
    assert sum(part.count("spaceship") for part in parts) == whole.count("spaceship")


def test_a_region_selects_whole_objects_by_their_first_cell():
    glider = loads("bo$2bo$3o!")
    assert census(glider, (1, 0, 1, 1)).count("glider") == 1
    assert census(glider, (1, 0, 1, 1)).population == 5
    assert census(glider, (0, 1, 3, 2)).population == 0
    assert census(glider, (0, 0, 0, 0)).objects == ()
    # Gliders are 7.5 rows apart.
    stream = load("gosper-gun").advance(10**18)
    assert census(stream, (0, 10**6, 10**18, 15 * 10**12)).count("glider") == 2 * 10**12


@pytest.mark.parametrize(
    ("rle", "expected"),
    [
        ("2ob2o$2ob2o!", {"block": 2}),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", {"blinker": 4}),
        ("2o$2o2$4o$o2bo!", {"block on table": 1}),
        ("2o$obo$b2o$3b2o$3bobo$4b2o!", {"ship-tie": 1}),
        ("2o$o2bo$2b2o!", {"aircraft carrier": 1}),
    ],
)
def test_only_what_touches_or_depends_is_one_object(rle, expected):
    result = census(loads(rle))
    assert (by_name(result), result.unidentified) == (expected, 0)


def test_a_glider_is_a_whole_object_until_a_period_before_it_crashes():
    glider, block = loads("bo$2bo$3o!"), loads("2o$2o!").shift(9, 9)
    alone, both = set(glider.cells()), set((glider | block).cells())
    crash = 0
    while both == alone | set(block.cells()):
        alone, both, crash = naive.step(alone), naive.step(both), crash + 1
    results = [census((glider | block).advance(t)) for t in range(crash)]
    assert [by_name(result)["glider"] for result in results] == [1] * (crash - 4) + [0] * 4
    assert [result.count("glider") for result in results] == [1] * crash


def test_active_cells_are_unidentified():
    result = census(load("r-pentomino") | load("block").shift(50, 0))
    assert (by_name(result), result.unidentified) == ({"block": 1}, 5)
    assert census(Pattern()) == hashlife.Census((), 0, 0, 0, "B3/S23", 64)


def test_a_long_still_life_is_one_object():
    barge = Pattern([(i + dx, i + 1 - dx) for i in range(700) for dx in (0, 1)])
    [tally] = census(barge).objects
    assert (tally.apgcode[:7], tally.name, tally.count) == ("xs1400_", None, 1)


def test_a_gun_that_fires_into_an_eater_is_one_object(golly_patterns):
    pattern = load(golly_patterns / "Life/Guns/pseudo-p34-gun.rle")
    result = census(pattern, max_period=102)
    assert result.unidentified == 0
    assert 102 in [tally.period for tally in result.objects]


def test_objects_of_other_rules():
    [moon] = census(loads("bo$o$o$bo!", rule="B2/S")).objects
    assert (moon.kind, moon.period, moon.heading, moon.name) == ("spaceship", 1, "W", None)
    [dots] = census(Pattern([(0, 0), (5, 5)], rule="B3/S0")).objects
    assert (dots.apgcode, dots.count) == ("xs1_1", 2)


def test_max_period_bounds_the_search():
    pattern = load("pentadecathlon") | load("blinker").shift(40, 0) | load("block").shift(60, 0)
    assert by_name(census(pattern, max_period=15)).keys() == {"pentadecathlon", "blinker", "block"}
    assert by_name(census(pattern, max_period=14)).keys() == {"blinker", "block"}
    assert census(pattern, max_period=1).unidentified == pattern.population - 4
    with pytest.raises(ValueError, match="at least 1"):
        census(pattern, max_period=0)
    with pytest.raises(LimitError, match="max_period"):
        census(pattern, max_period=10**9)


@pytest.mark.parametrize(
    ("blocks", "period"), [(2500, 1024), (2501, 512), (5001, 256), (10_001, 128), (10**6, 128)]
)
def test_the_default_max_period_falls_as_the_population_rises(blocks, period):
    result = census(row_of(load("block"), blocks, 8))
    assert (result.max_period, result.count("block")) == (period, blocks)
    assert f"periods up to {period:,}" in str(result)


def test_the_default_max_period_is_less_for_a_dense_field_or_an_explosion():
    assert census(load("breeder").advance(10**9)).max_period == 64
    assert census(load("acorn", rule="B2/S")).max_period < 1024


def row_of(pattern, count, step):
    row = pattern
    while row.population < count * pattern.population:
        row |= row.shift(step * row.population // pattern.population, 0)
    return row.crop((pattern.box.x, pattern.box.y, count * step, pattern.box.height))


def test_max_period_is_true_far_from_the_unidentified_cells(shared):
    pattern = load(shared / "faults/relay-among-blocks.rle")
    result = census(pattern)
    assert [(tally.period, tally.count) for tally in result.objects] == [(1, 2500), (300, 1)]
    assert hashlife.populations(pattern, [0, 77], object=result.objects[1].apgcode) == [1, 1]


SLOW_OBJECTS = {
    "centinal": load("centinal"),
    "Cordership": load("3-engine Cordership"),
    "relay": loads("2bo4bo$2ob4ob2o$2bo4bo12$28bo$29bo$27b3o3$42bo4bo$40b2ob4ob2o$42bo4bo!"),
    "R-pentomino": load("r-pentomino"),
}


@settings(max_examples=12)
@given(
    st.sampled_from([2400, 2600, 6000, 12_000, 30_000, 10**9]),
    st.lists(st.tuples(st.sampled_from(list(SLOW_OBJECTS)), st.integers(0, 99)), max_size=4),
    st.sampled_from([500, 10**6, 10**30]),
)
def test_a_default_census_is_the_census_with_its_own_max_period(blocks, others, gap):
    pattern = row_of(load("block"), blocks, 8)
    for place, (name, phase) in enumerate(others, 1):
        pattern |= SLOW_OBJECTS[name].advance(phase).shift(777 * place, gap * place)
    result = census(pattern)
    assert census(pattern, max_period=result.max_period) == result
    # Each slow object is whole just if its period is within the one that the census states.
    periods = [{"centinal": 100, "Cordership": 96, "relay": 180}.get(name) for name, _ in others]
    expected = Counter(period for period in periods if period and period <= result.max_period)
    found = Counter(t.period for t in result.objects if t.period > 64 for _ in range(t.count))
    assert found == expected


def test_each_name_is_of_one_object_with_that_canonical_code():
    assert len(set(NAMES.values())) == len(NAMES) > 80
    for code, name in NAMES.items():
        result = census(loads(code))
        assert [(t.apgcode, t.name, t.count) for t in result.objects] == [(code, name, 1)]
        assert result.count(name.upper()) == result.count(code) == 1


def test_an_apgcode_of_any_phase_counts():
    assert census(load("glider")).count("xq4_163") == 1
    assert census(load("blinker")).count("XP2_111") == 1


def test_counts_of_any_length_can_be_shown():
    result = census(load("block"))
    vast = dataclasses.replace(result.objects[0], count=10**6000)
    result = dataclasses.replace(result, objects=(vast,), population=4 * 10**6000)
    assert "count=1" + "0" * 6000 + ")" in repr(result)
    assert "4 x 10^6000 cells" in str(result)


def test_counting_by_a_wrong_name_is_an_error():
    result = census(load("glider"))
    assert result.count("LWSS") == result.count("xs4_33") == result.count("glider", "nw") == 0
    with pytest.raises(ValueError, match="did you mean 'glider'"):
        result.count("gliders")
    with pytest.raises(ValueError, match="cut short"):
        result.count("xs4_3")
    with pytest.raises(ValueError, match="not a heading"):
        result.count("glider", "down")
    with pytest.raises(TypeError, match="load"):
        census("glider")


def test_a_census_is_a_readable_value():
    result = census(load("glider"))
    assert " ".join(str(result).split()).endswith("1 glider SE spaceship 4 xq4_153")
    assert "<td" in result._repr_html_()
    assert "&lt;b&gt;" in dataclasses.replace(result.objects[0], name="<b>")._repr_html_()
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.unidentified = 1


def test_a_progress_function_can_cancel_a_census():
    def cancel(done):
        if done > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        census(hashlife.soup(600, 600, seed=1).advance(50), progress=cancel)


def test_a_search_too_wide_for_memory_is_refused():
    with pytest.raises(LimitError, match="lower max_period"):
        census(load("spacefiller").advance(10**6), max_period=10**5)


@pytest.mark.usefixtures("settings_restored")
def test_the_lists_of_a_search_count_against_the_budget():
    dense = hashlife.soup(1000, 1000, seed=1)
    hashlife.configure(memory="20MB")
    for study in census, objects, lambda pattern: isolate(pattern, "glider"):
        with pytest.raises(hashlife.MemoryBudgetError):
            study(dense)
    assert census(dense.crop((0, 0, 100, 100))).unidentified > 4000


def test_the_command(command):
    assert (
        "33,333,333,333,333,333  glider  SE" in command("census", "gosper-gun", "-g", "1e18").stdout
    )
    arguments = "-g", 1000, "--region", "0,9,1e3,1e3", "--json"
    result = json.loads(command("census", "gosper-gun", *arguments).stdout)
    assert (result["generation"], result["population"], result["unidentified"]) == (1000, 165, 0)
    assert result["objects"] == [
        {"apgcode": "xq4_153", "name": "glider", "kind": "spaceship", "period": 4}
        | {"displacement": [1, 1], "heading": "SE", "count": 33}
    ]


def test_a_count_of_zero_is_a_wrong_call(command):
    done = command("census", "glider", "--max-period", 0)
    assert done.returncode == 2
    assert "--max-period must be at least 1" in done.stderr


@pytest.fixture(scope="module")
def dense_field():
    return load("breeder").advance(10**6)


@pytest.mark.parametrize(
    ("source", "name", "sought"),
    [
        ("cordership", "Cordership", "periods only up to 64"),
        ("cordership", None, "periods only up to 64"),
        ("centinal", "centinal", "periods only up to 64"),
        ("sir-robin", "Sir Robin", "objects only up to 62 cells across"),
    ],
)
def test_a_census_refuses_to_count_what_it_did_not_seek(dense_field, source, name, sought):
    crowd = dense_field | load(source).shift(-(10**8), -(10**8))
    name = name or hashlife.dumps(load(source), "apgcode")
    corner = -(10**9), -(10**9), 10**9 - 999, 10**9
    with pytest.raises(ValueError, match=f"{sought}; take one with max_period=") as refusal:
        census(crowd, corner).count(name)
    advised = int(str(refusal.value).rpartition("=")[2])
    assert census(crowd, corner, max_period=advised).count(name) == 1


def test_a_low_max_period_refuses_slower_oscillators_but_still_counts_ships():
    result = census(load("pulsar"), max_period=2)
    assert result.count("blinker") == result.count("Cordership") == result.count("oscillator") == 0
    with pytest.raises(ValueError, match="periods only up to 2; take one with max_period=3"):
        result.count("pulsar")


@pytest.mark.unsanitized
def test_far_off_ash_hides_no_slow_or_wide_ship():
    ships = load("cordership") | load("sir-robin").shift(1000, 0)
    ash = hashlife.soup(3200, 3200, seed=5).advance(6000).shift(10**6, 10**6)
    assert ash.population > 250_000
    near = -2000, -2000, 4000, 4000
    assert census(ships | ash, near).in_flight == census(ships).in_flight
    found = hashlife.objects(ships | ash, "spaceship", region=near)
    assert sorted(ship.period for ship in found) == [6, 96]
