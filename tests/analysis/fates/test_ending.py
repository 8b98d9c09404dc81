"""A fate names what the pattern ends with."""

import json

import pytest

from hashlife import Pattern, census, fate, load, loads

TURNS = ["identity", "rotate_cw", "flip_x", "transpose"]


def counts(result):
    return {tally.name: tally.count for tally in result.objects}


@pytest.mark.parametrize(
    ("rle", "name", "objects"),
    [
        ("3o$bo!", "traffic light", {"blinker": 4}),
        ("7o!", "honey farm", {"beehive": 4}),
        ("2b2o$b2o$2o!", "blockade", {"block": 4}),
        ("2ob2o$2ob2o!", "bi-block", {"block": 2}),
        ("2b3o4b3o2$o12bo$o12bo$o12bo2$2b3o4b3o!", "interchange", {"blinker": 6}),
        ("4b2o$4bobo$5b2o$7b2o$2o5bobo$obo5b2o$b2o$3b2o$3bobo$4b2o!", "fleet", {"ship-tie": 2}),
        (
            "4b2o$3bo2bo$3bobo$b2obo3bo$o2bo3bobo$obo3bo2bo$bo3bob2o$4bobo$3bo2bo$4b2o!",
            "bakery",
            {"half-bakery": 2},
        ),
        ("o$3o!", "beehive", {"beehive": 1}),
        ("10o!", "pentadecathlon", {"pentadecathlon": 1}),
        ("bo$2bo$3o!", "glider", {"glider": 1}),
    ],
)
def test_the_name_goes_by_the_cells_in_any_phase_and_orientation(rle, name, objects):
    for phase, turn in enumerate(TURNS):
        pattern = loads(f"#N acorn\nx = 0, y = 0\n{rle}").advance(101 * phase).transform(turn)
        result = fate(pattern.shift(10**20, -3))
        assert (result.name, counts(result)) == (name, objects)
        assert f" {name}" in str(result)


def test_blinkers_out_of_place_or_out_of_phase_are_no_traffic_light():
    light = loads("3o$bo!").advance(10)
    one = Pattern(list(light.cells())[:3])
    for other in one.shift(0, -1), one.advance(1).shift(0, -1):
        result = fate((light - one) | other)
        assert (result.name, result.constellations, counts(result)) == (None, (), {"blinker": 4})


def test_constellations_are_found_among_other_things():
    light, farm = loads("3o$bo!"), loads("7o!")
    result = fate(
        light | light.advance(1).shift(40, 0) | farm.shift(0, 40) | load("lwss").shift(0, 99)
    )
    assert (result.name, dict(result.constellations)) == (
        None,
        {"traffic light": 2, "honey farm": 1},
    )
    assert "It leaves 8 blinkers and 4 beehives, among them 2 traffic lights and 1 honey" in str(
        result
    )
    assert fate(loads("2ob2ob2o$2ob2ob2o!")).constellations == ()


def test_the_objects_are_those_of_a_much_later_census():
    for name in "r-pentomino", "acorn", "pi-heptomino":
        assert fate(load(name)).objects == census(load(name).advance(10**6)).objects


def test_a_loop_too_long_for_a_census_is_not_named_by_its_parts():
    """A glider shuttles between two pentadecathlons. Each 15 cells add 120 generations."""
    near_end = loads("16b2o$17b2o$16bo$2bo4bo$2ob4ob2o$2bo4bo!").shift(0, 31)
    far_end = loads("2bo4bo$2ob4ob2o$2bo4bo!").shift(55, 0)
    assert [(t.period, t.count) for t in fate(near_end | far_end).objects] == [(300, 1)]
    result = fate(near_end | far_end.shift(150, -150))
    assert (result.kind, result.period, result.objects) == ("oscillator", 1500, None)


def test_where_there_is_no_census_or_no_end_there_are_no_names():
    for pattern in load("block").replace(rule="B3/S23:T9,9"), load("gosper-gun"), load("diehard"):
        result = fate(pattern)
        assert (result.proved, result.name, result.objects) == (True, None, None)


def test_the_report_the_json_and_the_notebook(command):
    result = fate(load("tetromino"))
    assert "It is a traffic light, of 4 blinkers." in str(result)
    assert "traffic light" in result._repr_html_()
    assert ">xp2_7</td>" in result._repr_html_()
    assert "Its apgcode is xs" in str(fate(loads("2o$o$bo$2bo$3bo$4bo$5bo$4b2o!")))
    shown = json.loads(command("fate", "tetromino", "--json").stdout)
    assert (shown["name"], shown["constellations"]) == ("traffic light", {"traffic light": 1})
    assert [(tally["name"], tally["count"]) for tally in shown["objects"]] == [("blinker", 4)]
