"""Saved pages in a real browser, with `raster` as the judge of what they draw."""

import numpy as np
import pytest
from reader import Reader

import hashlife
from hashlife import Pattern, load, save_page

GREEN = [11, 122, 52]
FAR = 2**9999
PHONE = {"width": 360, "height": 640, "has_touch": True, "is_mobile": True}


@pytest.fixture
def open_file(open_tab):
    readers = []

    def open_file(path, **options):
        options = {"width": 800, "height": 400, "reduced_motion": "reduce"} | options
        readers.append(Reader(open_tab(path, **options)))
        readers[-1].click("understood")
        return readers[-1]

    yield open_file
    assert [error for reader in readers for error in reader.tab.errors] == []


@pytest.fixture
def show(open_file, tmp_path):
    def show(pattern, generations=(0,), **options):
        save_page(pattern, tmp_path / "page.html", generations=generations)
        return open_file(tmp_path / "page.html", **options)

    return show


def test_the_breeder_matches_raster_from_the_whole_down_to_its_cells(show):
    later = load("breeder").advance(10**18)
    reader = show(load("breeder"), [10**18, 0])
    assert reader.text("generation") == "10¹⁸"
    assert reader.text("population") == "≈1.302\N{MULTIPLICATION SIGN}10³³"
    for level in 63, 51, 50, 24, 4, 1, 0:
        reader.check_blocks(later, level)
    for x, y in next(later.cells()), (later.box.right - 30, 240), (10**17 + 1, -(10**16) - 7):
        reader.look_at(x, y, -3)
        reader.check_cells(later, x, y)
    reader.press("?")
    assert reader.text("exact-population") == f"{later.population:,}"


def test_a_block_is_shaded_by_its_share_of_the_fullest(show):
    soup = hashlife.soup(600, 500, seed=3).advance(20).shift(-(10**30), 7)
    reader = show(soup)
    for level in 1, 2, 3:
        pixels, counts = reader.check_blocks(soup, level)
        opacity = np.where(counts, 0.4 + 0.6 * np.sqrt(counts / counts.max()), 0)[..., None]
        expected = opacity * GREEN + (1 - opacity) * reader.background()
        middle = np.s_[125:165, 380:420]  # away from the thin edges
        assert np.abs(pixels - expected)[middle].max() < 6
        assert len(np.unique(counts[middle])) > 4


