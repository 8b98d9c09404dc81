"""Fixtures for what lies outside the repository, and the hypothesis profiles."""

import gc
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import hashlife
from systems import IS_WINDOWS, skip_on_windows

pytest_plugins = ["browser"]

# Under Wine the path needs its drive, since a test may change to a folder on another.
GOLLY_PATTERNS = Path("/usr/share/golly/Patterns").absolute()

# An ordinary core can't be made to fail. .ci/sanitize builds one that can, and asks for the sweep.
collect_ignore = [] if "HASHLIFE_SWEEP" in os.environ else ["faults/test_failed_allocations.py"]
collect_ignore += [] if IS_WINDOWS else ["test_windows.py"]

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.register_profile("fresh", derandomize=False, deadline=None, database=None)
settings.load_profile("repeatable")

# A background job starts with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def require(present, reason):
    """Skip the test when something is missing, except in CI, where nothing may be."""
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def bgolly():
    """The path of Golly's command-line program."""
    program = shutil.which("bgolly")
    require(program, "bgolly is not on the PATH: install Golly")
    return program


@pytest.fixture(scope="session")
def golly_patterns():
    """Golly's Patterns folder."""
    require(GOLLY_PATTERNS.is_dir(), f"{GOLLY_PATTERNS} is missing: install Golly")
    return GOLLY_PATTERNS


@pytest.fixture(scope="session")
def shared():
    """The folder of sample inputs and true answers beside the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    require(folder.is_dir(), f"{folder} is missing")
    return folder


@pytest.fixture(scope="session")
def mount_namespace():
    """The start of a command that may mount file systems, which no other process sees."""
    skip_on_windows("mount namespaces")
    start = ["unshare", "--map-root-user", "--mount"]
    works = shutil.which("unshare") and subprocess.run([*start, "true"]).returncode == 0
    require(works, "this system gives no mount namespaces")
    return start


@pytest.fixture(scope="session")
def command():
    """Runs `hashlife` with some arguments, as a user would, and returns the finished process."""

    def run(*arguments, **options):
        options = {"capture_output": True, "text": True, "timeout": 120} | options
        if options["text"]:
            options.setdefault("encoding", "utf-8")  # which is not the default on Windows
        return subprocess.run([sys.executable, "-m", "hashlife", *map(str, arguments)], **options)

    return run


@pytest.fixture
def settings_restored():
    """For a test that calls `configure`."""
    gc.collect()  # patterns that an earlier test left in a cycle would count against a small budget
    before = hashlife.stats()
    yield
    hashlife.configure(memory=before.budget, threads=before.threads)
