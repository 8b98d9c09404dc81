"""`load` opens our own pages, of this release and the last, and refuses damaged ones."""

import base64
import json
import re
import zlib

import pytest

import hashlife
from hashlife import FormatError, Pattern, Rule, load, save_page
from hashlife.base.limits import MAGNITUDE
from hashlife.formats import page

SHIFT = "@RULE {name}\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,2\n"
PACKED = re.compile(rb'(?<=octet-stream">)[^<]*')


@pytest.fixture
def path(tmp_path):
    return tmp_path / "page.html"


def check_reopens(pattern, path, generations):
    save_page(pattern, path, generations=generations)
    opened, expected = load(path, marks=True), pattern.advance(generations[0])
    assert (opened, opened.generation, opened.rule) == (expected, expected.generation, pattern.rule)
    return opened


@pytest.mark.parametrize(
    "rule", ["Life", "B013/S12", "WireWorld", "345/2/200", "LifeHistory", "Bugs", "Life:K40*,40"]
)
def test_a_page_opens_at_its_first_generation_with_its_name_and_comments(rule, path):
    soup = hashlife.soup(16, 16, seed=1).shift(-9, -7).replace(rule=rule, generation=3)
    soup = soup.replace(name="</script> é", comments=["x = 1, y = 1", "o!"])
    opened = check_reopens(soup, path, [5, 0, 12])
    assert (opened.name, opened.comments) == (soup.name, soup.comments)


def test_an_empty_pattern_and_the_ends_of_the_plane_reopen(path):
    assert check_reopens(Pattern(), path, [7]).name == "page"
    corners = [(1 - MAGNITUDE, 1 - MAGNITUDE), (MAGNITUDE - 1, MAGNITUDE - 1)]
    widest = Pattern(corners, rule="012345678/2/200")
    check_reopens(widest, path, [1, 0])
    save_page(widest, path, generations=range(17))
    with pytest.raises(FormatError, match="wider than the plane; open it in a browser"):
        load(path)


def test_a_page_carries_its_rule_file_and_a_file_beside_it_changes_nothing(path):
    beside = path.with_name("WireWorld.rule")
    beside.write_text(SHIFT.format(name="Shift"))
    cell = Pattern([(0, 0)], rule=Rule.from_file(beside))
    beside.write_text(SHIFT.format(name="WireWorld"))
    check_reopens(cell, path, [1])
    check_reopens(cell.replace(rule="WireWorld"), path, [1])


def test_a_page_opens_under_another_rule_and_from_the_shell(path, command):
    save_page(load("glider"), path, generations=[4])
    assert load(path, rule="HighLife") == load("glider").advance(4).replace(rule="HighLife")
    done = command("run", path, "-g", "4", "-o", "-")
    assert hashlife.loads(done.stdout) == load("glider").advance(8)


@pytest.mark.parametrize(
    "change",
    [
        {"first": 9},
        {"frames": "none"},
        {"patchLevel": 10**9},
        {"comments": 5},
        {"places": [{"x": {"hex": "zz"}}]},
    ],
)
def test_contents_of_the_wrong_shape_are_refused(change, path):
    save_page(load("glider"), path)
    data = path.read_bytes()
    line, _, tree = zlib.decompress(base64.b64decode(PACKED.search(data)[0])).partition(b"\n")
    contents = json.dumps(json.loads(line) | change).encode() + b"\n" + tree
    path.write_bytes(PACKED.sub(base64.b64encode(zlib.compress(contents)), data))
    with pytest.raises(FormatError, match=r"page\.html: the page is damaged"):
        load(path)


def test_a_page_that_is_cut_short_or_unpacks_past_the_limit_is_refused(path, monkeypatch):
    save_page(load("breeder"), path)
    data = path.read_bytes()
    for end in PACKED.search(data).end() - 8, PACKED.search(data).start() + 3, 3000:
        with pytest.raises(FormatError, match="damaged or cut short"):
            hashlife.loads(data[:end])
    monkeypatch.setattr(page, "MAX_PAGE_BYTES", 1000)
    with pytest.raises(FormatError, match="damaged"):
        load(path)
