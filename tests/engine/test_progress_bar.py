"""Who hears of a call's progress, and the bar in a real notebook kernel."""

import contextvars
import multiprocessing
import random
import re
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import islice

import pytest
from jupyter_client.manager import start_new_kernel

from hashlife.base.interrupts import deferred_interrupts
from hashlife.base.progress import report_done, tracking
from systems import not_on_windows

heard = []


def heard_during_a_call():
    heard.clear()
    with tracking():
        report_done(1)
    return list(heard)


@pytest.mark.unsanitized
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
@not_on_windows("fork")
def test_a_forked_worker_does_not_call_its_parents_function():
    forking = multiprocessing.get_context("fork")
    with tracking(heard.append, ""), ProcessPoolExecutor(1, forking) as pool:
        assert heard_during_a_call()
        assert pool.submit(heard_during_a_call).result() == []


def test_nor_does_a_thread_with_a_copy_of_the_context():
    with tracking(heard.append, ""), ThreadPoolExecutor(1) as pool:
        assert pool.submit(contextvars.copy_context().run, heard_during_a_call).result() == []


def test_a_deferred_interrupt_comes_after_the_block():
    steps = []

    def draw():
        with deferred_interrupts():
            signal.raise_signal(signal.SIGINT)
            steps.append("drawn")

    with pytest.raises(KeyboardInterrupt):
        draw()
    assert steps == ["drawn"]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


ENDLESS = "hashlife.soup(64, 64, rule='B2/S').advance(10**9, progress=True)"


@pytest.fixture(scope="module")
def kernel():
    """A kernel in which drawing the bar takes most of the time, so that interrupts land in it."""
    manager, client = start_new_kernel()
    setup = f"""
import sys; sys.path[:0] = {sys.path!r}
import hashlife.base.bar, numpy
hashlife.configure(threads=1, memory="500MB")
hashlife.base.bar._QUIET_SECONDS = hashlife.base.bar._REDRAW_SECONDS = 0

publisher = get_ipython().display_pub
def publish_slowly(*arguments, publish=publisher.publish, **options):
    try:
        publish(*arguments, **options)
        __import__("time").sleep(0.03)
    except BaseException:  # as an output widget does
        pass
publisher.publish = publish_slowly
"""
    assert client.execute(setup, reply=True, timeout=120)["content"]["status"] == "ok"
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def frames(client, request):
    """The text of the bar each time that it is drawn, until the cell ends."""
    while True:
        message = client.get_iopub_msg(timeout=60)
        if message["parent_header"].get("msg_id") == request:
            if message["content"].get("execution_state") == "idle":
                return
            if message["msg_type"].endswith("display_data"):
                yield message["content"]["data"]["text/plain"]


@pytest.mark.unsanitized
def test_every_interrupt_stops_a_jump_in_a_notebook(kernel):
    manager, client = kernel
    moments = random.Random(1)
    for _ in range(25):
        drawn = frames(client, client.execute(ENDLESS, stop_on_error=False))
        next(drawn)
        time.sleep(moments.uniform(0, 0.1))
        manager.interrupt_kernel()
        assert client.get_shell_msg(timeout=30)["content"]["ename"] == "KeyboardInterrupt"
        assert list(drawn)[-1] == ""


@pytest.mark.unsanitized
def test_the_bar_shows_work_while_it_is_at_zero(kernel):
    manager, client = kernel
    drawn = list(islice(frames(client, client.execute(ENDLESS, stop_on_error=False)), 20))
    manager.interrupt_kernel()
    assert client.get_shell_msg(timeout=30)["content"]["ename"] == "KeyboardInterrupt"
    assert all("0.0%" in frame for frame in drawn)
    assert len({re.search("([0-9,]+) nodes", frame)[1] for frame in drawn}) > 2
