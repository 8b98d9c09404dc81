"""The engine under strain: budgets, collection, threads, interruption, forks and small stacks."""

import os
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import hashlife
from hashlife import LimitError, MemoryBudgetError, _core, configure, load, soup, stats
from hashlife.base import machine
from hashlife.base.settings import use_kernel
from systems import not_on_windows

pytestmark = pytest.mark.usefixtures("settings_restored")


class Stop(Exception):
    pass


def python(script, **environment):
    """What a script prints in a fresh process, which must end cleanly."""
    finished = subprocess.run(
        [sys.executable, "-c", "import hashlife\n" + textwrap.dedent(script)],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | environment,
    )
    assert (finished.returncode, finished.stderr) == (0, "")
    return finished.stdout.split()


def afresh(job, **settings):
    _core.collect()
    configure(**settings)
    return job()


def work_of(job):
    before = stats().cache_misses
    return job(), stats().cache_misses - before


@pytest.mark.parametrize(("threads", "memory"), [(1, "2MB"), (2, "1GB"), (8, "3MB"), (24, "4MB")])
@pytest.mark.parametrize(
    "job",
    [
        lambda: soup(500, 500, seed=4).advance(3001),
        lambda: soup(250, 250, seed=4, rule="B3/S2-i34q").advance(700),
        lambda: load("breeder").advance(10**7 + 1),
    ],
    ids=["soup", "hensel", "breeder"],
)
def test_results_depend_on_neither_threads_nor_budget(job, threads, memory):
    expected = afresh(lambda: hashlife.dumps(job(), "macrocell"), threads=1)
    assert (
        afresh(lambda: hashlife.dumps(job(), "macrocell"), threads=threads, memory=memory)
        == expected
    )
    assert stats().memory <= stats().budget


def test_a_step_collects_as_it_goes_and_stays_in_its_budget():
    configure(memory="4MB", threads=4)
    before, seen = stats(), []
    soup(700, 700, seed=6).advance(4000, progress=lambda _: seen.append(stats().memory))
    assert stats().collections >= before.collections + 3
    assert max(seen) <= 4 << 20
    assert stats().cache_misses > before.cache_misses
    assert stats().cache_hits > before.cache_hits


@pytest.mark.unsanitized
def test_a_quarter_of_the_memory_does_not_multiply_the_work(golly_patterns):
    """This pattern reuses results from long ago, so it suffers if the wrong ones are dropped."""

    def job():
        ruler = load(golly_patterns / "HashLife/ruler.mc")
        return work_of(lambda: ruler.advance(10**14).population)

    free = afresh(job, threads=1, memory="1GB")
    tight = afresh(job, threads=1, memory="20MB")
    assert free[0] == tight[0] == 30156250001209
    assert free[1] < tight[1] < 2 * free[1]


@pytest.mark.unsanitized
def test_small_results_do_not_crowd_out_the_large_ones(golly_patterns):
    """The leaves of this pattern's many base cases would fill the budget by themselves."""

    def job():
        mosquito = load(golly_patterns / "HashLife/mosquito5.mc")
        return work_of(lambda: mosquito.advance(10**8).population)

    free = afresh(job, threads=1, memory="1GB")
    tight = afresh(job, threads=1, memory="16MB")
    assert free[0] == tight[0] == 2743829333012
    assert tight[1] < 2 * free[1]


def test_results_are_cached_when_a_patterns_ids_are_too_large_for_a_shrunken_table():
    """Nodes that are in use keep their ids, however far the store shrinks round them."""

    def jump(pattern):
        return work_of(lambda: hashlife.dumps(pattern.advance(10**9), "macrocell"))

    expected, free = afresh(lambda: jump(load("breeder").advance(5001)), threads=1, memory="1GB")
    _core.collect()
    garbage = soup(14_000, 14_000, seed=1)  # of 190,000 leaves
    late = load("breeder").advance(5001)
    del garbage
    answer, tight = afresh(lambda: jump(late), threads=2, memory="3MB")
    assert answer == expected
    assert tight < 4 * free


def test_rules_that_take_turns_never_get_each_others_results():
    rules = ["B3/S23", "B36/S23", "B3/S238"]
    start = soup(400, 400, seed=2)

    def jump(rule):
        return hashlife.dumps(start.replace(rule=rule).advance(2048), "macrocell")

    alone = [afresh(lambda rule=rule: jump(rule), threads=2) for rule in rules]
    assert len(set(alone)) == len(rules)
    assert [jump(rule) for rule in rules * 2] == alone * 2
    with ThreadPoolExecutor(len(rules)) as pool:
        assert afresh(lambda: list(pool.map(jump, rules * 2))) == alone * 2


