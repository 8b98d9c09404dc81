import zlib

import pytest

from hashlife import LimitError, Pattern, Rule, hashsoup, soup, survey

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

RARER = {
    "8x32": (104, 0x2DB9BF6D, 0x64B9E1DB),
    "4x64": (104, 0x8EC91007, 0xC250472B),
    "2x128": (104, 0x442A8785, 0x4F414BF8),
    "1x256": (104, 0x85612349, 0x59A9DF1D),
    "D2_+1_gO1s0": (208, 0xEB6917D4, 0x274B66F1),
    "D2_+1_gO1s1": (208, 0xBA73CFB4, 0x61EAEFB0),
    "D2_+1_gO1s2": (208, 0xABD5CC68, 0x864F2BF7),
    "D2_xo": (104, 0x77C98926, 0x453F3F9D),
    "C3_1": (312, 0xECFFD3A4, 0xEDED0B9A),
    "C6": (618, 0x01DCBFA7, 0xA29BD248),
    "D6_1": (312, 0xD3B46CA8, 0xF1757603),
    "D6_1o": (297, 0xB6898AA1, 0x92605BE4),
    "D12": (624, 0x4C20B643, 0x890B44F4),
    "G1": (104, 0xF23FFC6C, 0x98A698C1),
    "G2_1": (208, 0x43260FCF, 0x590B0807),
    "G2_2": (208, 0xA65D0E25, 0x370F7B0C),
    "G2_4": (208, 0x3A012716, 0xD30FB179),
    "H2_+1": (203, 0x00BA84A2, 0x4EBB8EE6),
    "H2_+2": (208, 0x0A7D20FB, 0xF03F8416),
    "H4_+1": (394, 0x4202EF29, 0x134BB54C),
    "H4_+2": (406, 0x4C86DFF2, 0xB4D0901C),
    "H4_+4": (416, 0xFC88E92D, 0x596C9E29),
    "Mateon1_32x32_Test": (469, 0xEDF9AC3B, 0xF243C489),
    "Mateon1_64x64_Test": (2054, 0x96A17C97, 0xD301BB33),
    "Mateon1_Glider8_4_5_Test": (160, 0x4B0AAADE, 0x3A406A63),
    "Mateon1_Glider6_5_6_Test": (120, 0xA0AC216F, 0xCB6A4903),
    "iC1": (416, 0x3A4BED38, 0x64250800),
    "iiC1": (1664, 0xBC4A8E25, 0xEB200286),
    "iiiD8_1": (25344, 0x9BB699F4, 0x2661CBE8),
    "i8x32": (416, 0xB9C5EBEA, 0x4CAA22B8),
    "iC2_2": (832, 0xCA6801F4, 0x5919164C),
    "iG2_2": (832, 0xCA6801F4, 0x5919164C),
    "iD2_+1_gO1s2": (832, 0x078D33C5, 0xBA5C91A1),
    "iD2_x": (416, 0x6CC197E8, 0x8D68F34B),
    "iMateon1_Glider6_5_6_Test": (480, 0x377DBE76, 0x4878171C),
    "iMateon1_32x32_Test": (1876, 0xE75A455B, 0x6B3916CA),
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


@pytest.mark.parametrize("symmetry", LIFELIB | RARER)
def test_a_text_seed_gives_lifelibs_cells(symmetry):
    soups = [hashsoup(seed, symmetry=symmetry) for seed in ("k_abc123", "l_abc123")]
    sums = [zlib.crc32(repr(sorted(one.cells())).encode()) for one in soups]
    assert (soups[0].population, *sums) == (LIFELIB | RARER)[symmetry]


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


@pytest.mark.parametrize(
    ("symmetry", "turns", "mirrors"),
    [("C3_1", 3, 0), ("C6", 6, 0), ("D6_1", 3, 3), ("D6_1o", 3, 3), ("D12", 6, 6)],
)
def test_a_hexagonal_soup_has_just_its_symmetry(symmetry, turns, mirrors):
    pattern = at_origin(soup(9, 9, seed=3, symmetry=symmetry))
    images, kept = list(pattern.cells()), [0, 0]
    for _ in range(6):
        images = [(x - y, x) for x, y in images]
        kept[0] += at_origin(Pattern(images)) == pattern
        kept[1] += at_origin(Pattern(images).transform("transpose")) == pattern
    assert kept == [turns, mirrors]


def test_other_shapes_gutters_and_inflations_of_a_numbered_soup():
    assert soup(16, 16, seed=1, symmetry="8x32") == soup(32, 8, seed=1)
    assert soup(16, 16, seed=1, symmetry="Mateon1_64x64_Test") == soup(64, 64, seed=1)
    plain = soup(7, 5, seed=1)
    gutter = plain.shift(0, 6) | plain.transform("flip_y").shift(2, 4)
    assert soup(7, 5, seed=1, symmetry="D2_+1_gO1s2") == gutter
    inflated = plain.to_array((0, 0, 7, 5)).repeat(4, 0).repeat(4, 1)
    assert soup(7, 5, seed=1, symmetry="IIc1") == Pattern.from_array(inflated)


@pytest.mark.parametrize("seed", [1, "k_abc"])
@pytest.mark.parametrize("symmetry", ["1x256", "iC1", "D2_+1_gO1s1", "C6"])
def test_a_survey_runs_the_soups_that_it_names(symmetry, seed):
    rule = "B2/S34H" if symmetry == "C6" else "Life"
    if isinstance(seed, str):
        soups = [hashsoup(f"{seed}{n}", symmetry=symmetry, rule=rule) for n in range(3)]
    else:
        soups = [soup(16, 16, seed=10**12 + n, symmetry=symmetry, rule=rule) for n in range(3)]
    found = survey(3, seed=seed, symmetry=symmetry, rule=rule)
    assert found.objects == survey(soups).objects
    assert all(one.pattern in soups for one in found.longest)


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
        (lambda: soup(20, 20, symmetry="8x32"), ValueError, "sets its own size"),
        (lambda: soup(16, 16, symmetry="Mateon1_Glider8_4_5_Test"), ValueError, "text seed"),
        (lambda: hashsoup("a", symmetry="i" * 10 + "C1"), LimitError, "limit"),
        (lambda: hashsoup(7), TypeError, "use soup"),
    ],
)
def test_a_wrong_soup_is_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()
