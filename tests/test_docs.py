"""Every example in the README and the manual runs, and prints what the page says.

A `python` block is a doctest, and a `console` block holds `$ hashlife ...` commands with their
output. In both, `...` stands for any text. The blocks of a page run in order, in one namespace and
one empty folder. Other blocks, such as `sh`, are not run.

The reference pages are also checked against the code: its names, options, JSON keys and limits.
"""

import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import textwrap
from pathlib import Path

import click
import matplotlib
import pytest
from matplotlib import pyplot

import hashlife
from conftest import GOLLY_PATTERNS, require
from hashlife.base import limits
from hashlife.base.integers import parse_integer
from hashlife.cli import commands

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Other people's patterns, which an example may open but the repository doesn't hold.
SAMPLES = [
    *(ROOT.parent / f"shared/large/otca_{state}.mc.gz" for state in (0, 1)),
    GOLLY_PATTERNS / "Life/Signal-Circuitry/Turing-Machine-3-state.rle",
]
FENCED = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    """The language, text and line number of each fenced block."""
    text = page.read_text(encoding="utf-8")
    for match in FENCED.finditer(text):
        yield match[1], textwrap.dedent(match[2]), text.count("\n", 0, match.start()) + 1


def run_python(text, namespace, page, line):
    assert text.startswith(">>> "), f"{page.name}:{line}: a python block must start with >>>"
    test = doctest.DocTestParser().get_doctest(text, namespace, page.name, str(page), line)
    runner, report = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS), []
    outcome = runner.run(test, out=report.append, clear_globs=False)
    assert not outcome.failed, "".join(report)
    namespace.update(test.globs)


def run_console(text, command, place):
    before, *examples = re.split(r"^\$ ", text, flags=re.MULTILINE)
    assert examples, f"{place}: a console block must hold a command"
    assert not before, f"{place}: a console block must start with $"
    for example in examples:
        typed, _, expected = example.partition("\n")
        program, *arguments = shlex.split(typed, comments=True)
        assert program == "hashlife", f"{place}: put {program} in an sh block"
        done = command(
            *arguments,
            capture_output=False,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        shown = f"{place}: `{typed}` ended with {done.returncode}, and printed\n{done.stdout}"
        assert doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS), shown
        assert bool(done.returncode) == expected.startswith("hashlife: "), shown


@pytest.fixture
def run_page(command, tmp_path, monkeypatch, settings_restored):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.setenv("MPLBACKEND", "Agg")
    matplotlib.use("Agg")
    namespace = {}

    def run(page):
        missing = []
        for language, text, line in blocks(page):
            place, samples = f"{page.name}:{line}", [file for file in SAMPLES if file.name in text]
            if not all(file.is_file() for file in samples):
                missing += map(str, samples)
                continue
            for file in samples:
                shutil.copyfile(file, file.name)
            if language == "python":
                run_python(text, namespace, page, line)
            elif language == "console":
                run_console(text, command, place)
            else:
                prompt = re.search(r"^(>>>|\$) ", text, re.MULTILINE)
                assert not prompt, f"{place}: only python and console blocks may hold a prompt"
        require(not missing, f"the other examples passed, but these files are missing: {missing}")

    yield run
    namespace.clear()
    pyplot.close("all")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_print_what_the_page_says(page, run_page):
    run_page(page)


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("python\nprint(1)", "must start with >>>"),
        ("python\n>>> 1 + 1\n3", "Expected"),
        ("pycon\n>>> 1 + 1\n2", "may hold a prompt"),
        ("console\nhashlife patterns", "must hold a command"),
        ("console\n$ hashlife --version\nhashlife, version 0", "ended with 0"),
        ("console\n$ hashlife run no-such-pattern\n...", "ended with 1"),
    ],
)
def test_an_example_that_is_wrong_or_would_not_be_run_fails(block, complaint, run_page, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"```{block}\n```\n")
    with pytest.raises(AssertionError, match=complaint):
        run_page(page)


