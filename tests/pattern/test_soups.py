import zlib

import pytest

from hashlife import LimitError, Rule, hashsoup, soup

# From lifelib 2.5.6: the population for "k_abc123", and the CRC of the sorted cells for that seed
# and for "l_abc123".
LIFELIB = {
    "C1": (104, 0xF23FFC6C, 0x98A698C1),
    "C2_1": (208, 0x43260FCF, 0x590B0807),
    "C2_2": (208, 0xA65D0E25, 0x370F7B0C),
    "C2_4": (208, 0x3A012716, 0xD30FB179),
    "C4_1": (412, 0xBAC292E8, 0xBA0C8930),
    "C4_4": (416, 0x1EEC4C2D, 0xC7D8A852),
    "D2_+1": (203, 0x00BA84A2, 0x4EBB8EE6),
    "D2_+2": (208, 0x0A7D20FB, 0xF03F8416),
    "D2_x": (104, 0xB711033D, 0xBD74965D),
    "D4_+1": (394, 0x4202EF29, 0x134BB54C),
    "D4_+2": (406, 0x4C86DFF2, 0xB4D0901C),
    "D4_+4": (416, 0xFC88E92D, 0x596C9E29),
    "D4_x1": (412, 0x21F3913E, 0x4BBA568B),
    "D4_x4": (416, 0x181563B8, 0x0C629309),
    "D8_1": (396, 0x20924734, 0x792719C0),
    "D8_4": (416, 0xAAB3FE90, 0xA1501703),
}

TURNS = {"rotate_cw", "rotate_180", "rotate_ccw"}
KEPT_BY = {
    "C1": set(),
    "C2": {"rotate_180"},
    "C4": TURNS,
    "D2_+": {"flip_y"},
    "D2_x": {"antitranspose"},
    "D4_+": {"flip_x", "flip_y", "rotate_180"},
    "D4_x": {"transpose", "antitranspose", "rotate_180"},
    "D8": TURNS | {"flip_x", "flip_y", "transpose", "antitranspose"},
}


def at_origin(pattern):
    return pattern.shift(-pattern.box.x, -pattern.box.y)


@pytest.mark.parametrize("symmetry", LIFELIB)
def test_a_text_seed_gives_lifelibs_cells(symmetry):
    soups = [hashsoup(seed, symmetry=symmetry) for seed in ("k_abc123", "l_abc123")]
    sums = [zlib.crc32(repr(sorted(one.cells())).encode()) for one in soups]
    assert (soups[0].population, *sums) == LIFELIB[symmetry]


def test_the_top_row_of_a_known_soup():
    assert [x for x, y in hashsoup("k_abc123").cells() if y == 8] == [8, 9, 14, 19, 21]
    assert hashsoup("@k_abc123") == hashsoup("k_abc123")


@pytest.mark.parametrize("symmetry", LIFELIB)
def test_a_soup_has_just_its_symmetry_and_the_centre_that_is_named(symmetry):
    [family] = [name for name in KEPT_BY if symmetry.startswith(name)]
    pattern = at_origin(soup(11, 11, seed=5, symmetry=symmetry))
    kept = {name for name in KEPT_BY["D8"] if at_origin(pattern.transform(name)) == pattern}
    assert kept == KEPT_BY[family]
    _, _, width, height = soup(11, 11, density=1, symmetry=symmetry).box
    if symmetry[-1].isdigit():
        assert (2 - width % 2) * (2 - height % 2) == int(symmetry[-1])


def test_a_symmetric_soup_is_made_from_the_plain_one():
    for width, height in (9, 4), (2**20 + 3, 2), (1100, 1000):
        mirrored = soup(width, height, density=0.3, seed=2, symmetry="D2_+2")
        plain = soup(width, height, density=0.3, seed=2)
        assert mirrored.crop((0, height, width, height)) == plain.shift(0, height)
    assert not soup(0, 0, symmetry="D8_1")
    assert soup(1, 1, density=1, symmetry="D8_1").population == 1


@pytest.mark.parametrize("rule", ["B03/S23", "345/2/4", "R2,C0,M1,S6..9,B7..8,NM"])
def test_other_families_get_the_same_cells(rule):
    assert list(hashsoup("a", rule=rule).cells()) == list(hashsoup("a").cells())
    ours = soup(5, 5, seed=1, symmetry="C4_4", rule=rule)
    assert ours.state_counts == {1: soup(5, 5, seed=1, symmetry="C4_4").population}


def test_a_soup_is_centred_on_a_bounded_grid_and_must_fit():
    assert soup(9, 6, density=1, rule="B3/S23:T9,6").box == (-4, -3, 9, 6)
    assert hashsoup("k_abc123", symmetry="D8_1", rule="B3/S23:P31,0").box == (-15, -15, 31, 31)
    with pytest.raises(ValueError, match="10 by 10 doesn't fit"):
        soup(5, 5, symmetry="D8_4", rule="B3/S23:T9,20")


def test_a_soups_comment_makes_it_again():
    for one in soup(8, 8, symmetry="d4_X1"), soup(8, 3), hashsoup("it's\n", symmetry="C2_2"):
        assert eval(one.comments[0]) == one
    assert hashsoup("a", rule="B36/S23").rule == Rule("B36/S23")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: soup(4, 4, symmetry="D8"), ValueError, "try C1, C2_1"),
        (lambda: soup(4, 4, symmetry=8), TypeError, "such as 'D8_1'"),
        (lambda: soup(4, 5, symmetry="C4_1"), ValueError, "square"),
        (lambda: soup(10**4, 10**4, symmetry="C4_1"), LimitError, "limit"),
        (lambda: soup(4, 4, seed="k_abc"), TypeError, "hashsoup"),
        (lambda: hashsoup(7), TypeError, "use soup"),
    ],
)
def test_a_wrong_soup_is_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()