def test_lone_cells_at_the_ends_of_the_plane_are_seen_and_reached_exactly(show):
    left, right = (-2 * FAR + 99, -FAR // 3), (2 * FAR - 1, FAR // 7)
    pattern = Pattern([left, right]) | load("glider").shift(FAR // 5, 12345)
    reader = show(pattern)
    rows, columns = np.nonzero((reader.pixels() == GREEN).all(axis=2))
    dots = np.split(np.sort(columns), np.flatnonzero(np.diff(np.sort(columns)) > 1) + 1)
    assert [len(dot) >= 9 for dot in dots] == [True] * 3
    reader.check_blocks(pattern, 9991)

    reader.press("f")
    top = reader.tab.locator("#cells").bounding_box()["y"]
    reader.tab.mouse.dblclick(float(columns.min() + 9), float(top + rows[columns.argmin()] + 9))
    assert reader.view() == (*left, -3)
    reader.check_cells(pattern, *left)
    reader.tab.mouse.move(*reader.on_screen(8, 0))
    assert reader.text("at-x").endswith(f"{f'{left[0] + 1:,}'[-11:]} (3,011\xa0digits)")
    reader.press("g")
    assert reader.tab.input_value("#x") == str(left[0] + 1)
    reader.tab.click("[data-side=right]")
    assert reader.view() == (*right, -3)
    reader.press("f", "c")
    x, y, _ = reader.view()
    assert (x, y) in load("glider").shift(FAR // 5, 12345)
    reader.check_cells(pattern, x, y)


def test_each_generation_is_shown_in_order_of_time_even_an_empty_one(show):
    start = load("diehard").advance(10).shift(-3, 10**20)
    reader = show(start, [50, 0, 500, 119, 1])
    assert (reader.text("generation"), reader.text("count")) == ("60", "3 / 5")
    reader.choose_speed("Saved ones only")
    reader.press(",", ",", ",")
    reader.look_at(0, 10**20 + 8, -3)
    for generations in 0, 1, 50, 119:
        later = start.advance(generations)
        assert reader.text("generation") == str(later.generation)
        assert reader.text("population") == str(later.population)
        reader.check_cells(later, 0, 10**20 + 8)
        assert reader.tab.is_hidden("#lost")
        reader.tab.click("#later")
    assert reader.text("emptiness") == "No live cells in this generation."
    reader.press("c", "f", "+", ",", ".")
    assert not (reader.pixels() == GREEN).all(axis=2).any()
    reader.tab.locator("#timeline").fill("1")
    assert reader.text("generation") == "11"
    reader.tab.click("#play")
    reader.tab.wait_for_selector("#generation:text-is('10')")


def test_the_camera_follows_until_the_reader_moves_and_then_offers_a_way_back(show):
    reader = show(load("glider"), [0, 4, 4 * 10**30])
    first = reader.inked()
    reader.press("]")
    assert reader.text("scale") == "5 cells"
    assert (reader.inked() != first).any()  # the glider moved, and not the camera
    reader.press("]")
    assert reader.text("at-x") == f"{10**30 + 1:,}"
    reader.press("ArrowLeft", "[")
    reader.tab.click("#rescue")
    x, y, _ = reader.view()
    assert (x, y) in load("glider").advance(4)
    assert reader.tab.is_hidden("#lost")


def test_the_mouse_and_keys_pan_and_zoom_by_exact_amounts(show):
    reader, far = show(load("block")), 10**30
    mouse = reader.tab.mouse
    reader.look_at(far, -far, -3)
    mouse.move(*reader.on_screen())
    mouse.down()
    mouse.move(*reader.on_screen(80, -40), steps=3)
    mouse.up()
    assert (reader.text("at-x"), reader.text("at-y")) == (f"{far:,}", f"\N{MINUS SIGN}{far:,}")
    assert reader.view() == (far - 10, -far + 5, -3)
    mouse.wheel(0, 150)  # the cell under the pointer stays there
    assert reader.view() == (far - 20, -far + 10, -2)
    reader.press("ArrowRight", "ArrowUp", "-", "ArrowDown", "+", "+")
    assert reader.view() == (far, -far + 30, -3)
    reader.tab.reload()
    assert Reader(reader.tab).view() == (far, -far + 30, -3)


def test_zooming_in_near_a_thin_stream_never_loses_it(show):
    later = load("gosper-gun").advance(10**18)
    reader = show(later)
    reader.tab.mouse.move(*reader.on_screen(70, 50))
    for _ in range(7):
        reader.tab.mouse.wheel(0, -1100)
    x, y, zoom = reader.view()
    assert zoom < 0
    assert reader.inked().any()
    assert 0.6 < x / later.box.width < 0.9
    reader.press("f", "ArrowLeft")
    reader.tab.locator("#zoom").evaluate(
        "(slider) => { slider.value = 3; slider.dispatchEvent(new Event('input')) }"
    )
    x, y, zoom = reader.view()
    assert zoom == -3
    assert later.crop((x - 50, y - 18, 100, 36))


def test_a_flight_to_the_tip_of_a_stream_keeps_it_in_sight_and_ends_at_the_gun(show):
    reader = show(load("gosper-gun").advance(10**18), reduced_motion="no-preference")
    rows, columns = np.nonzero(reader.inked())
    reader.tab.evaluate(
        "new MutationObserver(() => { window.wasLost ||= !lost.hidden })"
        ".observe(lost, { attributes: true })"
    )
    top = reader.tab.locator("#cells").bounding_box()["y"]
    reader.tab.mouse.dblclick(float(columns[0] + 4), float(top + rows[0] + 3))
    reader.tab.wait_for_url("**zoom=-3")
    x, y, _ = reader.view()
    assert max(x, y) < 36
    assert not reader.tab.evaluate("window.wasLost")


def test_fingers_drag_pinch_and_double_tap_and_everything_fits_a_phone(show):
    pattern = load("acorn").replace(name="A very long name " * 9)
    reader = show(pattern, [0, 10**30], **PHONE, device_scale_factor=2)
    device = reader.tab.context.new_cdp_session(reader.tab)

    def touch(*moments):
        """Fingers come down at the first places, move through the others, and lift."""
        for step, fingers in enumerate([*moments, []]):
            kind = "touchEnd" if not fingers else "touchMove" if step else "touchStart"
            points = [dict(zip("xy", reader.on_screen(*at), strict=True)) for at in fingers]
            # The stated time makes taps a double tap, however busy the machine is.
            event = {"type": kind, "touchPoints": points, "timestamp": 2 * 10**9}
            device.send("Input.dispatchTouchEvent", event)

    reader.look_at(1000, 1000, -2)
    touch([(0, 0)], [(20, 40)], [(40, 80)])
    assert reader.view() == (990, 980, -2)
    touch([(-30, 0), (30, 0)], [(-60, 0), (60, 0)], [(-120, 0), (120, 0)])
    assert reader.view() == (990, 980, -4)
    reader.look_at(0, 0, 12)
    touch([(50, 90)])
    touch([(53, 88)])
    x, y, zoom = reader.view()
    assert (x, y) in pattern
    assert zoom == -3
    reader.tab.tap("#later")
    assert reader.text("generation") == "1"
    reader.press("]")
    assert reader.text("generation") == "10³⁰"
    for control in reader.tab.locator(
        "header :is(button, dd), footer :is(button, input, select)"
    ).all():
        box = control.bounding_box()
        assert 0 <= box["x"] <= PHONE["width"] - box["width"]
        assert 0 <= box["y"] <= PHONE["height"] - box["height"]
    assert reader.pixels().shape[1] == 2 * PHONE["width"]


def test_typed_coordinates_are_read_exactly_or_refused(show):
    reader = show(load("block"))
    typed = {
        " \N{MINUS SIGN}1,000 ": -1000,
        "12 345": 12345,
        "2.5E17": 25 * 10**16,
        "3*2^60 + 1": 3 * 2**60 + 1,
        "-10**22-1": -(10**22) - 1,
    }
    for text, x in typed.items():
        reader.press("g")
        reader.tab.fill("#x", text)
        reader.press("Enter")
        assert reader.text("at-x") == f"{x:,}".replace("-", "\N{MINUS SIGN}")
    reader.look_at("2^60+5", "-1e3", -3)
    assert reader.view() == (2**60 + 5, -1000, -3)
    reader.press("g")
    for text in (
        "",
        "1.5",
        "1,5",
        "2^6 5",
        "2.5^2",
        "ten",
        "1+",
        "2^-1",
        "0x10",
        "9^9999999999",
        "1e99999",
    ):
        reader.tab.fill("#y", text)
        reader.press("Enter")
        assert reader.tab.is_visible("#complaint"), text


def test_light_and_dark_follow_the_system_and_the_button(show):
    reader = show(load("gosper-gun"), color_scheme="dark")
    dark = reader.pixels()
    assert np.median(dark) < 40 < 200 < dark.max()
    reader.tab.click("#theme")
    assert np.median(reader.pixels()) > 220
    reader.press("t")
    assert (reader.pixels() == dark).all()
    reader.tab.emulate_media(color_scheme="light")
    reader.tab.wait_for_selector("html:not(.dark) canvas")
    assert np.median(reader.pixels()) > 220


def test_a_name_and_comments_stay_text_and_nothing_is_fetched(show):
    name = "</title></script><b>$script</b> & \\1 ${x} 'é' \"😀\""
    comments = ["<img src=a.png> <!--", "  &amp; \u2028 spaced", "{}"]
    reader = show(load("glider").replace(name=name, comments=comments))
    requests = []
    reader.tab.on("request", lambda request: requests.append(request.url.partition("#")[0]))
    reader.tab.reload()
    Reader(reader.tab).press("?")
    assert reader.tab.title() == reader.text("name") == reader.text("about-name") == name
    assert reader.text("comments") == "\n".join(comments)
    assert reader.tab.locator("b, img").count() == 0
    assert requests == [reader.tab.url.partition("#")[0]]


def test_a_damaged_page_says_so(open_tab, tmp_path):
    path = tmp_path / "page.html"
    save_page(Pattern().replace(name="half a pair: \udc80"), path)
    assert Reader(open_tab(path)).text("population") == "0"
    path.write_bytes(path.read_bytes().replace(b'octet-stream">eJ', b'octet-stream">eJAAAA'))
    open_tab(path).wait_for_selector("#status:has-text('damaged')")


def spread_states(rule):
    """A patch far from home, in which each state of the rule occurs."""
    states = np.random.default_rng(1).integers(hashlife.Rule(rule).states, size=(30, 80))
    return Pattern.from_array(states, origin=(10**25 - 40, -15), rule=rule)


@pytest.mark.parametrize("rule", ["WireWorld", "345/2/200"])
def test_states_have_their_rules_colours_which_mix_from_afar(rule, show):
    pattern = spread_states(rule)
    colors = np.array(pattern.rule.colors)
    reader = show(pattern, [0, 3], color_scheme="dark")
    reader.look_at(10**25, 0, -3)
    for later in pattern, pattern.advance(3):
        region, shown = reader.cell_colors(10**25, 0)
        np.testing.assert_array_equal(shown, colors[later.to_array(region)])
        reader.press(".")
    reader.look_at(10**25, 0, 30)
    mean = np.average(colors[list(later.state_counts)], 0, list(later.state_counts.values()))
    pixels = reader.pixels()
    assert np.abs(pixels - mean).max(axis=2).min() <= 2
    assert reader.tab.locator("#legend li").count() == pattern.rule.states


@pytest.mark.parametrize("rule", ["B3/S23:T21,14", "B3/S23:T0,14"])
def test_what_lies_outside_a_bounded_grid_is_greyed(rule, show):
    start = load("glider").replace(rule=rule)
    reader = show(start, [1000])
    x = start.advance(1000).box.x
    reader.look_at(x, 0, -3)
    region, colors = reader.cell_colors(x, 0)
    live = (colors == GREEN).all(axis=2)
    np.testing.assert_array_equal(live, start.advance(1000).to_array(region))
    xs, ys = np.meshgrid(range(region.x, region.right), range(region.y, region.bottom))
    inside = (ys >= -7) & (ys < 7) & ((abs(xs) <= 10) | (start.rule.bounds[0] is None))
    np.testing.assert_array_equal(live | (colors == reader.background()).all(axis=2), inside)


def test_a_strobing_rule_is_shown_as_raster_sees_it(show):
    start = hashlife.soup(16, 16, seed=1).replace(rule="B013/S12")
    reader = show(start, [1, 2])
    reader.look_at(0, 0, -3)
    for generations in 1, 2:
        reader.check_cells(start.advance(generations), 0, 0)
        reader.press(".")
