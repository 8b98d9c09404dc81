"""What is particular to Windows. `.ci/windows` runs these under Wine. Linux leaves them out."""

import ctypes
import json
import os
import re
import shutil
import subprocess
import sys
import threading

import pytest

import hashlife
from hashlife import Rule, load, save
from pictures import wait_for
from systems import OWN_CONSOLE, press_ctrl_c

HASHLIFE = [sys.executable, "-m", "hashlife"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
GLIDER = load("glider")
FADE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
WM_CLOSE, WM_KEYDOWN = 0x10, 0x100


@pytest.fixture
def start():
    """Starts the command on a console of its own, and kills it if the test leaves it running."""
    started = []

    def start(*arguments, program=HASHLIFE):
        started.append(subprocess.Popen([*program, *map(str, arguments)], **PIPES, **OWN_CONSOLE))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_the_installed_program_takes_paths_with_drives_spaces_and_any_letters(tmp_path):
    folder = tmp_path / "My Patterns (жизнь)"
    folder.mkdir()
    (folder / "Fade.rule").write_text(FADE)
    (folder / "one dot.rle").write_text("x = 1, y = 1\no!")
    arguments = [folder / "one dot.rle", "--rule", f"{folder / 'Fade.rule'}:T8,8", "-g", "1"]
    subprocess.run([shutil.which("hashlife"), "run", *arguments, "-o", folder / "o.mc"], check=True)
    faded = load(folder / "o.mc")
    assert (str(faded.rule), faded.to_array().tolist()) == ("Fade:T8,8", [[2]])


def test_an_argument_is_not_taken_for_a_wildcard_or_a_variable(command, tmp_path):
    (tmp_path / "2010").touch()
    finished = command("run", "glider", "-g", "2**10", "-o", "a$$b.rle", cwd=tmp_path)
    assert finished.stderr == ""
    assert load(tmp_path / "a$$b.rle").generation == 1024


@pytest.mark.parametrize(("setting", "encoding"), [("", "utf-8"), ("cp1251", "cp1251")])
def test_redirected_output_is_utf_8_unless_python_is_told(command, tmp_path, setting, encoding):
    save(GLIDER.replace(name="планер"), tmp_path / "a.rle")
    options = {"encoding": encoding, "env": os.environ | {"PYTHONIOENCODING": setting}}
    assert "планер" in command("run", tmp_path / "a.rle", **options).stdout
    assert "нет.rle" in command("run", "нет.rle", **options).stderr


def test_a_save_waits_for_a_brief_reader_and_names_a_lasting_one(tmp_path):
    path = tmp_path / "a.rle"
    save(GLIDER, path)
    with path.open() as reader:
        with pytest.raises(PermissionError, match="it is open in a program") as raised:
            save(load("acorn"), path)
        assert raised.value.filename == str(path)
        assert (load(path), list(tmp_path.iterdir())) == (GLIDER, [path])
        threading.Timer(0.3, reader.close).start()
        save(load("acorn"), path)
    assert load(path) == load("acorn")


@pytest.mark.parametrize(
    ("variable", "folder"), [("APPDATA", "Golly"), ("PROGRAMFILES", "golly-5.0-win-64bit")]
)
def test_rules_are_found_in_gollys_folders(tmp_path, monkeypatch, variable, folder):
    (tmp_path / folder / "Rules").mkdir(parents=True)
    (tmp_path / folder / "Rules/Fade.rule").write_text(FADE)
    monkeypatch.setenv(variable, str(tmp_path))
    assert Rule("Fade").states == 3


def test_a_survey_may_ask_for_more_workers_than_a_pool_can_have(command):
    finished = command("survey", "--soups", 2, "--size", 4, "--workers", 62)
    assert (finished.stdout, finished.stderr) == (f"{hashlife.survey(2, size=4)}\n", "")


def test_ctrl_c_reaches_a_surveys_workers_too_and_only_the_command_speaks(start):
    # The command says when its first soups are in, so that the test need not guess.
    script = (
        "import os, hashlife.cli, hashlife.cli.survey as command\n"
        "news = iter(['going\\n'])\n"
        "say = lambda done: done and os.write(2, next(news, '').encode())\n"
        "command.show_progress = lambda: say\n"
        "hashlife.cli.main()"
    )
    arguments = "survey", "--soups", "1e9", "--workers", 2, "--json"
    process = start(*arguments, program=[sys.executable, "-c", script])
    assert process.stderr.readline().strip() == b"going"
    press_ctrl_c(process)
    output, errors = process.communicate(timeout=120)
    assert (process.returncode, errors.strip()) == (130, b"hashlife: interrupted")
    assert json.loads(output)["soups"] >= 1


def windows_of(process, wanted):
    """The windows that the process shows, with a title that matches."""
    user32, found = ctypes.windll.user32, []

    @ctypes.WINFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p)
    def look(handle, _):
        window, owner = ctypes.c_void_p(handle), ctypes.c_uint32()
        title = ctypes.create_unicode_buffer(500)
        user32.GetWindowThreadProcessId(window, ctypes.byref(owner))
        user32.GetWindowTextW(window, title, len(title))
        is_ours = owner.value == process.pid and user32.IsWindowVisible(window)
        if is_ours and re.search(wanted, title.value):
            found.append(window)
        return True

    assert process.poll() is None, process.stderr.read()
    user32.EnumWindows(look, None)
    return found


def wait_for_window(process, wanted):
    return wait_for(lambda: windows_of(process, wanted), bool, 120)[0]


def test_the_desktop_window_takes_a_typed_generation_and_closes(start):
    process = start("view", "gosper-gun")
    window = wait_for_window(process, "generation 0, population 36")

    def press(keys):
        for key in keys:  # these keys' codes are those of their letters
            ctypes.windll.user32.PostMessageW(window, WM_KEYDOWN, key, 1)

    def try_a_step():
        press(b"N")
        return windows_of(process, "generation [1-9]")

    # Tk drops keys until it has taken the focus, a moment after its window appears.
    wait_for(try_a_step, bool)
    press(b"G1E9\r")
    wait_for_window(process, "generation 1,000,000,000, population 166,666,713")
    ctypes.windll.user32.PostMessageW(window, WM_CLOSE, 0, 0)
    assert (process.communicate(timeout=120)[1], process.returncode) == (b"", 0)


def test_ctrl_c_closes_the_desktop_window(start):
    process = start("view", "glider")
    wait_for_window(process, "generation 0, population 5")
    press_ctrl_c(process)
    errors = process.communicate(timeout=120)[1]
    assert (process.returncode, errors.strip()) == (130, b"hashlife: interrupted")
