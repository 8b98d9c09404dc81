"""Standard streams that are full, closed or cut short, and Ctrl-C at awkward moments."""

import os
import signal
import subprocess
import sys

import pytest

import hashlife
from hashlife.cli import commands
from systems import IS_WINDOWS, not_on_windows

UNBUFFERED = os.environ | {"PYTHONUNBUFFERED": "1"}
FULL = "hashlife: standard output: No space left on device\n"
needs_dev_full = not_on_windows("/dev/full")
needs_closed_streams = not_on_windows("shell that closes a standard stream")


def in_shell(line, **options):
    line = f'"{sys.executable}" -m hashlife {line}'
    return subprocess.run(line, shell=True, capture_output=True, text=True, timeout=120, **options)


@needs_closed_streams
@pytest.mark.parametrize(
    ("redirection", "status", "message"),
    [
        (">/dev/full", 1, FULL),
        (">&-", 1, "hashlife: standard output: it is closed\n"),
        (">/dev/full 2>/dev/full", 1, ""),
        ("<&- >&- 2>&-", 1, ""),
        ("<&- 2>&-", 0, ""),
    ],
)
def test_the_file_is_saved_whatever_becomes_of_the_report(tmp_path, redirection, status, message):
    finished = in_shell(f"run acorn -g 1e4 -o {tmp_path}/kept.mc {redirection}")
    assert (finished.returncode, finished.stderr) == (status, message)
    assert hashlife.load(tmp_path / "kept.mc") == hashlife.load("acorn").advance(10**4)


def test_every_command_that_saves_is_held_to_saving_first():
    parameters = [
        parameter
        for name in commands.list_commands(None)
        for parameter in commands.get_command(None, name).params
    ]
    assert {parameter.name for parameter in parameters if "-o" in parameter.opts} == {"output"}
    for name in commands.list_commands(None):  # it is the wrapper for --marks that holds the report
        names = {parameter.name for parameter in commands.get_command(None, name).params}
        assert "marks" in names or "output" not in names, name


@needs_dev_full
def test_the_report_is_printed_though_the_save_fails(tmp_path):
    (tmp_path / "full.rle").symlink_to("/dev/full")
    finished = in_shell(f"run acorn -g 1e4 -o {tmp_path}/full.rle")
    assert "population  633" in finished.stdout
    assert (finished.returncode, "No space left" in finished.stderr) == (1, True)


@needs_closed_streams
def test_a_command_that_prints_nothing_needs_no_standard_output(tmp_path):
    assert in_shell(f"population glider -g 1 -o {tmp_path}/counts.csv >&-").returncode == 0
    assert (tmp_path / "counts.csv").read_text() == "generation,population\n0,5\n1,5\n"


@needs_dev_full
@pytest.mark.parametrize("arguments", ["--help", "run glider -o -", "census glider --json"])
def test_a_full_disk_is_one_line(arguments):
    finished = in_shell(f"{arguments} >/dev/full", env=UNBUFFERED)
    assert (finished.returncode, finished.stderr) == (1, FULL)


@pytest.mark.parametrize("arguments", ["population acorn", "run acorn -g 6000 -o -"])
def test_output_that_is_cut_short_is_a_failure(tmp_path, arguments):
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    finished = in_shell(
        f"{arguments} >{tmp_path}/cut",
        env=UNBUFFERED | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (tmp_path / "cut").stat().st_size == 1000
    assert finished.returncode == 1
    assert finished.stderr == "hashlife: standard output: File too large\n"


@needs_closed_streams
def test_a_closed_standard_input_is_one_line():
    finished = in_shell("run - <&-")
    assert (finished.returncode, finished.stderr) == (1, "hashlife: standard input: it is closed\n")


def test_a_reader_that_stops_early_gets_no_complaint():
    head = f'"{sys.executable}" -c "import os; os.write(1, os.read(0, 6))"'
    finished = in_shell(f"run gosper-gun -g 1e6 -o - | {head}")
    assert (finished.stdout, finished.stderr) == ("#CXRLE", "")


def test_a_non_blocking_pipe_gets_everything():
    script = "import os, hashlife.cli; os.set_blocking(1, False); hashlife.cli.main()"
    with subprocess.Popen(
        [sys.executable, "-c", script, "run", "gosper-gun", "-g", "1e6", "-o", "-"],
        stdout=subprocess.PIPE,
    ) as process:
        piped = hashlife.load(process.stdout)
    assert piped == hashlife.load("gosper-gun").advance(10**6)


# Python runs this as it starts. It presses Ctrl-C when a certain module is first imported.
CTRL_C_AT_IMPORT = """
import signal, sys

class Finalizer:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def watch(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        {press}

sys.addaudithook(watch)
"""


def interrupted_at(folder, module, arguments, press="signal.raise_signal(signal.SIGINT)"):
    (folder / "sitecustomize.py").write_text(CTRL_C_AT_IMPORT.format(module=module, press=press))
    path = os.pathsep.join([str(folder), *sys.path])
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize("module", ["hashlife.base.limits", "click", "hashlife.formats"])
@pytest.mark.parametrize("as_script", [False, True])
def test_ctrl_c_during_start_up_is_one_line(tmp_path, module, as_script):
    (tmp_path / "hashlife").write_text("from hashlife.__main__ import main; main()")
    start = [tmp_path / "hashlife"] if as_script else ["-m", "hashlife"]
    finished = interrupted_at(tmp_path, module, [*start, "run", "glider"])
    assert (finished.returncode, finished.stderr.strip()) == (130, "hashlife: interrupted")


def test_ctrl_c_in_a_finalizer_is_not_lost(tmp_path):
    endless = ["-m", "hashlife", "run", "gosper-gun", "--rule", "B2/S", "-g", "1e6"]
    finished = interrupted_at(tmp_path, "hashlife.formats", endless, press="Finalizer()")
    assert (finished.returncode, finished.stderr.strip()) == (130, "hashlife: interrupted")


def test_another_program_still_gets_its_keyboard_interrupt(tmp_path):
    finished = interrupted_at(
        tmp_path, "hashlife.base.limits", ["-c", "from hashlife import Pattern"]
    )
    assert finished.returncode == (0xC000013A if IS_WINDOWS else -signal.SIGINT)  # died of Ctrl-C
    assert finished.stderr.endswith("KeyboardInterrupt\n")
