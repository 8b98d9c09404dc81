"""Cell-for-cell agreement with bgolly: opening its patterns, advancing, and our files in it."""

import pytest

import golly
import hashlife
import naive
from hashlife import load, save, soup

FEW = 50_000  # cells that are quick to compare as sets


def assert_same(pattern, golly_file):
    theirs = load(golly_file)
    assert (pattern, pattern.generation) == (theirs, theirs.generation), pattern.name
    if pattern.population <= FEW:
        assert set(pattern.cells()) == golly.macrocell_cells(golly_file), pattern.name


@pytest.mark.filterwarnings("ignore:.*line-puffer-unstable.*a second pattern follows")
def test_gollys_patterns_open_with_the_cells_that_it_finds(bgolly, golly_patterns, tmp_path):
    """Under rules like Life. tests/formats/test_golly_files.py has the other families."""
    paths = [p for p in golly_patterns.rglob("*") if p.suffix in (".rle", ".mc", ".lif", ".gz")]
    opened = 0
    for path in paths:
        try:
            pattern = load(path, marks=True)
        except hashlife.RuleError as error:
            assert "Hutton32" in str(error)
            continue
        if pattern.rule.is_plain and not pattern.rule.source:
            assert_same(pattern, golly.run(bgolly, path, 0, tmp_path / "golly.mc"))
            opened += 1
    assert opened > 170


@pytest.mark.parametrize(
    ("file", "generations"),
    [
        ("Life/Breeders/breeder.lif", 3 << 10),
        ("Life/Breeders/spacefiller.rle", 1 << 20),
        ("Life/Guns/Cordership-gun-p784.rle", 3 << 12),
        ("Life/Methuselahs/blom.rle", 23 << 10),
        ("Life/Puffers/puffer-train.rle", 175 << 5),
        ("Life/Rakes/basic-rakes.rle", 5 << 18),
        ("HashLife/hexadecimal.mc.gz", 1 << 10),
        ("HashLife/metapixel-galaxy.mc.gz", 1 << 9),
        ("*/Day-and-Night-gun-and-antigun.rle", 1001),
        ("*/persian-rugs.lif", 99),
        ("*/Sierpinski-builder.rle", 1 << 12),
        ("*/horiship-guns.rle", 500),
    ],
)
def test_advancing_agrees_with_bgolly(bgolly, golly_patterns, tmp_path, file, generations):
    [path] = golly_patterns.rglob(file)
    theirs = golly.run(bgolly, path, generations, tmp_path / "golly.mc")
    assert_same(load(path).advance(generations), theirs)


@pytest.mark.parametrize(
    "rule",
    [
        "B2-a/S12",
        "B3/S2-i34q",
        "B2ce3aiy/S23",
        "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8",
        "B2k3-kq4jtz5ry6in7c/S01e2-n4-aw5-ej6ak7e",
        "B2/S34H",
        "B13/S012V",
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAA6IDogIAAgACAAIAAAAAAAA",
        "MAPFgF/aGgXfugXfugWgIDoAA",
        "MAPNkt2mA",
    ],
)
def test_soups_under_other_rules_agree_with_bgolly_and_the_naive_stepper(bgolly, tmp_path, rule):
    start = soup(40, 27, seed=5, rule=rule).shift(-11, 4)
    save(start, tmp_path / "soup.rle")
    for generations in 1, 7, 75:
        theirs = golly.run(bgolly, tmp_path / "soup.rle", generations, tmp_path / "golly.mc")
        assert_same(start.advance(generations), theirs)
    assert set(start.advance(7).cells()) == naive.run(start.cells(), 7, rule)


@pytest.mark.parametrize("extension", [".rle", ".mc", ".cells", ".lif", ".rle.gz", ".mc.gz"])
@pytest.mark.parametrize("name", ["gosper-gun", "blinker", "breeder"])
def test_bgolly_opens_what_we_write(bgolly, tmp_path, name, extension):
    comments = ["x = 1, y = 1, rule = B2/S\n3o!", "XRLE Pos=9,9", "#P 4 4", "5 5", "OOO"]
    pattern = load(name).replace(comments=comments)
    if extension != ".cells":
        pattern = pattern.shift(-1000, 77)
    if extension not in (".cells", ".lif"):
        pattern = pattern.replace(rule="B36/S23", generation=10**20)
    save(pattern, tmp_path / f"ours{extension}")
    assert_same(pattern, golly.run(bgolly, tmp_path / f"ours{extension}", 0, tmp_path / "golly.mc"))


def test_bgolly_opens_our_macrocell_past_64_bits(bgolly, tmp_path):
    pattern = load("glider").shift(-(2**70), 2**90) | load("acorn")
    save(pattern, tmp_path / "ours.mc")
    assert_same(pattern, golly.run(bgolly, tmp_path / "ours.mc", 0, tmp_path / "golly.mc"))
