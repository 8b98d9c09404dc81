"""The window never loses work without a word: not on closing, saving, going back or a stray key."""

import re
import string
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backend_bases import CloseEvent, KeyEvent, MouseEvent

import naive
from hashlife import Pattern, load, loads, save
from hashlife.viewer.window.session import Session
from pictures import grid
from window_user import User, finish

GLIDER = load("glider")
BLOCK = Pattern(grid(20, 0, 2, 2))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path


@pytest.fixture
def user():
    """Has drawn a cell, and not saved it."""
    user = User(GLIDER)
    user.drawn = user.click(-6, 5)
    return user


def test_a_pattern_that_was_only_run_closes_at_once():
    user = User(GLIDER)
    user.press("n", "a", "q")
    assert user.is_closed


def test_closing_with_edits_asks_and_only_yes_closes(user):
    for answer in "escape", "n", "q", "enter", "s":
        user.send(KeyEvent, "key_press_event", "q")
        user.window._show()
        assert "not saved" in user.notice
        user.send(KeyEvent, "key_press_event", answer)
        user.press("s")
        assert not user.is_closed
    user.press("y")  # the question has gone
    assert not user.is_closed
    user.press("q")
    user.push("Yes, close")
    assert user.is_closed


def test_save_first_closes_once_the_file_is_written(user):
    user.press("q")
    user.push("Save first")
    assert user.is_closed
    assert load("pattern.rle") == user.drawn


def test_saved_edits_need_no_question_but_a_picture_is_no_save(user):
    user.type("w", "a.png")
    user.press("q")
    assert not user.is_closed
    user.press("n")
    user.type("w", "a.mc")
    user.press("q")
    assert user.is_closed


@pytest.fixture
def failing_save(monkeypatch):
    """Saving fails, but only once this event is set."""
    release = threading.Event()

    def fail(pattern, path):
        release.wait(60)
        raise OSError(28, "No space left on device", str(path))

    monkeypatch.setattr("hashlife.formats.save", fail)
    return release


def test_closing_waits_for_a_save_and_shows_its_failure(failing_save):
    user = User(GLIDER)
    for key in "ctrl+s", "q":
        user.send(KeyEvent, "key_press_event", key)
    user.window._tick()
    failing_save.set()
    user.press("n", "f")
    user.press("n")
    assert not user.is_closed
    assert re.match("Not saved: .*No space left", user.notice)


def test_a_close_that_cannot_ask_keeps_the_edits_in_a_file(user):
    with pytest.warns(UserWarning, match="unsaved edits") as caught:
        user.send(CloseEvent, "close_event")
    assert load(str(caught[0].message).split("kept in ")[1]) == user.drawn


def test_a_close_that_cannot_wait_reports_a_failed_save(failing_save):
    user = User(GLIDER)
    user.send(KeyEvent, "key_press_event", "ctrl+s")
    failing_save.set()
    with pytest.warns(UserWarning, match="not saved: .*No space left"):
        user.send(CloseEvent, "close_event")


def test_no_number_of_saves_replaces_a_file_but_yes_does(user):
    save(BLOCK, "pattern.rle")
    for again in (lambda: user.push("Save"), lambda: user.press("ctrl+s", "w", "enter")) * 2:
        again()
        assert user.notice == "pattern.rle exists. Replace it?"
    user.press("f", "y")
    assert load("pattern.rle") == BLOCK
    user.press("ctrl+s", "y")
    assert load("pattern.rle") == user.drawn


@pytest.mark.parametrize("across", [0.05, 0.5, 0.95])
def test_a_double_click_on_save_first_answers_no_second_question(user, across):
    save(BLOCK, "pattern.rle")
    user.press("q")
    place = user.panel.notice.buttons[1].within.transform((across, 0.5))
    user.drag(place)
    user.drag(place)
    assert "Replace it?" in user.notice
    assert load("pattern.rle") == BLOCK


def test_a_double_click_in_the_menu_draws_no_cell():
    user = User(GLIDER)
    user.press("p")
    place = user.commands.menu.within.transform((0.5, 0.5))
    assert user.drag(place) is user.drag(place) != GLIDER


def test_a_file_with_marks_is_not_replaced_by_a_pattern_without(user):
    save(marked := GLIDER.replace(rule="LifeHistory").advance(8), "pattern.rle")
    user.press("ctrl+s", "y")
    assert re.match("Not saved: .*marks", user.notice)
    assert load("pattern.rle", marks=True) == marked
    user.press("q")
    assert not user.is_closed


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(-3, 6)), max_size=4), st.data())
def test_any_generation_has_the_edits_before_it_however_it_is_reached(edits, data):
    session, edits = Session(GLIDER), dict(sorted(edits))
    history = [set(GLIDER.cells())]
    for generation in range(16):
        if generation in edits:
            history[-1] ^= {(edits[generation], 1)}
            session.go_to(generation)
            session.edit(finish(session) ^ Pattern([(edits[generation], 1)]), None)
        history.append(naive.run(history[-1], 1))
    for generation in data.draw(st.lists(st.integers(0, 15), max_size=5)):
        session.go_to(generation)
        assert set(finish(session).cells()) == history[generation]


