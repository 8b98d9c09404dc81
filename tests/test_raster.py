import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import strategies
from hashlife import Box, LimitError, Pattern, load, raster, soup

sizes = st.tuples(st.integers(1, 70), st.integers(1, 70))
near = st.integers(-150, 150)


def total(picture):
    return sum(picture.counts.ravel().tolist())


@given(st.integers(0, 99), near, near, st.tuples(near, near, *[st.integers(0, 400)] * 2), sizes)
def test_counts_are_the_block_sums_of_the_array(seed, dx, dy, region, size):
    pattern = soup(200, 150, seed=seed).advance(seed % 3).shift(dx, dy)
    picture = raster(pattern, region, size=size)
    (rows, columns), scale = picture.counts.shape, picture.scale
    cells = np.zeros((rows * scale, columns * scale), int)
    cells[: region[3], : region[2]] = pattern.to_array(region)
    assert picture.counts.dtype == np.uint64
    assert picture.region == Box(*region[:2], columns * scale, rows * scale)
    assert np.array_equal(picture.counts, cells.reshape(rows, scale, columns, scale).sum((1, 3)))
    assert np.array_equal(picture.density, picture.counts / scale**2)


@given(strategies.cells, strategies.offsets, strategies.offsets, st.integers(0, 203), sizes)
def test_each_cell_is_counted_in_its_own_pixel_at_any_scale(cells, x, y, power, size):
    side = 2**power + 37
    picture = raster(Pattern(cells), (x, y, side, side), size=size)
    expected = Counter(
        ((cy - y) // picture.scale, (cx - x) // picture.scale)
        for cx, cy in cells
        if 0 <= cx - x < side and 0 <= cy - y < side
    )
    assert {place: n for place, n in np.ndenumerate(picture.counts) if n} == expected


@given(st.integers(1, 2**80), st.integers(1, 2**80), sizes)
def test_the_scale_is_the_least_power_of_two_that_fits(width, height, size):
    scale = 1
    while width > size[0] * scale or height > size[1] * scale:
        scale *= 2
    picture = raster(Pattern(), (3, 4, width, height), size=size)
    assert picture.scale == scale
    assert picture.counts.shape == (-(-height // scale), -(-width // scale))


def test_counts_add_up_for_the_gun_at_10_to_the_30():
    gun = load("gosper-gun").advance(10**30)
    picture = raster(gun)
    assert total(picture) == (10**30 - 10) // 6 + 48
    assert {type(count) for count in picture.counts.flat} == {int}
    region = (10**29 + 7, 10**29 - 3, 10**28 + 1, 10**27)
    assert total(raster(gun, region)) == gun.crop(region).population > 10**26


def test_counts_add_up_for_gollys_breeder_at_10_to_the_9(golly_patterns):
    breeder = load(golly_patterns / "Life/Breeders/breeder.lif").advance(10**9)
    assert total(raster(breeder)) == 1302084180212404
    region = (123456789, -98765432, 200000001, 77777777)
    assert total(raster(breeder, region, size=(300, 200))) == breeder.crop(region).population > 0


@pytest.mark.parametrize("size", [(1024, 1024), (16, 16), (1, 1)])
def test_numpys_own_sums_are_exact_when_only_the_total_is_past_64_bits(size):
    breeder = load("breeder").advance(2 * 10**11)
    counts = raster(breeder, size=size).counts
    assert counts.sum() == counts.sum(axis=0).sum() == counts.cumsum()[-1] == breeder.population
    assert breeder.population > 2**64


def test_a_raster_of_several_batches_has_no_seams():
    pattern = soup(4200, 2100, density=0.1, seed=1).shift(-5, 3)
    sums = pattern.to_array().reshape(1050, 2, 2100, 2).sum((1, 3))
    assert np.array_equal(raster(pattern, size=(2100, 2100)).counts, sums)


def test_counts_become_python_integers_in_every_batch_if_one_needs_them():
    stream = load("gosper-gun").advance(10**22).shift(2**90, 0) | Pattern([(0, 0)])
    picture = raster(stream, size=(3000, 2))
    assert {type(count) for count in picture.counts.flat} == {int}
    assert (picture.counts[0, 0], total(picture)) == (1, stream.population)


@pytest.mark.parametrize("power", [40, 500, 520, 600, 9999])
def test_the_density_of_a_live_pixel_is_never_zero(power):
    picture = raster(load("glider"), (0, 0, 2**power, 2**power), size=(2, 2))
    assert 0 < picture.density[0, 0] < 1e-20
    assert np.count_nonzero(picture.density) == 1


def test_the_density_is_right_where_counts_are_past_the_floats():
    picture = raster(load("spacefiller").advance(2**700), size=(16, 16))
    assert picture.density.max() == pytest.approx(0.5)
    assert picture.density[5, 5] == float(Fraction(picture.counts[5, 5], picture.scale**2))


def test_an_empty_pattern_or_region_gives_an_empty_raster():
    assert raster(Pattern()).counts.shape == raster(Pattern()).density.shape == (0, 0)
    assert raster(load("glider"), (0, 0, 0, 5)).counts.shape == (5, 0)
    assert raster(load("glider"), (50, 50, 3, 2)).counts.tolist() == [[0, 0, 0]] * 2


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"size": (0, 5)}, ValueError, "at least 1 by 1"),
        ({"size": 100}, TypeError, "width, height"),
        ({"size": (1.5, 2)}, ValueError, "whole number"),
        ({"size": (10**9, 10**9)}, LimitError, "pixels"),
        ({"region": (0, 0, -1, 1)}, ValueError, "negative"),
        ({"region": (0, 0, 1)}, ValueError, "four"),
    ],
)
def test_a_bad_size_or_region_is_refused(arguments, error, words):
    with pytest.raises(error, match=words):
        raster(load("glider"), **arguments)


def test_progress_rises_to_one_and_can_cancel():
    gun, seen = load("gosper-gun").advance(10**6), []
    raster(gun, size=(2048, 2048), progress=seen.append)
    assert seen == sorted(seen)
    assert seen[0] < seen[-1] == 1
    with pytest.raises(ZeroDivisionError):
        raster(gun, progress=lambda done: 1 / 0)


def test_a_raster_and_the_help_need_no_matplotlib():
    script = (
        "import sys, hashlife, hashlife.cli.image, hashlife.cli.animate, hashlife.cli.view;"
        "hashlife.raster(hashlife.load('glider')); sys.exit('matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
