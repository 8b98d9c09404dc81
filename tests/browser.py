"""Real browsers for tests: the system's Chromium, driven by Playwright, and its Firefox.

conftest.py offers these fixtures to every test.
"""

import os
import shutil
from importlib.util import find_spec

import pytest

from conftest import require
from systems import IS_WINDOWS


def require_browser(program, name):
    if IS_WINDOWS and not program:
        pytest.skip(f"{name} is not on the PATH, and .ci/windows has no browser for Wine")
    require(program, f"{name.lower()} is not on the PATH: install {name}")


@pytest.fixture(scope="module")
def chromium():
    """The running browser.

    Playwright holds this thread's event loop while it runs, which would break the tests of
    notebooks and clusters. So it is stopped after each module.
    """
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    require_browser(program, "Chromium")
    require(find_spec("playwright"), "Playwright is missing: install the test extra")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """The one tab of a running Firefox. HASHLIFE_FIREFOX may name the program."""
    names = os.environ.get("HASHLIFE_FIREFOX", "firefox-esr"), "firefox"
    program = next(filter(None, map(shutil.which, names)), None)
    require_browser(program, "Firefox")
    require(find_spec("websocket"), "websocket-client is missing: install the test extra")
    from firefox import running_firefox

    with running_firefox(program, tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def open_tab(chromium):
    """`open_tab(url, width=1280, height=800, **options)` loads a URL or a file in a fresh profile.

    It returns Playwright's page, whose list `errors` collects what its scripts throw. The options
    are those of `new_context`, such as `color_scheme` and `has_touch`.
    """
    contexts = []

    def open_tab(url, width=1280, height=800, **options):
        context = chromium.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        context.set_default_timeout(120_000)  # only a hang should fail, never a busy machine
        tab = context.new_page()
        tab.errors = []
        tab.on("pageerror", lambda error: tab.errors.append(error))
        tab.goto(url if isinstance(url, str) else url.as_uri())
        return tab

    yield open_tab
    for context in contexts:
        context.close()
