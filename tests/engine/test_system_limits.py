"""What a system can do to a busy process: refuse memory, lock pages, fork it, or end it.

Each test runs a script in a fresh process. tests/faults tries every single refusal.
"""

import json
import os
import subprocess
import sys
import textwrap

import pytest

import hashlife

pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits, /proc and fork"),
]

PRELUDE = """
import os, resource, signal, sys, threading, time, warnings
import hashlife
from hashlife import Pattern  # loads the engine before a test limits the memory

warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)

def status(field):
    with open("/proc/self/status") as file:
        return int(file.read().split(field + ":")[1].split()[0]) * 1024

def in_child(check):
    if (child := os.fork()) == 0:
        signal.alarm(100)
        os._exit(0 if check() else 1)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

def keep_busy(jobs):
    '''Repeats each job in a daemon thread, and returns once all have been round.'''
    started = threading.Barrier(len(jobs) + 1)

    def repeat(job):
        job()
        started.wait()
        while True:
            job()

    for job in jobs:
        threading.Thread(target=repeat, args=[job], daemon=True).start()
    started.wait()
"""


def output_of(script):
    finished = subprocess.run(
        [sys.executable, "-c", PRELUDE + textwrap.dedent(script)],
        capture_output=True,
        text=True,
        timeout=250,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert (finished.returncode, finished.stderr) == (0, "")
    return finished.stdout


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(("limit", "field"), [("RLIMIT_DATA", "VmData"), ("RLIMIT_AS", "VmSize")])
def test_answers_are_right_wherever_the_system_stops_giving_memory(limit, field, threads):
    expected = hashlife.soup(200, 200, seed=5).advance(1500).population
    script = f"""
        hashlife.configure(memory="1GB", threads={threads})
        breeder, start = hashlife.load("breeder"), hashlife.soup(200, 200, seed=5)
        usual = resource.getrlimit(resource.{limit})

        def survives(headroom):
            resource.setrlimit(resource.{limit}, (status("{field}") + headroom, usual[1]))
            refusals = 0
            for pattern, generations in (start, 1500), (breeder, 2**80):
                try:
                    pattern.advance(generations)
                except MemoryError:
                    refusals += 1
            resource.setrlimit(resource.{limit}, usual)
            print(refusals, end=" ", flush=True)
            populations = start.advance(1500).population, breeder.advance(2).population
            return populations == ({expected}, 4072)

        for kilobytes in 0, 100, 300, 700, 1300, 2000:
            print(in_child(lambda: survives(kilobytes << 10)), flush=True)
    """
    trials = [line.split() for line in output_of(script).splitlines()]
    assert [trial[1:] for trial in trials] == [["0"]] * 6
    assert trials[0][0] != "0", "nothing was refused"


@pytest.mark.parametrize("threads", [1, 2])
def test_a_jump_that_could_only_repeat_its_work_in_what_the_system_gives_is_refused(threads):
    script = f"""
        hashlife.configure(memory="1GB", threads={threads})
        breeder, usual = hashlife.load("breeder"), resource.getrlimit(resource.RLIMIT_DATA)
        spare = [bytearray(60000) for _ in range(60)][-1]  # so that only the store runs short
        resource.setrlimit(resource.RLIMIT_DATA, (status("VmData") + (1 << 20), usual[1]))
        try:
            breeder.advance(10**200)
        except hashlife.MemoryBudgetError as error:
            resource.setrlimit(resource.RLIMIT_DATA, usual)
            print("refused" in str(error), breeder.advance(10**9).population)
    """
    assert output_of(script).split() == ["True", "1302084180212404"]


def test_more_patterns_than_the_system_has_memory_for_are_refused():
    """These share their cells, so what runs out is the bookkeeping of each one."""
    script = """
        from hashlife import _core
        usual = resource.getrlimit(resource.RLIMIT_DATA)

        def survives(headroom):
            held = [None] * 10**6
            resource.setrlimit(resource.RLIMIT_DATA, (status("VmData") + headroom, usual[1]))
            try:
                for place in range(len(held)):
                    held[place] = _core.empty(6)
            except MemoryError:
                resource.setrlimit(resource.RLIMIT_DATA, usual)
                return hashlife.load("acorn").advance(5206).population == 633

        print(*(in_child(lambda: survives(megabytes << 20)) for megabytes in (1, 2, 3, 5)))
    """
    assert output_of(script).split() == ["0"] * 4


def test_answers_are_right_when_locked_pages_cannot_be_given_back():
    script = """
        import ctypes
        hashlife.configure(memory="2MB", threads=2)
        pattern = hashlife.soup(400, 400, seed=2)
        present, future, when_touched = 1, 2, 4
        if ctypes.CDLL(None).mlockall(present | future | when_touched) == 0:
            for _ in range(4):
                pattern = pattern.advance(500)
                print(pattern.population)
            assert hashlife.stats().collections > 2
    """
    populations = output_of(script).split()
    if not populations:
        pytest.skip("this user may not lock so much memory")
    start = hashlife.soup(400, 400, seed=2)
    assert populations == [str(start.advance(500 * n).population) for n in (1, 2, 3, 4)]


BUSY = """
        gun, start = hashlife.load("gosper-gun"), hashlife.soup(200, 200, seed=1)
        text = hashlife.dumps(start)
        keep_busy([
            lambda: gun.advance(100),
            lambda: gun.advance(2**100).population,  # so deep that it has a thread of its own
            lambda: hashlife.soup(300, 300).advance(700, progress=lambda done: time.sleep(0)),
            lambda: hashlife.dumps(hashlife.loads(text), "macrocell"),
            lambda: [hashlife.configure(memory=memory) for memory in ("5MB", "4MB")],  # collects
        ])
"""


@pytest.mark.parametrize("threads", [1, 3])
def test_a_child_forked_from_busy_threads_can_jump_and_collect(threads):
    script = f"""
        hashlife.configure(memory="4MB", threads={threads})
        {BUSY}
        def check():
            before = gun.advance(10**9).population
            hashlife.configure(memory="3MB")
            return before == gun.advance(10**9).population == 166666713

        print(*(in_child(check) for _ in range(10)))
    """
    assert output_of(script).split() == ["0"] * 10


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("ending", ["pass", "time.sleep(0.03); sys.exit()"])
def test_python_exits_cleanly_while_daemon_threads_are_busy(ending, threads):
    script = f"""
        hashlife.configure(memory="4MB", threads={threads})
        {BUSY}
        print("done")
        {ending}
    """
    assert output_of(script) == "done\n"


@pytest.mark.parametrize("threads", [1, 8, 32])
def test_the_budget_covers_the_deepest_jump_with_any_number_of_threads(threads):
    script = f"""
        import json
        hashlife.configure(memory="100MB", threads={threads})
        gun, before = hashlife.load("gosper-gun"), status("VmRSS")
        population = gun.advance(2**9999).population
        print(json.dumps([hex(population), status("VmHWM") - before]))
    """
    population, growth = json.loads(output_of(script))
    # The gun gains a glider of five cells every 30 generations.
    periods, phase = divmod(2**9999 - 300, 30)
    early = hashlife.load("gosper-gun").advance(300 + phase)
    assert int(population, 16) == early.population + 5 * periods
    assert growth <= 100 << 20
