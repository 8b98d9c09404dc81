"""Makes the core's nth allocation or mapping fail, for each n in turn, as SQLite's tests do.

    python tests/faults/sweep.py JOB THREADS quick|full

It needs a core built with -DHASHLIFE_FAULTS=ON. A request fails once, or from then on. The call
must raise MemoryBudgetError or give the right answer, older patterns must be intact, and the same
call must then succeed. The quick sweep fails only the first request from each place in the code.

Each trial is a forked child, so that all start from the same store, and a crash names its n.
"""

import ctypes
import os
import pickle
import signal
import sys
import traceback
from collections import Counter
from functools import partial

import hashlife
import streams
from hashlife import _core

NEVER, FOR_EVER = (0, -1), 2**62
HANG_SECONDS = 120
BUDGET = "2MB"  # the least that has room for a second thread

faults = ctypes.CDLL(_core.__file__)


def refuse(first, last):
    faults.faults_refuse(ctypes.c_int64(first), ctypes.c_int64(last))


def jump():
    start = hashlife.soup(400, 400, seed=1)
    return lambda: [start.advance(1001)]


def deep_jump():
    """It runs on a thread of its own, and its population needs more than 64 bits."""
    gun = hashlife.load("gosper-gun")
    return lambda: [later := gun.advance(2**70), later.population, later.box]


def opposing_streams():
    axis, gaps = streams.AXES["diagonal"], range(15, 60)
    lanes = [streams.stream(axis, 40 * n, n % 2, 150, gaps, seed=n) for n in range(3)]
    start = hashlife.Pattern(set().union(*lanes)) | hashlife.load("r-pentomino").shift(300, 0)
    _core.set_stream_use(_core.StreamUse.ALWAYS)
    return lambda: [start.advance(4097)]


def jump_of_many_states():
    start = hashlife.soup(40, 40, seed=2, rule="B2/S345/C4")
    return lambda: [later := start.advance(50), dict(later.state_counts)]


def collection():
    held = [hashlife.soup(100, 100, seed=seed).advance(200) for seed in range(4)][::2]
    return lambda: [_core.collect(), *held]


def load():
    original = hashlife.soup(300, 300, seed=3)
    texts = [hashlife.dumps(original, format) for format in ("rle", "macrocell")]
    del original
    _core.collect()
    return lambda: [hashlife.loads(text) for text in texts]


def save():
    pattern = hashlife.soup(100, 100, seed=4)
    return lambda: [hashlife.dumps(pattern, format) for format in ("rle", "macrocell")]


def census():
    ash = hashlife.load("pi-heptomino").advance(200) | hashlife.load("glider").shift(90, 90)
    hashlife.census(hashlife.load("beacon"))  # so that the trials have nothing to import
    return lambda: [str(hashlife.census(ash))]


def envelope():
    start = hashlife.load("r-pentomino")
    return lambda: [start.envelope(100)]


# Each of these makes its inputs, and returns the call to try.
JOBS = {
    job.__name__: job
    for job in (
        jump,
        deep_jump,
        opposing_streams,
        jump_of_many_states,
        collection,
        load,
        save,
        census,
        envelope,
    )
}


def written(values):
    return [
        hashlife.dumps(value, "macrocell") if isinstance(value, hashlife.Pattern) else value
        for value in values
    ]


def in_child(function):
    """What the function returns in a forked copy of this process."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.alarm(HANG_SECONDS)
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(function(), pipe)
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read()
    if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
        raise ChildProcessError(f"it ended with status {status}")
    return pickle.loads(answer)


def rehearse(call):
    """With no fault: the answer, the place that each request came from, and the collections."""
    faults.faults_caller.restype = ctypes.c_void_p
    before = hashlife.stats().collections
    refuse(*NEVER)
    answer = call()
    callers = [faults.faults_caller(ctypes.c_int64(n)) for n in range(faults.faults_requests())]
    return written(answer), callers, hashlife.stats().collections - before


def trial(call, expected, older, first, last):
    refuse(first, last)
    try:
        answer = call()
    except hashlife.MemoryBudgetError:
        answer = None
    refusals = faults.faults_refusals()
    refuse(*NEVER)
    assert answer is None or written(answer) == expected, "the call gave a wrong answer"
    for text, pattern in older.items():
        assert written([pattern]) == [text], "an older pattern changed"
        assert hashlife.loads(text) == pattern, "an older pattern is no longer canonical"
    assert written(call()) == expected, "the next call gave a wrong answer"
    # Threads take turns differently each time, so a late request may never be made.
    return "not reached" if not refusals else "raised" if answer is None else "succeeded"


def sweep(job, threads, extent):
    hashlife.configure(memory=BUDGET, threads=threads)
    _core.set_core_count(threads)
    patterns = [hashlife.load("gosper-gun").advance(1000), hashlife.soup(70, 70, seed=9)]
    older = dict(zip(written(patterns), patterns, strict=True))
    hashlife.loads(next(iter(older)))
    call = JOBS[job]()
    expected, callers, collections = in_child(partial(rehearse, call))
    assert collections or job not in ("jump", "collection"), "the job must collect"

    numbers = range(len(callers)) if extent == "full" else sorted(map(callers.index, set(callers)))
    outcomes = Counter()
    for first in numbers:
        for last in first, FOR_EVER:
            try:
                outcomes[in_child(partial(trial, call, expected, older, first, last))] += 1
            except ChildProcessError as error:
                print(f"request {first} failed {'once' if last == first else 'for ever'}: {error}")
                outcomes["FAILED"] += 1
    print(f"{len(callers)} requests from {len(set(callers))} places; {collections} collections")
    print(dict(outcomes))
    assert outcomes["raised"], "no fault was injected"
    assert not outcomes["FAILED"]


if __name__ == "__main__":
    sweep(sys.argv[1], int(sys.argv[2]), sys.argv[3])
