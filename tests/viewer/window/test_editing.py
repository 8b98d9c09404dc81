"""Drawing, selecting, the clipboard, rules and states in the window, and undoing them all."""

import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backend_bases import MouseEvent
from matplotlib.colors import to_rgb

from hashlife import Box, Pattern, dumps, load, loads, plot, save
from hashlife.viewer.style import state_colors
from hashlife.viewer.window.clipboard import desktop_clipboard
from hashlife.viewer.window.editing import Editor
from hashlife.viewer.window.session import Session
from pictures import color_at, colors_at, drawn, grid, inside, new_axes
from window_user import User

GLIDER, GUN = load("glider"), load("gosper-gun")
ELL = Pattern([(0, 0), (0, 1), (0, 2), (1, 2)])


def cells(pattern):
    return set(pattern.cells())


def test_a_drag_draws_without_gaps_erases_from_a_live_cell_and_is_undone_whole():
    user = User(Pattern())
    corner = user.stroke((-6, -4), (3, -4), (3, 2))
    assert cells(corner) == {*grid(-6, -4, 10, 1), *grid(3, -4, 1, 7)}
    erased = user.stroke((0, -4), (6, -4))
    assert cells(erased) == cells(corner) - set(grid(0, -4, 7, 1))
    assert [user.press(key) for key in "uuUU"] == [corner, Pattern(), corner, erased]
    user.press("U")
    assert "nothing to redo" in user.message


def test_a_run_waits_for_a_stroke_to_end():
    user = User(GLIDER)
    user.send(MouseEvent, "button_press_event", *user.pixel((6, 6)), 1)
    user.session.run()
    assert user.settle() == GLIDER | Pattern([(6, 6)])
    user.send(MouseEvent, "button_release_event", *user.pixel((6, 6)), 1)
    user.commands.poll()
    assert user.session.job
    user.press("s")


def test_selecting_stretching_and_removing_can_be_undone():
    user = User(GLIDER)
    assert user.select((4, 3), (1, -2)) == (1, -2, 4, 6)
    assert "4 by 6" in user.message
    user.click(-3, 4, modifiers=["shift"])
    assert user.session.selection == (-3, -2, 8, 7)
    user.click(9, 9)
    assert user.session.selection is None
    assert user.press("u", "u") == GLIDER
    assert user.session.selection == (1, -2, 4, 6)
    assert cells(user.press("delete")) == {(0, 2)}
    assert user.press("u", "shift+delete") == GLIDER - Pattern([(0, 2)])


def test_cut_puts_rle_on_the_clipboard_and_paste_keeps_the_margin():
    user = User(GLIDER)
    user.select((-1, -1), (3, 3))
    assert not user.press("ctrl+x")
    assert user.clipboard.text.endswith("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
    user.press("ctrl+v")
    assert not user.point(4, -5)  # it only floats
    assert user.click(4, -5) == GLIDER.shift(5, -4)
    assert user.session.selection == (4, -5, 5, 5)
    assert user.press("u", "u") == GLIDER


def test_foreign_text_is_turned_and_flipped_as_it_floats_and_adds_to_what_is_there():
    user = User(start := Pattern([(5, 6), (6, 5)]))
    user.clipboard.text = "#N ell\r\nx = 2, y = 3, rule = B36/S23\r\no$o$2o!\r\n"
    user.press("ctrl+v", ">", "y")
    user.point(0, 0)
    assert color_at(user.screen.ax, (0, 0)) == color_at(user.screen.ax, (2, 1)) == (213, 94, 0)
    assert user.click(4, 4) == start | Pattern([(4, 4), (4, 5), (5, 5), (6, 5)])
    before = user.window.pattern
    assert user.press("ctrl+v", "escape", "k", "d") == before
    assert user.commands.editor.floating is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no text"),
        ("Dear Sir,", "the clipboard: not a pattern"),
        ("x = 0, y = 0\n!", "no cells"),
    ],
)
def test_a_clipboard_with_no_pattern_is_explained(text, words):
    user = User(GLIDER)
    user.clipboard.text = text
    assert user.press("ctrl+v") == GLIDER
    assert words in user.message


