"""Known populations of famous patterns, as Golly and lifelib give them."""

import pytest

from hashlife import Box, load, loads


@pytest.mark.parametrize(
    ("name", "generation", "population"),
    [
        ("diehard", 129, 2),
        ("diehard", 130, 0),
        ("tetromino", 9, 12),
        ("r-pentomino", 821, 319),
        ("r-pentomino", 1103, 116),
        ("acorn", 4408, 1057),
        ("acorn", 5206, 633),
        ("gosper-gun", 10**9, 166666713),
        ("gosper-gun", 10**18, 166666666666666713),
        ("simkin-gun", 10**9, 41666710),
        ("simkin-double-gun", 10**9, 83333368),
    ],
)
def test_population(name, generation, population):
    assert load(name).advance(generation).population == population


@pytest.mark.parametrize("power", [100, 1000])
def test_the_gun_keeps_its_law_at_any_distance(power):
    assert load("gosper-gun").advance(10**power).population == (10**power - 10) // 6 + 48


def test_the_guns_box():
    gun = load("gosper-gun")
    assert gun == loads(
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
        "11bo3bo$12b2o!"
    )
    assert gun.advance(10**9).box == Box(0, 0, 250000018, 250000005)


def test_the_breeder_from_a_life_105_file(golly_patterns):
    later = load(golly_patterns / "Life/Breeders/breeder.lif").advance(10**9)
    assert later.population == 1302084180212404
    assert later.box[2:] == (500000749, 250000172)