def test_patterns_outlive_a_budget_that_they_do_not_fit():
    small = soup(50, 50, seed=1)
    cells, later = list(small.cells()), hashlife.dumps(small.advance(500))
    configure(memory="2MB", threads=3)
    with pytest.raises(MemoryBudgetError, match=r"2 MB.*--memory.*configure"):
        small.replace(rule="B2/S").advance(10**5)
    with pytest.raises(MemoryError):
        soup(8000, 8000)
    assert list(small.cells()) == cells
    assert hashlife.dumps(small.advance(500)) == later


def test_a_budget_below_what_is_held_loses_nothing():
    large = soup(4000, 4000, seed=1)
    population = large.population
    configure(memory="1MB")
    with pytest.raises(MemoryBudgetError):
        large.advance(5)
    assert large.population == population
    configure(memory="200MB")
    assert large.advance(5) == soup(4000, 4000, seed=1).advance(2).advance(3)


@pytest.mark.unsanitized
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory limits")
@pytest.mark.parametrize(("limit", "megabytes"), [("RLIMIT_AS", 500), ("RLIMIT_DATA", 200)])
def test_a_refusal_by_the_system_is_a_budget_error(limit, megabytes):
    script = f"""
        import resource, sys
        resource.setrlimit(resource.{limit}, ({megabytes} << 20, {megabytes} << 20))
        import hashlife
        start = hashlife.soup(1000, 1000, seed=1)
        held = [start]
        try:
            while True:
                held.append(start ^ start.shift(*divmod(len(held), 100)))
        except MemoryError as error:
            print(type(error).__name__, "refused" in str(error))
        held.clear()
        print(start.advance(64).population)
    """
    finished = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script)],
        capture_output=True,
        text=True,
        timeout=60,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    population = soup(1000, 1000, seed=1).advance(64).population
    assert finished.stdout.split() == ["MemoryBudgetError", "True", str(population)], (
        finished.stderr
    )


@pytest.mark.unsanitized
def test_a_long_series_of_small_steps_stays_small_under_any_budget():
    _core.collect()
    before, pattern, peak = stats().collections, load("gosper-gun"), 0
    for _ in range(100):
        for _ in range(1000):
            pattern = pattern.advance()
        peak = max(peak, stats().memory)
    assert pattern == load("gosper-gun").advance(100_000)
    assert stats().collections > before
    assert peak < 64 << 20


def test_a_store_shaped_by_one_kind_of_work_serves_another():
    """A soup makes mostly leaves, and a gun's single steps mostly nodes."""
    configure(memory="8MB", threads=1)
    for seed in 1, 2:
        soup(500, 500, seed=seed).advance(2000)
        before, pattern = stats().collections, load("gosper-gun").advance(10**12)
        for _ in range(3000):
            pattern = pattern.advance()
        assert 0 < stats().collections - before < 30
    before = stats().collections
    soup(500, 500, seed=3).advance(2000)
    assert stats().collections - before < 100


@pytest.mark.parametrize("threads", [1, 4])
def test_progress_rises_inside_one_jump(threads):
    configure(threads=threads)
    for side in 500, 1000, 2000, 4000:  # until it is long enough to be polled
        seen = []
        soup(side, side).advance(2000, progress=seen.append)
        if len(set(seen)) > 4:
            break
    assert len(set(seen)) > 4
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)
    assert seen[-2] > 0.4


@pytest.mark.parametrize(("threads", "memory"), [(1, "1GB"), (6, "8MB")])
def test_another_thread_can_work_during_a_jump_and_cancel_it(threads, memory):
    configure(threads=threads, memory=memory)
    running, stop = threading.Event(), threading.Event()

    def progress(done):
        if done > 0:
            running.set()
        if stop.is_set():
            raise Stop

    with ThreadPoolExecutor() as pool:
        jump = pool.submit(soup(300, 300, seed=8, rule="B34/S34").advance, 10**4, progress=progress)
        running.wait()
        assert load("acorn").advance(5206).population == 633
        stop.set()
        with pytest.raises(Stop):
            jump.result()
    chaos = soup(300, 300, seed=8, rule="B34/S34")
    assert chaos.advance(100) == afresh(lambda: chaos.advance(100))


def test_a_progress_function_can_run_the_very_jump_that_calls_it():
    start, inner = soup(1500, 1500, seed=3), []

    def progress(done):
        if 0 < done < 1 and not inner:
            inner.append(start.advance(6000))

    assert [start.advance(6000, progress=progress)] == inner


def test_python_threads_share_the_store():
    def job(number):
        rule = ["B3/S23", "B36/S23"][number % 2]
        later = soup(200, 200, seed=number % 3, rule=rule).advance(500 + number % 5)
        return hashlife.dumps(later.transform("rotate_cw") ^ later.shift(3, 2**70))

    expected = [job(number) for number in range(24)]
    configure(memory="4MB", threads=3)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(job, range(24))) == expected


