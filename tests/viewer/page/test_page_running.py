"""Pages that run their rule and give out files, in Chromium and Firefox. `advance` is the judge."""

import base64
import itertools
import textwrap
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from reader import Reader

import hashlife
from hashlife import Pattern, Rule, load, save_page
from hashlife.viewer.page import contents

TIMES = "\N{MULTIPLICATION SIGN}"
DRIFT = """@RULE Drift
@TABLE
n_states:{states}
neighborhood:vonNeumann
symmetries:none
0,0,0,0,1,1
1,0,0,0,0,0
@COLORS
1 255 128 0
"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request):
    """One tab for all the tests, since a new one costs more than most of them."""
    browser = request.getfixturevalue(request.param)
    if request.param == "firefox":
        yield browser
        return
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(reduced_motion="reduce", permissions=permissions) as context:
        tab = context.new_page()
        tab.errors = []
        tab.on("pageerror", lambda error: tab.errors.append(error))

        def download(start):
            with tab.expect_download(timeout=120_000) as download:
                start()
            return download.value.suggested_filename, download.value.path().read_text("utf-8")

        tab.download = download
        yield tab


@pytest.fixture(scope="module")
def show(tab, tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("pages"), itertools.count()

    def show(pattern, generations=(0,), address="", width=800):
        path = folder / f"{next(numbers)}.html"
        save_page(pattern, path, generations=generations)
        tab.set_viewport_size({"width": width, "height": 500})
        tab.goto(path.as_uri() + address)
        reader = Reader(tab)
        reader.settle()
        return reader

    return show


@pytest.fixture(autouse=True)
def _no_script_fails(tab):
    tab.errors.clear()
    yield
    assert tab.errors == []


# For tests of the script's own logic, which is the same in every browser.
in_one_browser = pytest.mark.parametrize("tab", ["chromium"], indirect=True)


def go(reader, generation):
    reader.jump(generation)
    reader.settle()


# ---- Running

counts = st.sets(st.sampled_from("012345678")).map(sorted).map("".join)
tables = st.binary(min_size=64, max_size=64).map(lambda table: base64.b64encode(table).decode())
rules = st.builds("B{}/S{}".format, counts, counts) | tables.map("MAP{}".format)
places = st.integers(-70, 70) | st.integers(-(10**30), 10**30)


@settings(max_examples=6)
@given(rules, st.integers(0, 999), places, places, st.integers(0, 3), st.integers(1, 150))
@example("B3/S23", 1, 0, 0, 0, 10**9 + 7)
@example("B013/S12", 2, -5, 9, 1, 38)  # the background flips, and is on at the start
@example("B0123478/S01234678", 3, 3, 3, 0, 101)  # the background stays on
@example("B2-a/S12", 4, 0, -(10**20), 2, 77)
@example("R1,C0,M1,S3..4,B3..3,NN", 5, 1, 1, 0, 13)
def test_what_it_computes_and_copies_is_what_advance_gives(show, rule, seed, x, y, start, later):
    soup = hashlife.soup(21, 13, seed=seed, rule=rule).shift(x, y).replace(generation=start)
    reader = show(soup)
    go(reader, start + later)
    reader.check_file(soup.advance(later))
    assert reader.text("population") == f"{soup.advance(later).population:,}"


def test_the_gun_goes_to_ten_to_the_18_and_steps_both_ways_from_there(show):
    gun = load("gosper-gun")
    reader = show(gun)
    go(reader, "1e18")
    text = reader.check_file(gun.advance(10**18))
    root_level = text.splitlines()[-1].split()[0]
    assert text.startswith(f"[M2] (hashlife, level {root_level})")
    reader.press(".", ".", ",", ",", ",")
    reader.settle()
    later = gun.advance(10**18 - 1)
    reader.look_at(10**17, 10**17, -3)
    reader.check_cells(later, 10**17, 10**17)
    reader.press("?")
    assert reader.text("exact-generation") == f"{later.generation:,}"
    assert reader.text("exact-population") == f"{later.population:,}"


def test_a_tree_deeper_than_the_browsers_stack_runs_up_to_the_last_generation(show):
    pair = load("glider") | load("blinker").shift(-(2**9999), 0)
    reader = show(pair)
    reader.press(".")
    reader.settle()
    reader.check_file(pair.advance(1))
    reader.jump("2^10000")
    assert reader.text("when-complaint") == "A generation must be less than 2^10000."


def test_it_plays_at_the_chosen_speed_or_through_the_saved_generations(show):
    acorn = load("acorn")
    reader = show(acorn, [0, 5000, 6000])
    reader.choose_speed("≈1,000 a second")
    reader.click("play")
    reader.wait_until("+generation.textContent.replace(',', '') > 40")
    reader.click("play")
    generation = int(reader.text("generation").replace(",", ""))
    assert generation % 16 == 0
    reader.check_file(acorn.advance(generation))
    reader.press("]", "]", ".", "[", "[")
    assert reader.text("generation") == "5,000"
    reader.choose_speed("Saved ones only")
    reader.press(" ")
    reader.wait_until("generation.textContent == '0'")


def test_a_hard_pattern_is_said_to_be_hard_and_can_be_stopped(show):
    seeds = hashlife.soup(16, 16, seed=1, rule="B2/S")
    reader = show(seeds)
    # The page waits five seconds before it calls a pattern hard.
    reader.tab.evaluate("void (setTimeout = ((set) => (f, ms) => set(f, ms / 10))(setTimeout))")
    reader.jump("1e18")
    reader.wait_until("message.textContent.includes('too hard')")
    assert reader.text("stop") == "Stop"
    reader.click("stop")
    reached = int(reader.address()["generation"])
    assert reader.text("generation") == f"{reached:,}"
    assert reader.text("population") == f"{seeds.advance(reached).population:,}"
    assert not reader.is_shown("news")


@in_one_browser
def test_in_little_memory_it_collects_garbage_and_says_when_that_is_not_enough(show, monkeypatch):
    monkeypatch.setattr(contents, "MAX_PAGE_COMPUTED_NODES", 12_000)
    reader = show(load("r-pentomino"))  # which takes over 50,000 nodes
    go(reader, 10**12)
    reader.check_file(load("r-pentomino").advance(10**12))

    seeds = hashlife.soup(16, 16, seed=1, rule="B2/S")
    reader = show(seeds)
    go(reader, 10**6)
    reached = int(reader.text("generation"))
    assert reader.text("message").startswith(f"Memory ran short at generation {reached}.")
    reader.check_file(seeds.advance(reached))
    go(reader, 10)
    reader.check_file(seeds.advance(10))


# ---- Files


def test_a_download_is_rle_with_the_name_and_comments(show):
    glider = load("glider").replace(name="My/glider é", comments=["x = 1, y = 1", "", "o!" * 900])
    reader = show(glider, [10**18])
    reader.click("take")
    name, text = reader.tab.download(lambda: reader.click("download"))
    assert name == "My-glider-é-1e18.rle"
    reopened = hashlife.loads(text)
    assert (reopened, reopened.generation) == (glider.advance(10**18), 10**18)
    assert (reopened.name, reopened.comments) == (glider.name, glider.comments)


@in_one_browser
@pytest.mark.parametrize("states", [2, 3])
def test_a_rule_file_travels_in_both_formats_and_runs_if_it_has_two_states(states, show, tmp_path):
    (tmp_path / "Drift.rule").write_text(DRIFT.format(states=states))
    cells = Pattern([(0, 0), (5, -3)], rule=Rule.from_file(tmp_path / "Drift.rule"))
    for pattern, opening in (cells, "#CXRLE"), (cells | cells.shift(10**10, 3), "[M2]"):
        reader = show(pattern, [2])
        reader.press(".")
        assert reader.check_file(pattern.advance(3 if states == 2 else 2)).startswith(opening)


@in_one_browser
def test_rules_that_it_cannot_run_are_copied_too(show):
    many = Pattern({(state, state % 3): state for state in range(1, 256)}, rule="345/2/256")
    too_wide_for_rle = Pattern([(-9, 0), (9, 0)], rule="B3/S23:P10,10")
    for pattern in many, many | many.shift(-(10**12), 7), too_wide_for_rle, Pattern():
        show(pattern).check_file(pattern)
    marked = load("glider").replace(rule="LifeHistory").advance(40)
    reader = show(marked)
    reader.check_file(marked)
    assert reader.text("population") == f"5, and {marked.population - 5} only marked"
    assert "can't work out others" in reader.text("invitation")
    assert not reader.is_shown("play")


# ---- The address, the controls and the words


def test_the_address_keeps_up_while_it_plays(show):
    reader = show(load("gosper-gun"), address="#x=10&y=10&zoom=-3")
    reader.press(" ", "ArrowRight")
    assert reader.view() == (20, 10, -3)
    assert int(reader.address()["generation"]) > 0
    assert reader.text("play-word") == "Pause"


def test_an_address_is_followed_or_the_reader_is_told_why_not(show):
    reader = show(load("glider").advance(10), address="#generation=4e9&x=1e9&y=1e9")
    assert reader.view() == (10**9, 10**9, -3)
    reader.check_cells(load("glider").advance(4 * 10**9), 10**9, 10**9)
    notices = {
        "generation=9": "This page starts at generation 10.",
        "generation=soon": "The address's generation can't be read.",
        "x=5": "The address needs a whole number for both x and y.",
        "x=5&y=5&zoom=in": "The address's zoom can't be read.",
    }
    for fields, notice in notices.items():
        reader.follow(fields)
        assert reader.text("message") == notice
    reader = show(load("glider").replace(rule="Life:T20,20"), [0, 8], "#generation=4")
    assert reader.text("message") == "This page doesn't hold generation 4."


def test_a_tapped_cell_stays_marked_through_a_zoom_and_in_go_to(show):
    reader = show(load("block"), address="#x=100&y=50&zoom=-3")
    before = reader.pixels()
    reader.tab.mouse.click(*reader.on_screen(80, -40))
    rows, columns = (reader.pixels() != before).any(axis=2).nonzero()
    assert abs(columns.mean() - before.shape[1] / 2 - 80) < 2
    assert abs(rows.mean() - before.shape[0] / 2 + 40) < 2
    reader.click("zoom-out")
    assert (reader.text("at-x"), reader.text("at-y")) == ("110", "45")
    reader.click("go")
    assert (reader.of("x", "value"), reader.of("y", "value")) == ("110", "45")
    reader.press("Escape")
    reader.click("unmark")
    assert reader.text("at-x") != "110"


def test_space_plays_after_a_click_but_presses_a_button_that_was_tabbed_to(show):
    reader = show(load("glider"), address="#x=0&y=0&zoom=-3")
    reader.click("zoom-out")
    reader.press(" ")
    assert (reader.text("play-word"), reader.view()[2]) == ("Pause", -2)
    reader.click("zoom")
    reader.press("Tab", " ")  # to the button that zooms in
    zoom = reader.view()[2]
    reader.press(" ")
    assert (reader.text("play-word"), reader.view()[2]) == ("Pause", pytest.approx(zoom - 1))


@in_one_browser
def test_numbers_are_read_as_people_type_them_and_as_the_page_writes_them(show):
    reader = show(load("block"))
    typed = {
        f"2.5{TIMES}10¹⁷ + 374": 25 * 10**16 + 374,
        f"\N{MINUS SIGN}1.25{TIMES}10¹⁷ \N{MINUS SIGN} 1,252": -125 * 10**15 - 1252,
        "1e+18": 10**18,
        "2^10*3": 3072,
        "2^3^2-250e-1": 487,
    }
    for text, x in typed.items():
        reader.press("g")
        reader.fill("x", text)
        reader.press("Enter", "g")
        assert reader.of("x", "value") == str(x)
        reader.press("Escape")


def test_a_file_that_is_cut_short_anywhere_says_that_it_is_damaged(tab, tmp_path):
    save_page(load("breeder"), tmp_path / "whole.html")
    page = (tmp_path / "whole.html").read_bytes()
    for place in b"<style>", b"<footer>", b"octet-stream", b"class Page":
        path = Path(tmp_path, f"{page.index(place)}.html")
        path.write_bytes(page[: page.index(place) + 100])
        tab.goto(path.as_uri())
        assert tab.evaluate("document.body.innerText").startswith("This page is damaged")


def test_wrapped_comments_keep_their_lines_or_flow_on_a_phone(show):
    lines = textwrap.wrap(
        "The quick brown glider jumps over the lazy block, and goes on. " * 30, 70
    )

    def rows_at(width):
        reader = show(load("glider").replace(comments=lines), width=width)
        reader.press("?")
        assert reader.of("comments", "scrollHeight") <= reader.box("comments")["height"] + 1
        return reader.box("comments")["height"] / (12.5 * 1.5)

    assert rows_at(1000) == pytest.approx(len(lines), abs=0.5)
    assert rows_at(520) < 1.5 * len(lines)  # broken where the author broke them, they would double


@in_one_browser
def test_a_newcomer_is_told_what_it_is_until_they_hide_that(show):
    reader = show(load("breeder"), [10**18])
    assert reader.is_shown("welcome")
    assert reader.text("introduction").startswith("This is Conway's Game of Life")
    assert "Press Zoom to cells" in reader.text("invitation")
    reader.click("understood")
    assert not reader.is_shown("welcome")