def test_an_edit_is_there_after_step_back_and_step():
    user = User(GLIDER)
    user.press("n")
    edited = user.click(-6, 5)
    assert user.press(",") == GLIDER
    assert "edit at generation 1" in user.message
    user.press("q")
    assert "Step brings them back" in user.notice
    assert user.press(".") == edited
    user.press(",")
    user.click(7, 7)
    assert "replaces your edits from generation 1" in user.message
    assert user.press("u", ".") == edited


def test_reset_keeps_a_typed_rule_even_if_enter_was_not_pressed():
    user = User(GLIDER)
    user.press("n")
    user.type("b", "B36/S23")
    assert user.press("0") == GLIDER.replace(rule="B36/S23")
    user.press("n")
    user.press("b", *"B2/S")
    assert user.push("Reset") == GLIDER.replace(rule="B2/S")


@pytest.mark.parametrize("keys", ["c", "X", "0", ["p", "enter"], ["o", *"acorn", "enter"]])
def test_whatever_replaces_edits_says_so_and_closing_still_asks(keys):
    user = User(GLIDER)
    user.press("n")
    edited = user.click(-6, 5)
    assert user.press(*keys) != edited
    assert "Undo brings them back" in user.message
    user.press("q")
    assert "not saved" in user.notice
    assert user.press("u") == edited


def test_no_single_key_loses_an_edit(user):
    for key in [*string.ascii_letters, *string.digits, *string.punctuation, "delete", "home"]:
        user.commands.open(GLIDER)
        user.session.edit(user.drawn, None)
        if key != "r":
            user.send(KeyEvent, "key_press_event", key)
        user.press("escape", "escape")
        assert not user.is_closed
        if user.session.base.pattern is not user.drawn:
            assert user.press("U" if key in "uz" else "u") == user.drawn, key


def test_a_stray_undo_can_be_redone_after_running(user):
    user.press("z", "n")
    assert user.press("U") == user.drawn


def test_a_rule_that_drops_marks_says_so():
    user = User(GLIDER.replace(rule="LifeHistory").advance(8))
    assert re.search(r"population 5, \d+ only marked", user.screen._status.get_text())
    user.type("b", "Life")
    assert "has no marks" in user.message


@pytest.mark.parametrize("tool", ["d", "e"])
def test_a_drag_that_was_released_out_of_sight_has_ended(tool):
    user = User(GLIDER)
    user.press("a", tool)
    user.send(MouseEvent, "button_press_event", *user.pixel((0, 0)), 1)
    user.send(MouseEvent, "motion_notify_event", *user.pixel((0, 0)))  # a browser's late report
    user.send(MouseEvent, "motion_notify_event", *user.pixel((-3, 0)), buttons=[1])
    expected = GLIDER | Pattern(grid(-3, 0, 4, 1)) if tool == "d" else GLIDER.shift(-3, 0)
    assert user.point(5, 5) == user.point(1, 1) == expected
    assert user.commands.editor.floating is None


def test_a_drag_onto_the_sidebar_stops_at_the_edge():
    user = User(Pattern())
    view, far = user.screen.extent.box, (user.canvas.figure.bbox.width - 5, user.pixel((0, 0))[1])
    assert set(user.drag(user.pixel((0, 0)), far).cells()) == set(grid(0, 0, view.right, 1))
    user.press("e")
    user.drag(user.pixel((0, 0)), far)
    assert user.session.selection == (0, 0, view.right, 1)


def test_the_name_box_takes_select_all_and_save(user):
    user.press("w", *"old", "ctrl+a", *"new.rle", "ctrl+c", "ctrl+s")
    assert load("new.rle") == user.drawn
    assert user.clipboard.text == "new.rle"


def test_warnings_from_opening_and_pasting_are_shown(folder):
    text = "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n"
    (folder / "two.rle").write_text(text)
    user = User(GLIDER)
    assert user.type("o", "two.rle") == loads("3o!")
    assert "second pattern" in user.notice
    user.clipboard.text = text
    user.press("ctrl+v")
    assert re.search("the clipboard.*second pattern", user.message)


def test_cells_with_no_header_are_pasted_under_the_windows_rule():
    user = User(Pattern(rule="WireWorld"))
    user.clipboard.text = ".A$2.B$3A!"
    user.press("ctrl+v")
    assert user.click(0, 0).to_array().tolist() == [[0, 1, 0], [0, 0, 2], [1, 1, 1]]