TRAIL = "x = 4, y = 1, rule = LifeHistory\n2BAD!"


def test_open_keeps_marks(tmp_path):
    (tmp_path / "trail.rle").write_text(TRAIL)
    user = User(GLIDER)
    assert user.type("o", str(tmp_path / "trail.rle")).to_array().tolist() == [[2, 2, 1, 4]]


@pytest.mark.parametrize(
    ("rule", "text", "gained"),
    [
        ("Life", TRAIL, "LifeHistory"),
        ("B36/S23:T20,20", TRAIL, "B36/S23History:T20,20"),
        ("LifeSuper", TRAIL, "LifeSuper"),
        ("LifeHistory", "x = 5, y = 1, rule = LifeSuper\n2BADH!", "LifeSuper"),
    ],
)
def test_pasted_marks_are_kept_and_kill_no_live_cell(rule, text, gained):
    user = User(start := Pattern([(1, 0)], rule=rule))
    user.clipboard.text = text
    user.press("ctrl+v")
    pasted = user.click(0, 0)
    assert str(pasted.rule) == gained
    assert pasted.to_array((0, 0, 4, 1)).tolist() == [[2, 1, 1, 4]]
    assert user.press("u") == start


def test_a_rule_that_can_have_no_marks_says_that_it_drops_them():
    user = User(Pattern(rule="B013/S23"))
    user.clipboard.text = TRAIL
    user.press("ctrl+v")
    assert "can't have marks" in user.message
    assert user.press("enter").population == 1


def test_golly_reads_what_is_copied(bgolly, tmp_path):
    user = User(GUN)
    user.press("a", "ctrl+c")
    (tmp_path / "in.rle").write_text(user.clipboard.text)
    subprocess.run([bgolly, "-q", "-m", "60", "-o", "out.rle", "in.rle"], cwd=tmp_path, check=True)
    assert np.array_equal(load(tmp_path / "out.rle").to_array(), GUN.advance(60).to_array())


def test_a_selection_is_dragged_and_passes_over_other_cells_without_taking_them():
    post = Pattern([(4, 0)])
    user = User(ELL | post)
    user.select((0, 0), (1, 2))
    assert user.press(*["shift+right"] * 6) == ELL.shift(6, 0) | post
    assert user.stroke((6, 1), (2, 2), (-3, 4)) == ELL.shift(-3, 3) | post
    assert user.session.selection == (-3, 3, 2, 3)
    assert user.press("u") == ELL.shift(6, 0) | post


def test_gollys_keys_turn_and_flip_and_have_no_other_meaning():
    user = User(ELL)
    assert cells(user.press("a", "x")) == {(1, 0), (1, 1), (1, 2), (0, 2)}
    assert cells(user.press("u", ">")) == {(0, 0), (1, 0), (2, 0), (0, 1)}
    assert user.push("Turn ↺") == ELL
    assert user.press("k", ">", "x", "<", "y") is user.session.pattern == ELL
    assert user.session.pattern.generation == 0


places = st.integers(-6, 6)


@given(
    st.sets(st.tuples(places, places)),
    st.builds(Box, places, places, st.integers(1, 9), st.integers(1, 9)),
    st.sampled_from([("rotate_cw", -1), ("rotate_ccw", 1)]),
)
def test_a_turn_is_numpys_about_the_centre_and_four_come_back(live, box, turn):
    session = Session(start := Pattern(live).crop(box))
    editor, (name, quarters) = Editor(session), turn
    editor.select(box)
    editor.transform(name)
    turned = session.selection
    assert np.array_equal(session.pattern.to_array(turned), np.rot90(start.to_array(box), quarters))
    assert abs(turned.x + turned.right - box.x - box.right) <= 1
    assert abs(turned.y + turned.bottom - box.y - box.bottom) <= 1
    for _ in range(3):
        editor.transform(name)
    assert (session.pattern, session.selection) == (start, box)


