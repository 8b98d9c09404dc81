"""`hashlife run --checkpoint`, stopped in every way and resumed."""

import json
import signal
import subprocess
import sys
import time

import pytest

import hashlife
from hashlife import FormatError
from hashlife.formats.checkpoint import advance_with_checkpoint, pattern_digest
from systems import IS_WINDOWS, OWN_CONSOLE, not_on_windows, press_ctrl_c

GUN = hashlife.load("gosper-gun")


@pytest.fixture
def chaos(tmp_path):
    """A pattern that never settles, so that a run lasts until it is stopped."""
    path = tmp_path / "chaos.rle"
    hashlife.save(hashlife.soup(64, 64, seed=1, rule="B34/S34"), path)
    return path


def stop_a_run(source, checkpoint, past, stop, delay=0.0):
    """Starts an endless run, and stops it once its checkpoint is past a generation."""
    arguments = ["run", source, "-g", "1e9", "--checkpoint", checkpoint]
    with subprocess.Popen(
        [sys.executable, "-m", "hashlife", *arguments], stderr=subprocess.PIPE, **OWN_CONSOLE
    ) as run:
        while not checkpoint.exists() or hashlife.load(checkpoint).generation <= past:
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.02)
        time.sleep(delay)
        stop(run)
        run.communicate()
    return run.returncode


def test_a_run_killed_at_any_moment_resumes_to_the_same_answer(command, chaos, tmp_path):
    checkpoint, reached = tmp_path / "state.mc", -1
    for delay in 0, 0.03, 0.11, 0.24, 0.26:
        status = stop_a_run(chaos, checkpoint, reached, subprocess.Popen.kill, delay)
        assert status == (1 if IS_WINDOWS else -signal.SIGKILL)
        reached = hashlife.load(checkpoint).generation
    end = tmp_path / "end.mc"
    command("run", chaos, "-g", reached + 77, "--checkpoint", checkpoint, "-o", end, check=True)
    start, resumed = hashlife.load(chaos), hashlife.load(end)
    assert resumed == start.advance(reached + 77)
    assert (resumed.generation, resumed.comments) == (reached + 77, start.comments)


@pytest.mark.parametrize(
    ("stop", "signal_number"),
    [
        (press_ctrl_c, signal.SIGINT),
        pytest.param(subprocess.Popen.terminate, signal.SIGTERM, marks=not_on_windows("SIGTERM")),
    ],
)
def test_a_signal_ends_the_run_with_a_sound_checkpoint(chaos, tmp_path, stop, signal_number):
    checkpoint = tmp_path / "state.mc"
    assert stop_a_run(chaos, checkpoint, 0, stop) == 128 + signal_number
    saved = hashlife.load(checkpoint)
    assert saved == hashlife.load(chaos).advance(saved.generation)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["chaos.rle", "state.mc"]


def test_an_interruption_saves_the_last_slice(tmp_path, monkeypatch):
    def interrupt(done):
        if done > 0.1:
            raise KeyboardInterrupt

    monkeypatch.setattr("hashlife.base.progress._REPORT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        advance_with_checkpoint(GUN, 1000, tmp_path / "state.mc", progress=interrupt)
    assert 0 < hashlife.load(tmp_path / "state.mc").generation < 1000


def test_an_easy_jump_stays_easy(command, tmp_path):
    for _ in "fresh", "resumed":
        output = command(
            "run", "gosper-gun", "-g", "10^100", "--checkpoint", tmp_path / "s", "--json"
        )
        assert json.loads(output.stdout)["population"] == (10**100 - 10) // 6 + 48


@pytest.mark.parametrize(
    ("start", "generations", "words"),
    [
        (hashlife.load("glider"), 200, "another pattern"),
        (GUN.shift(1, 0), 200, "another pattern"),
        (GUN.replace(generation=1), 200, "another pattern"),
        (GUN.replace(rule="B36/S23"), 200, "rule B3/S23"),
        (GUN, 99, "past 99"),
    ],
)
def test_the_checkpoint_of_another_run_is_refused_and_kept(tmp_path, start, generations, words):
    checkpoint = tmp_path / "state.mc"
    advance_with_checkpoint(GUN, 100, checkpoint)
    before = checkpoint.read_bytes()
    with pytest.raises(FormatError, match=words):
        advance_with_checkpoint(start, generations, checkpoint)
    assert checkpoint.read_bytes() == before


def test_an_edited_checkpoint_and_a_plain_file_are_refused(tmp_path):
    checkpoint = tmp_path / "state.mc"
    advance_with_checkpoint(GUN, 100, checkpoint)
    for other, words in (
        (hashlife.load(checkpoint).shift(0, 1), "changed"),
        (GUN, "not a checkpoint"),
    ):
        hashlife.save(other, checkpoint)
        with pytest.raises(FormatError, match=words):
            advance_with_checkpoint(GUN, 200, checkpoint)


def test_a_checkpoint_from_the_first_release_resumes(tmp_path):
    checkpoint = tmp_path / "state.mc"
    checkpoint.write_text(
        "[M2] (hashlife)\n"
        "#R B3/S23\n"
        "#G 4\n"
        "#N glider\n"
        "#C hashlife checkpoint a98f2e2e72431789f0e7ba27 a693c15e23e35c6b899c61d7\n"
        "..*$...*$.***$\n"
        "4 1 0 0 0\n"
        "5 2 0 0 0\n"
        "6 0 0 0 3\n"
    )
    glider = hashlife.load("glider")
    assert advance_with_checkpoint(glider, 8, checkpoint) == glider.shift(2, 2)


def test_the_digest_that_saved_checkpoints_rely_on_never_changes():
    """It follows the order of a macrocell file's lines, which one glider is too small to show."""
    assert pattern_digest(hashlife.soup(100, 100, seed=1)) == "92ef1894e5a6d220074e2df4"


@pytest.mark.parametrize(
    "rule",
    ["B0/S2", "B3/S23:K20*,16", "345/2/4", "23/3/200", "LifeHistory", "R2,C0,M1,S5..9,B6..8,NM"],
)
def test_a_run_resumes_under_every_family(tmp_path, rule):
    start, path = hashlife.soup(8, 8, seed=3).replace(rule=rule), tmp_path / "state.mc"
    assert advance_with_checkpoint(start, 7, path) == start.advance(7)
    assert advance_with_checkpoint(start, 20, path) == start.advance(20)
    with pytest.raises(FormatError, match="past 7"):
        advance_with_checkpoint(start, 7, path)


def test_the_digest_tells_states_apart():
    def wire(*states):
        cells = {(x, 0): state for x, state in enumerate(states)}
        return hashlife.Pattern(cells, rule="WireWorld")

    assert len({pattern_digest(wire(a, b)) for a in range(4) for b in range(4)}) == 16


def test_a_run_does_not_resume_under_an_edited_rule_file(tmp_path, monkeypatch):
    def start_under(transition):
        table = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
        (tmp_path / "Mine.rule").write_text(table + transition)
        return hashlife.Pattern([(0, 0)], rule="Mine")

    monkeypatch.setenv("HASHLIFE_RULES", str(tmp_path))
    path = tmp_path / "state.mc"
    advance_with_checkpoint(start_under("010001"), 2, path)
    assert advance_with_checkpoint(start_under("010001"), 5, path).population == 6
    with pytest.raises(FormatError, match="another version of the rule file"):
        advance_with_checkpoint(start_under("010002"), 9, path)
