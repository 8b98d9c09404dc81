import json
import math
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from multiprocessing import get_context

import pytest

import hashlife
from conftest import require
from hashlife import LimitError, RuleError, census, fate, survey

# Of 438,358 objects in 20,000 other soups, as lifelib counted them.
LIFELIB_TOTAL = 438358
LIFELIB_COUNTS = {
    "block": 135462,
    "blinker": 125624,
    "beehive": 71622,
    "glider": 38533,
    "loaf": 20941,
    "boat": 19928,
    "ship": 13456,
    "pond": 4219,
    "tub": 4211,
    "long boat": 1372,
}


@pytest.fixture(scope="module")
def small():
    return survey(300, seed=3)


def test_a_survey_is_the_sum_of_its_soups():
    result = survey(40, seed=2, size=12, density=0.4)
    seeds = range(2 * 10**12, 2 * 10**12 + 40)
    soups = {seed: hashlife.soup(12, 12, density=0.4, seed=seed) for seed in seeds}
    objects = Counter()
    for soup in soups.values():
        for tally in census(soup.advance(10**6)).objects:
            objects[tally.apgcode] += tally.count
    assert {tally.apgcode: tally.count for tally in result.objects} == objects
    lifespans = sorted((-fate(soup).since, seed) for seed, soup in soups.items())
    assert [(-soup.lifespan, soup.seed) for soup in result.longest] == lifespans[:10]
    assert (result.soups, result.unsettled, result.unidentified) == (40, 0, 0)


def test_the_soups_that_it_names_can_be_loaded_again(small):
    assert fate(small.longest[0].pattern).since == small.longest[0].lifespan
    assert small.rarest[0].object.count == small.objects[-1].count
    for find in small.rarest:
        assert census(find.soup.pattern.advance(10**6)).count(find.object.apgcode)


def test_soups_that_do_not_settle_are_counted_and_named():
    result = survey(60, limit=300)
    expected = [n for n in range(60) if not fate(hashlife.soup(16, 16, seed=n), limit=300).proved]
    assert [soup.seed for soup in result.unsettled_soups] == expected
    assert result.unsettled == dict(result.fates)["unknown"] == len(expected) > 0
    assert "Unsettled soups" in str(result)


def test_soups_that_explode_are_given_up():
    result = survey(2, rule="B2/S")
    assert (result.soups, result.unsettled, result.objects) == (2, 2, ())


def test_the_result_does_not_depend_on_the_executor(small):
    threads = hashlife.stats().threads
    with ThreadPoolExecutor(3) as pool:
        assert survey(300, seed=3, executor=pool) == small
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert survey(300, seed=3, executor=pool) == small
    assert survey(300, seed=4) != small
    assert hashlife.stats().threads == threads


def test_a_vast_survey_hands_out_only_so_much_and_takes_it_back():
    futures = []

    class Idle(Executor):
        def submit(self, *_):
            futures.append(Future())
            return futures[-1]

    deadline = time.monotonic() + 1.5

    def give_up(_):
        if time.monotonic() > deadline:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        survey(10**12, executor=Idle(), progress=give_up)
    assert 0 < len(futures) <= 1024
    assert all(future.cancelled() for future in futures)


def test_an_interruption_carries_what_was_done():
    def interrupt(done):
        if done > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        survey(1000, progress=interrupt)
    assert 100 < caught.value.survey.soups < 1000
    assert caught.value.survey == survey(caught.value.survey.soups)


def test_a_survey_is_a_readable_value(small):
    assert str(small).startswith("300 soups: ")
    assert small._repr_html_().count("<table>") == 3
    assert pickle.loads(pickle.dumps(small)) == small
    assert survey(0).soups == 0


def test_wrong_arguments_are_refused_before_any_work():
    with pytest.raises(ValueError, match="density"):
        survey(10, density=2)
    with pytest.raises(RuleError):
        survey(10, rule="B0/S8")
    with pytest.raises(LimitError, match="size"):
        survey(10, size=10**6)
    with pytest.raises(TypeError, match="get_executor"):
        survey(10, executor=4)


def test_frequencies_over_20000_soups_agree_with_lifelib(command):
    result = json.loads(command("survey", "--soups", 20000, "--json", timeout=600).stdout)
    counts = {tally["name"]: tally["count"] for tally in result["objects"]}
    total = sum(tally["count"] for tally in result["objects"])
    assert result["soups"] == 20000
    assert result["unsettled"] == len(result["unsettled_soups"]) < 10
    assert total == pytest.approx(LIFELIB_TOTAL, rel=0.04)
    for name, count in LIFELIB_COUNTS.items():
        share = count / LIFELIB_TOTAL
        # Objects come in groups of up to four, which at most doubles the error of a share.
        error = 2 * math.sqrt(share * (1 - share) * (1 / total + 1 / LIFELIB_TOTAL))
        assert abs(counts[name] / total - share) < 3 * error, name
    longest = result["longest"][0]
    assert fate(hashlife.loads(longest["rle"])).since == longest["lifespan"]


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
        "import signal, sys, hashlife.cli, hashlife.cli.survey as command\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "news = iter(['going\\n'])\n"
        "say = lambda done: done and print(next(news, ''), end='', file=sys.stderr, flush=True)\n"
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
    assert json.loads(output)["soups"] >= 100


@pytest.fixture
def distributed():
    require(find_spec("distributed"), "Dask is missing: install the cluster extra")
    return __import__("distributed")


@pytest.mark.filterwarnings("ignore")  # Dask's own
def test_a_dask_cluster_gives_the_same_survey_even_if_a_worker_is_killed(
    distributed, command, small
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
        worker += "--no-dashboard", "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"
        quiet = {"stderr": subprocess.DEVNULL}
        with running(*worker, **quiet) as doomed, running(*worker, **quiet):
            client.wait_for_workers(2, timeout=90)
            done = command("survey", "--soups", 300, "--seed", 3, "--scheduler", address)
            assert (done.stdout, done.stderr) == (f"{small}\n", "")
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


def test_a_count_of_zero_is_a_wrong_call(command):
    done = command("survey", "--size", 0)
    assert done.returncode == 2
    assert "--size must be at least 1" in done.stderr