def test_an_astronomical_selection_is_flipped_copied_and_pasted():
    user = User(stream := GUN.advance(10**30))
    x, _, width, _ = stream.box
    flipped = user.press("a", "x")
    assert flipped == stream.transform("flip_x").shift(2 * x + width - 1, 0)
    assert not user.press("ctrl+x")
    assert "as macrocell" in user.message
    other = User(Pattern())
    other.clipboard.text = user.clipboard.text
    pasted = other.press("ctrl+v", "enter")
    assert pasted.shift(flipped.box.x - pasted.box.x, flipped.box.y - pasted.box.y) == flipped
    assert user.press("u", "u") == stream


def test_undo_takes_back_a_run_and_a_new_edit_ends_redo():
    user = User(GLIDER)
    edited = user.click(7, 7)
    user.press("n")
    later = user.press("n")
    assert [user.press(key) for key in ("ctrl+z", "ctrl+z", "ctrl+Z", "ctrl+y")] == [
        edited, GLIDER, edited, later
    ]  # fmt: skip
    user.press("u")
    changed = user.click(8, 8)
    assert user.press("U") == changed


def test_the_rule_is_changed_from_here_on_and_a_bad_one_is_explained():
    user = User(GUN)
    user.type("g", "10")
    changed = user.type("b", "HighLife")
    assert changed == GUN.advance(10).replace(rule="B36/S23")
    assert user.type("g", "50") == changed.advance(40)
    assert user.type("b", "B9/S").rule == changed.rule
    assert user.commands.messages.is_urgent
    assert user.panel.rule.text == "B36/S23"
    assert user.type("g", "5") == GUN.advance(5)
    assert user.panel.rule.text == "B3/S23"


def test_a_file_is_opened_by_a_completed_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "guns").mkdir()
    save(GUN.shift(500, 0), tmp_path / "guns" / "[p30] gosper.mc")
    user = User(GLIDER)
    assert user.press("o", "g", "tab", "[", "tab", "enter") == GUN.shift(500, 0)
    assert user.screen.extent.x > 400
    assert user.press("u") == user.type("o", "missing.rle") == GLIDER
    assert "no such file" in user.notice


def test_states_are_picked_drawn_in_their_colours_moved_and_copied():
    user = User(Pattern(rule="WireWorld"))
    user.press("}", "}")
    user.stroke((0, 0), (5, 0))
    strip = user.panel.states
    user.drag(strip.within.transform((strip.swatches()[1][1] - 0.01, 0.3)))
    wire = user.click(0, 0)
    assert wire.to_array().tolist() == [[1, 3, 3, 3, 3, 3]]
    colors = [tuple(round(255 * part) for part in to_rgb(c)) for c in state_colors(wire.rule)]
    assert [color_at(user.screen.ax, (x, 0)) for x in (-1, 0, 1)] == [colors[s] for s in (0, 1, 3)]
    assert user.press("n").to_array().tolist() == [[2, 1, 3, 3, 3, 3]]
    assert user.press("a", "x", "ctrl+c").to_array().tolist() == [[3, 3, 3, 3, 1, 2]]
    assert loads(user.clipboard.text) == user.window.pattern
    user.clipboard.text = dumps(Pattern({(0, 0): 2}, rule="WireWorld"))
    user.press("ctrl+v")
    assert user.click(1, 0).to_array().tolist() == [[3, 2, 3, 3, 1, 2]]
    user.press("i")
    assert user.commands.editor.state == 2


