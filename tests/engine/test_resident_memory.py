"""Memory that the store stops using goes back to the system."""

import subprocess
import sys

import pytest

import hashlife

SCRIPT = """
import ctypes, sys
import hashlife

def resident():
    if sys.platform == "linux":
        return int(open("/proc/self/status").read().split("VmRSS:")[1].split()[0]) << 10
    counters = (ctypes.c_size_t * 9)(72)  # PROCESS_MEMORY_COUNTERS, which starts with its size
    this_process = ctypes.c_void_p(-1)
    assert ctypes.windll.psapi.GetProcessMemoryInfo(this_process, counters, 72)
    return counters[2]

hashlife.configure(memory="1GB", threads=2)
early = hashlife.soup(2000, 2000, seed=1)
hashlife.soup(50, 50, seed=1).advance(100)  # so that all is imported and set up
before = resident()
garbage = [early ^ early.shift(*divmod(number, 20)) for number in range(240)]
late = hashlife.soup(200, 200, seed=2)  # it lies above the garbage, so the arrays can't just shrink
filled = resident()
del garbage
hashlife.configure(memory="32MB")
population = late.advance(500).population
print((filled - before) >> 20, (resident() - before) >> 20, population)
"""


@pytest.mark.unsanitized
@pytest.mark.skipif(sys.platform not in ("linux", "win32"), reason="needs the resident size")
def test_a_lowered_budget_holds_though_a_pattern_lies_above_the_freed_memory():
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], timeout=240)
    filled, kept, population = map(int, output.split())
    assert filled > 100
    assert kept <= 32
    assert population == hashlife.soup(200, 200, seed=2).advance(500).population
