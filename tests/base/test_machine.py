"""What the process may use, read from made-up control groups and a made-up Windows."""

import ctypes
import struct
import sys
from types import SimpleNamespace

import pytest

from hashlife.base import machine

MB = 1 << 20


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    """Puts the process in the group /job/step, with some files."""
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "own")
    (tmp_path / "job/step").mkdir(parents=True)

    def write(files):
        for name, text in {"own": "0::/job/step", **files}.items():
            (tmp_path / name).write_text(f"{text}\n")

    return write


@pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")
@pytest.mark.parametrize(
    "files",
    [
        {"job/step/memory.high": 64 * MB, "job/step/memory.max": "max"},
        {"job/memory.high": 64 * MB, "job/step/memory.high": 90 * MB, "memory.max": 80 * MB},
        {"job/step/memory.high": "max", "job/step/memory.max": 64 * MB},
    ],
)
def test_the_lowest_memory_limit_of_any_group_applies(cgroups, files):
    cgroups(files)
    assert machine.usable_memory() == 64 * MB


@pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")
@pytest.mark.parametrize(("quota", "cores"), [(1000, 1), (250_000, 3), (10**7, 16), ("max", 16)])
def test_a_cpu_quota_is_rounded_up_to_whole_cores(cgroups, monkeypatch, quota, cores):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(16)))
    cgroups({"job/cpu.max": f"{quota} 100000"})
    assert machine.usable_cores() == cores


def test_windows_is_asked_as_its_documentation_says(monkeypatch):
    def global_memory_status(pointer):
        # MEMORYSTATUSEX: its own length, a percentage, and seven amounts, physical memory first.
        layout = struct.Struct("=2I7Q")
        if ctypes.string_at(pointer, 4) != struct.pack("=I", layout.size):
            return 0
        ctypes.memmove(pointer, layout.pack(layout.size, 50, 24 << 30, *range(6)), layout.size)
        return 1

    kernel32 = SimpleNamespace(GlobalMemoryStatusEx=global_memory_status)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    monkeypatch.setattr(machine, "sys", SimpleNamespace(platform="win32"))
    assert machine.usable_memory() == 24 << 30