def test_nothing_is_drawn_or_moved_off_a_bounded_grid():
    user = User(Pattern(rule="B3/S23:T10,8"))
    row = user.stroke((2, 0), (6, 0))
    assert cells(row) == set(grid(2, 0, 3, 1))
    assert user.click(5, 2) == row
    assert "outside the grid" in user.message
    assert user.select((0, -1), (6, 1)) == (0, -1, 5, 3)
    assert user.press("shift+right") == row
    assert "outside the grid" in user.message


@pytest.mark.parametrize(
    "rule",
    [
        "B3/S23:K12*,9",
        "B3/S23:T0,9",
        "B013/S23",
        "345/2/4",
        "LifeHistory",
        "W110",
        "JvN29",
        "R2,C0,M1,S5..9,B6..8,NM",
    ],
)
def test_every_family_runs_and_is_edited_at_an_odd_generation(rule):
    user = User(Pattern(rule=rule))
    start = user.press("X")
    assert start.population > 10
    later = user.press("n")
    assert later == start.advance()
    user.press("f")
    x, y = next(later.cells())
    user.point(x, y)
    user.press("i")
    assert user.click(x, y) == later - later.crop((x, y, 1, 1))
    assert user.press("u", "a", "y", "y") == later
    assert not user.press("ctrl+x")
    user.press("ctrl+v")
    assert user.click(*later.box[:2]) == later
    assert user.press("n") == start.advance(2)


def test_the_colours_go_round_with_a_legend_and_follow_edits():
    user = User(GUN.advance(120))
    titles = []
    for _ in range(5):
        user.press("l")
        titles.append(user.panel.legend.title.split()[:1])
    assert titles == [["Object"], ["Heading"], ["Age"], ["History,"], []]
    user.press("l")
    for cell in grid(0, 20, 3, 1):
        user.click(*cell)
    blinker = to_rgb(dict(user.panel.legend.entries)["blinker"])
    assert color_at(user.screen.ax, (1, 20)) == tuple(round(255 * part) for part in blinker)


def test_a_colouring_that_a_rule_has_not_says_so_and_the_next_one_works():
    user = User(Pattern({(0, 0): 3}, rule="WireWorld"), "heading")
    user.settle()
    assert "WireWorld" in user.message
    user.press("l")
    assert user.panel.legend.title.startswith("Age")


@pytest.mark.parametrize("color_by", ["age", "history"])
def test_a_colouring_replaces_the_colours_of_a_rule_and_its_background(color_by):
    wire = Pattern({(0, 0): 3}, rule="WireWorld").advance(40)
    user, ax = User(wire, color_by), plot(wire, (-3, -3, 7, 7), ax=new_axes(), color_by=color_by)
    user.settle()
    assert colors_at(user.screen.ax, [(0, 0), (1, 1)]) == colors_at(ax, [(0, 0), (1, 1)])


def test_a_clipboard_program_that_fails_in_silence_loses_no_cells(monkeypatch):
    user = User(GLIDER)
    user.commands.clipboard.system = desktop_clipboard(user.canvas)
    monkeypatch.setattr("pyperclip.copy", lambda text: None)
    monkeypatch.setattr("pyperclip.paste", lambda: "")
    assert user.press("a", "ctrl+x") == GLIDER
    assert "did not take" in user.message
    monkeypatch.setattr("pyperclip.paste", b"#C caf\xe9\n3o!".decode)
    user.press("ctrl+v")
    assert user.message.startswith("Pasting 3 by 1")


def test_quick_redraws_of_the_controls_leave_what_a_whole_drawing_would():
    user = User(GUN, "age")
    user.settle()
    user.canvas.draw()
    before = inside(user.screen.ax)
    user.select((0, 0), (20, 5))
    user.press("ctrl+c", "n", "ctrl+v", "b", "B", "3")
    user.point(3, 12)
    quick = np.array(user.canvas.buffer_rgba())[..., :3]
    assert np.array_equal(quick, drawn(user.canvas.figure))
    assert not np.array_equal(before, inside(user.screen.ax))
