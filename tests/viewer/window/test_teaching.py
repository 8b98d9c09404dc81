"""What a class needs: Follow, slow speeds, "What is this?", named states and a small window."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.backend_bases import KeyEvent, MouseEvent

from hashlife import Pattern, load, soup
from hashlife.viewer.window.session import Session
from pictures import drawn
from window_user import User, finish

GLIDER, GUN = load("glider"), load("gosper-gun")


def is_in_view(user):
    return user.window.pattern.crop(user.screen.extent.box) == user.window.pattern


def test_a_glider_is_followed_at_one_zoom_and_the_camera_mostly_rests():
    user, cameras = User(GLIDER), set()
    user.press("]", "]")
    for _ in range(50):
        user.press(".")
        assert is_in_view(user)
        cameras.add(user.screen.camera)
    assert 2 < len(cameras) < 10
    assert len({camera.zoom for camera in cameras}) == 1


def test_follow_zooms_out_for_a_far_jump_and_in_again():
    user = User(GUN)
    start = user.screen.camera
    user.type("g", "1e30")
    assert is_in_view(user)
    user.type("g", "100")
    assert is_in_view(user)
    assert user.screen.extent.width < 200
    user.press("0")
    assert user.screen.camera == start


@pytest.mark.parametrize(
    ("keys", "follows"), [("-", True), (["left"], False), ("t", False), ("tt", True), ("X", False)]
)
def test_what_turns_follow_off(keys, follows):
    user = User(GLIDER)
    for key in keys:
        user.press(key)
    camera = user.screen.camera
    user.type("g", "1000")
    assert (user.screen.camera != camera) == follows
    assert user.screen.camera.zoom == camera.zoom


def test_a_grid_that_is_cleared_far_out_can_be_drawn_on():
    user = User(GUN)
    user.type("g", "1e9")
    user.press("c")
    assert user.click(2, 2) == Pattern([(2, 2)])


def test_zooming_in_on_a_part_turns_follow_off_and_the_menu_turns_it_on():
    user = User(GUN)
    user.press("+", "+", "+")
    assert not user.commands.follower.is_on
    user.press("p", "enter")
    assert user.commands.follower.is_on


@pytest.mark.parametrize(("notches", "rate"), [(-1, 10), (-2, 5), (-3, 2), (-4, 1), (-9, 1)])
def test_a_slow_run_keeps_its_rate(monkeypatch, notches, rate):
    now = 1000.0
    monkeypatch.setattr("time.monotonic", lambda: now)
    session = Session(GLIDER)
    session.change_speed(notches)
    session.run()
    while now < 1002.99:
        session.poll()
        finish(session)
        now += 0.03
    assert session.pattern.generation == 3 * rate


def test_slow_speeds_are_shown_and_step_stays_one_generation():
    user = User(GLIDER)
    assert user.press(*"[[[[.").generation == 1
    assert user.panel._speed._line.get_text() == "1 generation a second"


GUN_IN_FLIGHT = GUN.transform("rotate_cw").advance(107)


@pytest.mark.parametrize(
    ("pattern", "phrases"),
    [
        (GLIDER.advance(2).transform("flip_x"), ["name is glider (xq4_153)", "heading SW at c/4"]),
        (load("r-pentomino").transform("rotate_cw"), ["name is r-pentomino", "generation 1,103"]),
        (GUN_IN_FLIGHT, ["gliders heading SW", "A gun of period 30", "catalogue's gosper-gun"]),
        (
            load("block") | load("block").shift(9, 0) | GLIDER.shift(20, 0),
            ["2 blocks and 1 glider"],
        ),
        (GLIDER.replace(rule="LifeHistory").advance(40), ["name is glider"]),
        (GLIDER.replace(rule="B3/S23:T20,20"), ["name is glider", "period"]),
        (Pattern({(0, 0): 1, (1, 0): 3, (2, 0): 3}, rule="WireWorld"), ["wire: 2; head: 1"]),
        (Pattern(), ["No cell is alive"]),
    ],
)
def test_what_is_this(pattern, phrases):
    user = User(pattern)
    user.push("What is this?")
    assert [phrase for phrase in phrases if phrase not in user.notice] == [], user.notice


def test_the_selection_is_described_alone_and_the_answer_stays_until_dismissed():
    user = User(GUN)
    camera = user.screen.camera
    user.select((-1, 3), (2, 6))
    user.press("?")
    assert user.screen.camera == camera
    user.press("n")
    assert "selection at generation 0, taken alone. Its name is block" in user.notice
    user.press("escape")
    assert not user.notice


def test_an_endless_search_leaves_the_window_working_and_stop_ends_it():
    user = User(start := soup(64, 64, seed=1, rule="B34/S34"))
    describer = user.commands.describer
    user.send(KeyEvent, "key_press_event", "?")
    describer.job.join(60)
    user.window._show()
    assert "It h" in user.notice
    search = describer.job
    user.send(KeyEvent, "key_press_event", "n")
    assert finish(user.session) == start.advance()
    assert search.is_alive()
    user.press("s")
    search.join(60)
    assert not search.is_alive()


def test_states_go_by_their_names():
    user = User(Pattern({(0, 0): 2}, rule="WireWorld"))
    states = user.panel.states
    assert [text for text, _ in states.swatches()] == ["empty", "head", "tail", "wire"]
    user.press("{", "{")
    user.canvas.draw()
    assert states._label.get_text() == "Draw with: wire (state 3)"
    user.point(0, 0)
    assert user.screen._pointer.get_text() == "tail, x = 0, y = 0"


def test_a_rule_files_names_are_shown_as_text_and_cut_to_fit(tmp_path):
    names = f"@NAMES\n1 $sand_$\n2 {'rock ' * 30}"
    table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,1"
    (file := tmp_path / "Sand.rule").write_text(f"@RULE Sand\n{names}\n{table}\n")
    user = User(Pattern(rule=str(file)), inches=(6, 6))
    user.canvas.draw()
    label, bar = user.panel.states._label, user.panel.states.bbox
    assert label.get_text() == "Draw with: $sand_$ (state 1)"
    user.press("}")
    assert label.get_text().startswith("Draw with: rock rock")
    assert label.get_window_extent().x1 < bar.x1 - 30


def test_a_swatch_too_small_for_its_name_tells_it_when_pointed_at():
    user = User(Pattern(rule="LifeHistory"), inches=(6, 6))
    assert user.panel.states.swatches()[6][0] == "6"
    user.send(MouseEvent, "motion_notify_event", *user.panel.states.within.transform((0.99, 0.3)))
    user.settle()
    assert "boundary (state 6)" in user.message


@pytest.mark.parametrize("inches", [(6, 4.5), (6, 7.4), (8, 5.5), (10, 7.4)])
def test_every_label_fits_and_nothing_overlaps(inches):
    user = User(GUN.replace(rule="LifeHistory"), inches=inches)
    user.type("g", "1e9")
    user.press("a", "x")
    user.press("q")
    user.canvas.draw()
    controls = [control for control in user.panel.controls if control.get_visible()]
    boxes = [one.bbox for one in controls if one not in user.panel.notice.buttons]
    texts = [text.get_window_extent() for text in (user.screen._status, user.screen._message)]
    for first, second in combinations([*boxes, *texts, user.screen.ax.bbox], 2):
        assert not first.fully_overlaps(second)
    for button in *user.panel.buttons.values(), *user.panel.notice.buttons:
        label, key = button._label.get_window_extent(), button._hint.get_window_extent()
        assert label.x1 < key.x0, button.action.label
        assert label.height < button.bbox.height
    assert user.screen._status.get_fontsize() >= 8.5
    assert user.screen._status.get_text().endswith("marked")
    assert user.screen.size[0] >= 350


@pytest.mark.parametrize("keys", [["n", "f", "]", "."], ["p", "down", "right"], ["?", "n", "t"]])
def test_quick_redraws_of_a_small_window_leave_what_a_whole_drawing_would(keys):
    user = User(GUN.replace(rule="LifeHistory"), inches=(6, 6))
    user.press(keys[0])
    user.canvas.draw()
    for key in keys[1:]:
        user.press(key)
    quick = np.array(user.canvas.buffer_rgba())[..., :3]
    assert np.array_equal(quick, drawn(user.canvas.figure))
