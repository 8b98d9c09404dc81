"""Drives the system's Firefox by WebDriver BiDi, which needs no separate driver program.

Playwright works only with its own build of Firefox. `Tab` has the few methods of Playwright's page
that the tests use in both browsers.
"""

import itertools
import json
import os
import subprocess
import time
from contextlib import closing, contextmanager

import websocket

_PATIENCE = 120  # seconds; only a hang should fail, never a busy machine
_PREFERENCES = {
    # Nothing may go to the network in the background.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.events.testing.asyncClipboard": True,  # lets a test read the clipboard
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "ui.prefersReducedMotion": 1,
}
_KEYS = {
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Escape": "\ue00c",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


def _wait_for(find):
    deadline = time.monotonic() + _PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "Firefox does not answer"
        time.sleep(0.02)
    return found


@contextmanager
def running_firefox(program, folder):
    downloads, log = folder / "downloads", folder / "log"
    downloads.mkdir()
    preferences = _PREFERENCES | {"browser.download.dir": str(downloads)}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", folder]
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*command, "--remote-debugging-port=0", "about:blank"],
            stdout=output,
            stderr=output,
            env=os.environ | {"HOME": str(folder)},
        ) as process,
    ):
        try:
            listening = _wait_for(lambda: log.read_text().partition("BiDi listening on ")[2])
            url = f"{listening.split()[0]}/session"
            with closing(websocket.create_connection(url, _PATIENCE, suppress_origin=True)) as link:
                yield Tab(link, downloads)
        finally:
            process.terminate()


class Tab:
    def __init__(self, link, downloads):
        self._link, self._downloads, self._numbers = link, downloads, itertools.count()
        self.errors = []  # what the scripts of its pages throw
        self.keyboard = self.mouse = self
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        # In the first tab, the address bar would keep the keyboard's focus.
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        number = next(self._numbers)
        self._link.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._link.recv())).get("id") != number:
            if message.get("params", {}).get("level") == "error":
                self.errors.append(message["params"]["text"])
        assert "error" not in message, message
        return message["result"]

    def goto(self, url):
        # If the old page changed its own address now, Firefox would report that as the arrival.
        self.evaluate("history.replaceState = () => {}")
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def set_viewport_size(self, size):
        self._send("browsingContext.setViewport", context=self._context, viewport=size)

    def evaluate(self, expression):
        answer = self._send(
            "script.evaluate",
            expression=f"Promise.resolve({expression}).then((value) => JSON.stringify([value]))",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])[0]

    def _act(self, kind, *actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def press(self, key):
        self._act(
            "key", *({"type": way, "value": _KEYS.get(key, key)} for way in ("keyDown", "keyUp"))
        )

    def move(self, x, y):
        self._act("pointer", {"type": "pointerMove", "x": round(x), "y": round(y)})

    def click(self, x, y):
        self.move(x, y)
        self._act("pointer", *({"type": way, "button": 0} for way in ("pointerDown", "pointerUp")))

    def download(self, start):
        """The name and the text of the file that `start()` downloads."""

        def finished():
            files = list(self._downloads.iterdir())
            is_whole = len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size
            return is_whole and files[0]

        start()
        file = _wait_for(finished)
        text = file.read_text(encoding="utf-8")
        file.unlink()
        return file.name, text