def test_ctrl_c_stops_a_jump_and_leaves_the_engine_sound():
    script = """
        import _thread, threading
        for threads in 1, 4:
            hashlife.configure(threads=threads)
            threading.Timer(0.3, _thread.interrupt_main).start()
            try:
                hashlife.soup(64, 64, seed=1, rule="B34/S34").advance(10**9)
            except KeyboardInterrupt:
                print(hashlife.load("r-pentomino").advance(1103).population)
    """
    assert python(script) == ["116", "116"]


@pytest.mark.unsanitized
@pytest.mark.parametrize("call", ["gun.to_array()", "hashlife.raster(gun).counts"])
def test_ctrl_c_in_the_first_import_of_numpy_leaves_it_usable(call):
    script = f"""
        import _thread, sys
        gun, unsent = hashlife.load("gosper-gun"), [_thread.interrupt_main]

        def interrupt(event, arguments):
            # NumPy's compiled core imports this as it starts, which it can do only once.
            if event == "import" and arguments[0] == "numpy.exceptions" and unsent:
                unsent.pop()()

        sys.addaudithook(interrupt)
        try:
            {call}
        except KeyboardInterrupt:
            print({call}.sum())
    """
    assert python(script) == ["36"]


def test_an_exit_handler_can_be_the_first_to_use_a_name():
    script = "import atexit; atexit.register(lambda: print(hashlife.load('acorn').population))"
    assert python(script) == ["7"]


@pytest.mark.unsanitized
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_during_a_jump_can_use_the_engine():
    script = """
        import os, threading, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        hashlife.configure(threads=3, memory="8MB")
        start = hashlife.soup(400, 400, seed=1)

        def churn():
            while True:
                hashlife.soup(500, 500).advance(2000)
                start.advance(1500)

        threading.Thread(target=churn, daemon=True).start()
        expected = start.advance(1500).population
        for _ in range(12):
            if (child := os.fork()) == 0:
                os._exit(start.shift(1, 1).advance(1500).population != expected)
            print(os.waitpid(child, 0)[1])
    """
    assert python(script) == ["0"] * 12


@pytest.mark.unsanitized
def test_the_deepest_trees_need_no_more_than_a_small_stack():
    script = """
        import pickle, sys, threading

        def work():
            gun = hashlife.load("gosper-gun")
            for generations in 2**40, 2**9999:
                later = gun.advance(generations)
                turned = later.transform("rotate_cw").transform("rotate_ccw").shift(1, 0)
                copy = pickle.loads(pickle.dumps(later))
                print(copy.crop(later.box) == turned.shift(-1, 0), (later ^ copy).population)
                print(hashlife.loads(hashlife.dumps(later, "macrocell")) == later)

        # From 3.14, Python keeps a reserve on the stack, and can't even import with less than this.
        threading.stack_size((64 if sys.version_info < (3, 14) else 256) << 10)
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
    """
    assert python(script) == ["True", "0", "True"] * 2


@pytest.mark.parametrize("kernel", _core.kernels())
def test_the_environment_forces_a_kernel(kernel):
    assert python("print(hashlife.stats().kernel)", HASHLIFE_KERNEL=kernel) == [kernel]


def test_a_kernel_that_the_processor_lacks_is_refused():
    with pytest.raises(hashlife.HashLifeError, match="portable"):
        use_kernel("quantum")


def test_settings_change_one_at_a_time():
    configure(memory="1.5 gb", threads=3)
    configure(threads=5)
    assert (stats().budget, stats().threads) == (3 << 29, 5)
    configure(memory=5e8)
    assert (stats().budget, stats().threads) == (5 * 10**8, 5)
    for wrong in {"memory": "lots"}, {"memory": 500}, {"memory": "1GB", "threads": 0}:
        with pytest.raises(ValueError):
            configure(**wrong)
    with pytest.raises(LimitError):
        configure(threads=10**6)
    assert (stats().budget, stats().threads) == (5 * 10**8, 5)


@not_on_windows("control groups")
@pytest.mark.parametrize(
    ("groups", "files"),
    [
        (
            "0::/job/step",
            {
                "job/memory.max": "67108864",
                "job/step/memory.max": "max",
                "job/cpu.max": "50000 100000",
            },
        ),
        (
            "4:memory:/job\n3:cpu,cpuacct:/",
            {
                "memory/memory.limit_in_bytes": "67108864",
                "cpu,cpuacct/cpu.cfs_quota_us": "100000",
                "cpu,cpuacct/cpu.cfs_period_us": "100000",
            },
        ),
    ],
    ids=["version 2", "version 1"],
)
def test_the_defaults_respect_a_container(tmp_path, monkeypatch, groups, files):
    for name, text in {"own": groups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "own")
    assert (machine.usable_memory(), machine.usable_cores()) == (64 << 20, 1)
