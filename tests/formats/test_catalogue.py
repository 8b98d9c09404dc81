"""The catalogue's names, and its descriptions, whose claims are read from the text and checked."""

import json
import re
from collections import Counter
from fractions import Fraction

import pytest

import hashlife
from hashlife import Pattern, load, loads
from hashlife.formats.object_names import NAMES

LATE = 10**4  # periods by which every growing pattern here is regular
DIAGONALS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
CLAIMS = {}


def claim(wording):
    """Registers a check, which gets the pattern and the groups of the wording."""
    return lambda check: CLAIMS.setdefault(wording, check)


def recurrence(pattern):
    found = pattern._stepper.find_recurrence(pattern._tree, 100)
    return found.period, found.displacement


def phases(pattern):
    return [pattern.advance(age) for age in range(recurrence(pattern)[0])]


def vector(heading):
    return heading.count("E") - heading.count("W"), heading.count("S") - heading.count("N")


def tally(pattern, name):
    """How many of the named object stand in the pattern, by the direction in which they move."""
    turns = ["flip_x", "transpose"] * 4
    images = [load(name)]
    for turn in turns:
        images.append(images[-1].transform(turn))
    found = Counter()
    for form in {phase.normalized() for image in images for phase in phases(image)}:
        direction = tuple((step > 0) - (step < 0) for step in recurrence(form)[1])
        found[direction] += pattern.find(form).population
    return found


def gained(pattern, name, period):
    late = pattern.advance(LATE * period)
    return tally(late.advance(period), name) - tally(late, name)


def outward_speeds(pattern, start, span):
    early, late = pattern.advance(start).box, pattern.advance(start + span).box
    moves = early.y - late.y, late.right - early.right, late.bottom - early.bottom, early.x - late.x
    return {side: Fraction(move, span) for side, move in zip("NESW", moves, strict=True)}


