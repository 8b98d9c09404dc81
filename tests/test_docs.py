"""Every example in the README and the manual runs, and prints what the page says.

A `python` block is a doctest, and a `console` block holds `$ hashlife ...` commands with their
output. In both, `...` stands for any text. The blocks of a page run in order, in one namespace and
one empty folder. Other blocks, such as `sh`, are not run.
"""

import doctest
import os
import re
import shlex
import subprocess
import textwrap
from pathlib import Path

import matplotlib
import pytest
from matplotlib import pyplot

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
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
        for language, text, line in blocks(page):
            place = f"{page.name}:{line}"
            if language == "python":
                run_python(text, namespace, page, line)
            elif language == "console":
                run_console(text, command, place)
            else:
                prompt = re.search(r"^(>>>|\$) ", text, re.MULTILINE)
                assert not prompt, f"{place}: only python and console blocks may hold a prompt"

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
