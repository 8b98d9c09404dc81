"""Surveys on threads, processes and Dask. Every cluster is our own, on the loopback address."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import count
from multiprocessing import get_context

import pytest

import hashlife
from conftest import require
from hashlife import survey
from hashlife.base import machine

# Each of these soups would run for many minutes.
ENDLESS = {"soups": 100, "size": 4096, "rule": "B34/S34", "limit": 10**9}


@pytest.fixture(scope="module")
def small():
    return survey(300, seed=3)


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stop_when(condition):
    def stop(_):
        if condition():
            raise InterruptedError

    return stop


def test_the_result_does_not_depend_on_the_executor(small):
    threads = hashlife.stats().threads
    with ThreadPoolExecutor(3) as pool:
        assert survey(300, seed=3, executor=pool) == small
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert survey(300, seed=3, executor=pool) == small
    assert survey(300, seed=4) != small
    assert hashlife.stats().threads == threads


def test_patterns_travel_to_other_processes_and_back():
    patterns = [hashlife.soup(9, 9, seed=seed, rule="B36/S23") for seed in range(100)]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert survey(iter(patterns), executor=pool) == survey(patterns)


def test_a_vast_survey_hands_out_only_so_much_and_takes_it_back():
    futures = []

    class Idle(Executor):
        def submit(self, *_):
            futures.append(Future())
            return futures[-1]

    turns = count()
    with pytest.raises(InterruptedError):
        survey(10**12, executor=Idle(), progress=stop_when(lambda: next(turns) > 5))
    assert 0 < len(futures) <= 16
    assert all(future.cancelled() for future in futures)


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_a_stopped_survey_stops_the_batches_that_are_running(kind, tmp_path):
    futures = []
    pool = (
        ThreadPoolExecutor(1) if kind == "threads" else ProcessPoolExecutor(1, get_context("spawn"))
    )

    class Watched(Executor):
        def submit(self, *call):
            futures.append(pool.submit(*call))
            return futures[-1]

    def is_at_work():
        return futures and futures[0].running()

    with pool:
        with pytest.raises(InterruptedError):
            survey(**ENDLESS, executor=Watched(), progress=stop_when(is_at_work))
        wait_until(lambda: all(future.done() for future in futures))
    assert "the survey was stopped" in str(futures[0].exception())
    assert not list(tmp_path.glob("hashlife-stop-*"))


def budget_after(work):
    """Runs on a worker. The pause leaves the other calls to the other workers."""
    time.sleep(work)
    return hashlife.stats().budget


@pytest.mark.parametrize("is_size_known", [True, False])
def test_the_workers_together_keep_to_the_budget(is_size_known, settings_restored):
    hashlife.configure(memory="600MB")
    workers = 3 if is_size_known else min(machine.usable_cores(), 2)
    shares = workers if is_size_known else machine.usable_cores()
    context = get_context("spawn")
    started = context.Barrier(workers)  # so that no worker is still starting when the soups run out
    with ProcessPoolExecutor(workers, context, started.wait) as pool:

        class Wrapped(Executor):
            submit = staticmethod(pool.submit)

        survey(500, size=8, executor=pool if is_size_known else Wrapped())
        assert set(pool.map(budget_after, [0.05] * 6)) == {(600 << 20) // shares}
    assert hashlife.stats().budget == 600 << 20


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen([sys.executable, *map(str, arguments)], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
@pytest.mark.parametrize("workers", [1, 2])
def test_on_ctrl_c_the_command_reports_what_it_has(workers):
    # The command says when its first soups are in, so that the test need not guess.
    script = (
        "import os, signal, hashlife.cli, hashlife.cli.survey as command\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "news = iter(['going\\n'])\n"
        "say = lambda done: done and os.write(2, next(news, '').encode())\n"
        "command.show_progress = lambda: say\n"
        "hashlife.cli.main()"
    )
    arguments = "survey", "--soups", "1e9", "--workers", workers, "--json"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with running("-c", script, *arguments, start_new_session=True, **pipes) as process:
        assert process.stderr.readline() == "going\n"
        os.killpg(process.pid, signal.SIGINT)
        output, errors = process.communicate(timeout=30)
    assert (process.returncode, errors.strip()) == (130, "hashlife: interrupted")
    assert json.loads(output)["soups"] >= 1


@pytest.fixture
def distributed():
    require(find_spec("distributed"), "Dask is missing: install the cluster extra")
    return __import__("distributed")


@pytest.mark.filterwarnings("ignore")  # Dask's own
def test_a_dask_cluster_shares_memory_stops_when_told_and_survives_a_kill(
    distributed, command, small, tmp_path, monkeypatch
):
    # The dashboard is off, but Dask still serves its health pages: on loopback, at any free port.
    private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=0, scheduler_port=0, scheduler_kwargs={"dashboard": False}, **private
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        address = cluster.scheduler_address
        worker = "-m", "distributed.cli.dask_worker", address, "--no-nanny", "--nthreads", 1
        worker += "--memory-limit", 0
        worker += "--no-dashboard", "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"
        quiet = {"stderr": subprocess.DEVNULL}
        with running(*worker, **quiet) as doomed, running(*worker, **quiet):
            client.wait_for_workers(2, timeout=90)
            done = command("survey", "--soups", 300, "--seed", 3, "--scheduler", address)
            assert (done.stdout, done.stderr) == (f"{small}\n", "")

            def executing():
                return sum(
                    client.run(lambda dask_worker: len(dask_worker.state.executing)).values()
                )

            def budgets():
                return list(client.run(lambda: hashlife.stats().budget).values())

            share = hashlife.stats().budget // machine.usable_cores()

            def both_are_at_work():
                return executing() == 2 and max(budgets()) <= share

            # No file can reach the workers now, just as if they were on another machine.
            monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "nowhere"))
            with pytest.raises(InterruptedError):
                survey(
                    **ENDLESS, executor=client.get_executor(), progress=stop_when(both_are_at_work)
                )
            wait_until(lambda: executing() == 0 and not cluster.scheduler.tasks)

            killed_at = []

            def kill_midway(fraction):
                if fraction > 0.2 and not killed_at:
                    killed_at.append(fraction)
                    doomed.kill()

            result = survey(1000, seed=5, executor=client.get_executor(), progress=kill_midway)
            assert killed_at[0] < 0.9
            assert len(client.nthreads()) == 1
    assert result == survey(1000, seed=5)


def test_an_unreachable_scheduler_is_a_clear_error(distributed, command):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and never listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = command("survey", "--scheduler", address, timeout=60)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(f"hashlife: can't reach a Dask scheduler at '{address}'")
    assert done.stderr.count("\n") == 1