def as_if_settled(pattern, generation):
    """The final ash and gliders, wound back to the generation, and the number of gliders."""
    span = 60 * 10**4
    far = pattern.advance(generation + span)
    farther = far.advance(span)
    ash = far & farther
    wound, gliders = ash, 0
    for dx, dy in DIAGONALS:
        fleet = far & farther.shift(-dx * span // 4, -dy * span // 4)
        wound |= fleet.shift(-dx * span // 4, -dy * span // 4)
        gliders += Fraction(fleet.population, 5)
    assert far.population == ash.population + 5 * gliders
    return wound, gliders


@claim(r"(?<!row )(?:of|starts with) (\d+) cells")
def _(pattern, cells):
    assert pattern.population == cells


@claim(r"^Still life")
def _(pattern):
    assert recurrence(pattern) == (1, (0, 0))


@claim(r"(\d+)x(\d+) (?:box|square\.)(?<!empty 2x2 square\.)|(\d+) wide and (\d+) high")
def _(pattern, width, height):
    assert pattern.box[2:] == (width, height)


@claim(r"around an empty (?:one|(\d)x\d square)")
def _(pattern, side=1):
    assert pattern.box == (0, 0, side + 2, side + 2)
    assert not pattern.crop((1, 1, side, side))


@claim(r"^Oscillator of period (\d+)")
def _(pattern, period):
    assert recurrence(pattern) == (period, (0, 0))


@claim(r"between (\d+) and (\d+) cells|with (\d+), (\d+) and (\d+) cells in turn")
def _(pattern, *populations):
    found = [phase.population for phase in phases(pattern)]
    assert list(populations) in (found[start:] + found[:start] for start in range(len(found)))


@claim(r"with (\d+) cells in (?:every|both) phase")
def _(pattern, cells):
    assert {phase.population for phase in phases(pattern)} == {cells}


@claim(r"a row of 3 cells turns into a column")
def _(pattern):
    assert [phase.normalized() for phase in phases(pattern)] == [loads("3o!"), loads("o$o$o!")]


@claim(r"two 3x3 squares, corner to corner")
def _(pattern):
    assert pattern == loads("3o$3o$3o$3b3o$3b3o$3b3o!")


@claim(r"the same after a quarter turn")
def _(pattern):
    assert pattern.transform("rotate_cw").normalized() == pattern


@claim(r"shuttles left and right")
def _(pattern):
    changes = [(phase ^ phase.advance()).box for phase in phases(pattern)]
    assert min(box.right for box in changes) <= max(box.x for box in changes) + 2
    assert all(min(box.bottom for box in changes) > box.y + 2 for box in changes)


@claim(r"^Spaceship of period (\d+) heading (\w+) at (\d*)c/(\d+)")
def _(pattern, period, heading, *speed):
    distance = period * (Fraction(*speed) if len(speed) == 2 else Fraction(1, *speed))
    assert recurrence(pattern) == (period, tuple(distance * step for step in vector(heading)))


@claim(r"^Spaceship of period (\d+) heading NNW by knight's moves: (\d) cell left and (\d) up")
def _(pattern, period, left, up):
    assert recurrence(pattern) == (period, (-left, -up))


@claim(r"dies out at generation (\d+)")
def _(pattern, generation):
    assert pattern.advance(generation - 1)
    assert not pattern.advance(generation)


@claim(r"settles at generation (\d+)(?: with (\d+) cells)?(?:; (\d+) gliders escape)?")
def _(pattern, generation, *counts):
    settled, gliders = as_if_settled(pattern, generation)
    assert pattern.advance(generation) == settled
    assert pattern.advance(generation - 1) != as_if_settled(pattern, generation - 1)[0]
    assert counts == (settled.population, gliders)[: len(counts)]


@claim(r"made of (\d+) (\w+)s")
def _(pattern, count, name):
    assert tally(pattern, name)[0, 0] == count == pattern.population / load(name).population


@claim(r"reflects a glider heading SE from \((-?\d+), (-?\d+)\) to the (\w+) and recovers")
def _(pattern, x, y, heading):
    output = (pattern | load("glider").shift(x, y)).advance(1200) ^ pattern
    assert (output.population, recurrence(output)) == (5, (4, vector(heading)))


@claim(
    r"(?:turns a (glider) heading SE from|takes a (Herschel) at) \((-?\d+), (-?\d+)\) "
    r"(?:into a Herschel at|to) \((\d+), (\d+)\) in (\d+) generations(?:, (turning|flipping))?"
)
def _(pattern, signal, x, y, out_x, out_y, generations, change=None):
    turn = {"turning": "rotate_cw", "flipping": "flip_y", None: "identity"}[change]
    output = load("herschel").transform(turn).normalized().shift(out_x, out_y)
    later = (pattern | load(signal).shift(x, y)).advance(generations)
    assert (out_x, out_y) in later.find(output)
    assert not pattern - (later - output).advance(100)


@claim(r"generation (\d+) as (\d+) blinkers")
def _(pattern, generation, count):
    settled = pattern.advance(generation)
    assert (tally(settled, "blinker")[0, 0], settled.population) == (count, 3 * count)


@claim(r"destroys a glider heading SE from \((-\d+), (-\d+)\) and recovers")
def _(pattern, x, y):
    assert (pattern | load("glider").shift(x, y)).advance(100) == pattern


@claim(r"^Gun of period (\d+) (?:with two barrels )?that fires (.*) each period")
def _(pattern, period, output):
    volleys = re.findall(r"(\d+) (glider|middleweight spaceship) (\w+)", output)
    ship = "glider" if volleys[0][1] == "glider" else "mwss"
    assert gained(pattern, ship, period) == {vector(way): int(n) for n, _, way in volleys}
    late = pattern.advance(LATE * period)
    gun = late.crop(pattern.box)
    repeats = [age for age in range(1, period + 1) if late.advance(age).crop(pattern.box) == gun]
    assert repeats == [period]


@claim(r"(?:^Puffer|a puffer|^Rake|^Breeder) heading (\w+) at c/(\d+)")
def _(pattern, heading, slowness):
    speeds = outward_speeds(pattern, LATE * 288, 2016 * 960)
    assert [speeds[side] for side in heading] == [Fraction(1, slowness)] * len(heading)


@claim(r"heads (\w+) at c/(\d+) until its exhaust wrecks it")
def _(pattern, heading, slowness):
    dx, dy = (step * 480 // slowness for step in vector(heading))
    engines = [pattern.advance(age) for age in range(4)]
    assert any(
        engine.advance(480).find(engine).box[:2] == engine.shift(dx, dy).box[:2]
        for engine in engines
        if engine.advance(480).find(engine)
    )


@claim(r"leaves (\d+) (blinker|block)s? every (\d+) generations")
def _(pattern, count, name, period):
    assert gained(pattern, name, period) == {(0, 0): count}


@claim(r"fires (\d+) glider (\w+) every (\d+) generations")
def _(pattern, count, heading, period):
    assert gained(pattern, "glider", period) == {vector(heading): count}


@claim(r"gaining (\d+) cells every (\d+) generations")
def _(pattern, cells, period):
    late = pattern.advance(LATE * period)
    assert late.advance(period).population - late.population == cells


@claim(r"leaves guns firing gliders (\w+)")
def _(pattern, heading):
    early, late = (tally(pattern.advance(age), "glider")[vector(heading)] for age in (LATE, 10**5))
    assert 90 < late / early < 110


@claim(r"spreads stripes at c/(\d+) in four directions")
def _(pattern, slowness):
    assert set(outward_speeds(pattern, LATE, LATE).values()) == {Fraction(1, slowness)}
    middle = pattern.advance(LATE).to_array((0, 0, 100, 100))
    assert any((lines == lines[0]).all() and lines.mean() == 0.5 for lines in (middle, middle.T))


@claim(r"population grows as t\^2/(\d+)")
def _(pattern, divisor):
    assert round(Fraction(10**24, pattern.advance(10**12).population), 6) == divisor


@claim(r"to the W for each prime, at (\d+) generations to a number")
def _(pattern, spacing):
    ships = list(hashlife.ships_through(pattern, (-20, 0, 1, 300), 35 * spacing, name="lwss"))
    numbers = [2 + Fraction(ship.timing - ships[0].timing, spacing) for ship in ships]
    assert numbers[:10] == [2, 3, 5, 7, 11, 13, 17, 19, 23, 29]


@pytest.mark.parametrize("name", hashlife.catalogue())
def test_the_description_is_true(name):
    pattern = load(name)
    assert pattern.name == name
    description = pattern.comments[-1]
    unchecked = list(description)
    for wording, check in CLAIMS.items():
        for match in re.finditer(wording, description):
            words = [word for word in match.groups() if word]
            check(pattern, *(int(word) if re.fullmatch(r"-?\d+", word) else word for word in words))
            unchecked[match.start() : match.end()] = " " * len(match[0])
    assert unchecked != list(description)
    assert not re.search(r"\d", "".join(unchecked))


@pytest.mark.parametrize("name", ["Gosper gun", "GOSPER_GUN", " gospergun", "gosper\u2013gun"])
def test_names_match_whatever_their_case_spaces_or_hyphens(name):
    assert load(name).name == "gosper-gun"


def test_every_name_opens_under_another_spelling():
    names = hashlife.catalogue()
    assert len(names) >= 40
    assert [load(name.upper().replace("-", " ")).name for name in names] == names
    assert load("Kok's galaxy").name == "koks-galaxy"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("glidr", "glider"),
        ("gosper glider gun", "gosper-gun"),
        ("dir/acorn.rle", "acorn"),
        ("papercilp", "paperclip"),
    ],
)
def test_a_missing_name_offers_the_nearest(typed, offered):
    with pytest.raises(FileNotFoundError, match=f"catalogue: {offered}") as error:
        load(typed)
    assert error.value.filename == typed


@pytest.mark.parametrize("code", NAMES, ids=NAMES.get)
def test_every_name_that_a_census_prints_opens_that_object(code):
    assert hashlife.dumps(load(NAMES[code]), "apgcode") == code


def test_an_object_opens_by_any_of_its_names():
    assert (load("Bi-Loaf").name, load("Bi-Loaf").population) == ("half-bakery", 14)
    assert str(load("long boat", rule="B36/S23").rule) == "B36/S23"


def test_a_file_wins_over_a_name_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glider").write_text("o!")
    (tmp_path / "block").mkdir()
    assert load("glider") == Pattern([(0, 0)])
    assert load("block").population == 4


def test_the_command_lists_the_catalogue(command):
    listed = json.loads(command("patterns", "--json").stdout)
    assert [entry["name"] for entry in listed] == hashlife.catalogue()
    description = "Gun of period 30 that fires 1 glider SE each period."
    assert {"name": "gosper-gun", "population": 36, "description": description} in listed
    assert re.search(f"\ngosper-gun +36  {description}\n", command("patterns").stdout)