def manual(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def table_rows(text):
    """The cells of each row of the tables in a text, without their headings."""
    return [row.split(" | ") for row in re.findall(r"(?m)^\| (.*) \|$(?!\n\|---)", text)]


def test_the_table_of_limits_has_the_figures_in_the_code():
    rows = table_rows(manual("limits.md"))
    stated = {
        what: [parse_integer(figure) for figure in re.findall(r"\d+(?:[,^]\d+)*", limit)]
        for what, limit, _ in rows
    }
    store = (ROOT / "hashlife/_native/store/store.cpp").read_text(encoding="utf-8")
    id_bits = int(re.search(r"kAllBlocks = \(size_t\(1\) << (\d+)\)", store)[1])
    assert stated == {
        "Coordinates, either way from 0, and generations": [limits.MAGNITUDE],
        "Nodes in the store": [2**id_bits],
        "The memory budget": [limits.MIN_MEMORY],
        "Threads": [limits.MAX_THREADS],
        "A soup": [limits.MAX_SOUP_CELLS, limits.MAX_SYMMETRIC_SOUP_CELLS],
        "An array from `to_array`": [limits.MAX_ARRAY_CELLS],
        "A file, read or written, decompressed": [limits.MAX_FILE_BYTES],
        "Prose that is searched for a pattern, before it or after it": [limits.MAX_PROSE_LINES],
        "A rule's text": [limits.MAX_RULE_LENGTH],
        "The states of a rule": [limits.MAX_STATES],
        "The range of Larger than Life": [limits.MAX_RANGE, limits.MAX_GAUSSIAN_RANGE],
        "A rule file": [limits.MAX_RULE_FILE_BYTES],
        "A `@TABLE`, with its bound variables and symmetries expanded": [limits.MAX_TRANSITIONS],
        "A grid, under a rule that turns empty space on": [limits.MAX_FILLED_GRID_CELLS],
        "An apgcode that is read": [limits.MAX_APGCODE_LENGTH],
        "An object written as an apgcode": [limits.MAX_APGCODE_POPULATION, limits.MAX_APGCODE_SIDE],
        "The period of that object": [limits.MAX_APGCODE_PERIOD],
        "A raster or an image": [limits.MAX_PIXELS],
        "The longer side of `--size`": [limits.MAX_PICTURE_SIDE],
        "The shorter side of `--size`, with axes": [limits.MIN_SIDE_WITH_AXES],
        "A `dot`": [limits.MAX_DOT],
        "A strip": [limits.MAX_PANELS],
        "An animation": [limits.MAX_FRAMES],
        "The longer side of an MP4": [limits.MAX_MP4_SIDE],
        "A GIF": [limits.MAX_GIF_FPS],
        "A page": [limits.MAX_PAGE_GENERATIONS, limits.MAX_PAGE_BYTES],
        "The nodes that a page computes": [limits.MAX_PAGE_COMPUTED_NODES],
        "Steps that the window can undo": [limits.MAX_UNDO_STEPS],
        "A selection that is copied as RLE": [
            limits.MAX_COPIED_RLE_CELLS,
            limits.MAX_COPIED_RLE_SIDE,
        ],
        "Points in `hashlife population`": [limits.MAX_POINTS],
        "Generations that `--extrema` counts one by one": [
            limits.MAX_EXTREMA_SPAN,
            limits.MAX_OBJECT_EXTREMA_SPAN,
        ],
        "Items that `--first` lists, and ships that `lanes` gathers": [limits.MAX_LISTED_OBJECTS],
        "`max_period`": [limits.MAX_OBJECT_PERIOD],
        "Cells of a census that could affect one another within `max_period`": [
            limits.MAX_TILE_CELLS
        ],
        "The period of an object, for `rewind` and `find(phases=True)`": [
            limits.MAX_REWOUND_PERIOD
        ],
        "Cells that `rewind` has to split into objects by their gaps": [limits.MAX_REWOUND_CELLS],
        "The period of an object, for `identify`": [limits.MAX_OBJECT_PERIOD],
        "A period that `fate` finds with no hint, unless it is a power of two": [
            limits.MAX_SOUGHT_PERIOD
        ],
        "The factors that are tried, to reduce a period to the least": [limits.MAX_PERIOD_FACTOR],
        "Ash that is separated into objects, for `fate`": [limits.MAX_ASH_CELLS],
        "Ash whose objects `fate` names": [
            limits.MAX_NAMED_CELLS,
            limits.MAX_NAMED_OBJECT,
        ],
        "Generations in which ships narrowly miss other objects": [limits.MAX_NEAR_MISS],
        "Meetings of distant parts that `fate` follows past its `limit`": [limits.MAX_MEETINGS],
        "Cells gained after such a meeting": [limits.MAX_GAIN_AFTER_MEETING],
        "Generations at which such a law is checked": [limits.MAX_CHECKED],
        "Different velocities among the parts of a growing pattern": [limits.MAX_VELOCITIES],
        "The periods of the parts, in a proved law": [
            limits.MAX_COUNTED,
            limits.MAX_LAW_PERIOD,
        ],
        "Generations counted back in search of a proved law's `since`": [limits.MAX_COUNTED_BACK],
        "The period of a growth law that is only checked": [
            limits.MAX_LAW_SAMPLES // (degree + 2) for degree in (1, 2)
        ],
        "A survey": [limits.MAX_SOUPS, limits.MAX_SURVEY_SIZE],
        "The population that a soup in a survey may reach": [limits.MAX_SOUP_POPULATION],
        "Unsettled soups that a survey names, and soups that grow": [limits.MAX_NAMED_SOUPS],
    }


def test_the_api_page_names_everything_public():
    names = [*hashlife.__all__, *(name for name in dir(hashlife.Pattern) if name[0] != "_")]
    assert [name for name in names if not re.search(rf"[`.]{name}\b", manual("api.md"))] == []


def test_the_commands_page_names_every_command_and_option_and_no_other():
    page, context = manual("commands.md"), click.Context(commands)
    options = {"--help", "--version"}
    for name in commands.list_commands(context):
        assert f"`{name}" in page
        for parameter in commands.get_command(context, name).params:
            options.update(parameter.opts, parameter.secondary_opts)
    named = set(re.findall(r"(?<!python)[` ](--?[a-z][a-z-]*)", page))
    assert named == {option for option in options if option.startswith("-")}


def key_sets(value):
    """The keys of each record in some JSON."""
    if isinstance(value, dict):
        yield frozenset(value)
        value = [item for key, item in value.items() if key != "fates"]  # whose keys are data
    if isinstance(value, list):
        for item in value:
            yield from key_sets(item)


def test_the_commands_page_lists_the_json_keys(capsys, settings_restored):
    calls = [
        "run block",
        "identify block",
        "population block",
        "census block",
        "objects block",
        "fate gosper-gun",
        "patterns",
        "when block -g 9 --empty 0,0,1,1",
        "through glider -g 9 --region 0,0,1,9",
    ]
    printed = set()
    for call in [*calls, "survey --soups 2 --workers 1"]:
        commands.main([*call.split(), "--json"], standalone_mode=False)
        printed.update(key_sets(json.loads(capsys.readouterr().out)))
    rows = table_rows(manual("commands.md").split("## JSON")[1].split("## ")[0])
    assert printed == {frozenset(keys.split("`")[1].split()) for _, keys in rows}
