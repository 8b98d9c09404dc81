"""What tests must do differently on Windows."""

import signal
import subprocess
import sys

import pytest

IS_WINDOWS = sys.platform == "win32"

# Options for a Popen that will get Ctrl-C. Windows sends that to every process on a console.
OWN_CONSOLE = {"creationflags": subprocess.CREATE_NO_WINDOW} if IS_WINDOWS else {}

_PRESS_ON_CONSOLE = """
import sys
from ctypes import windll
windll.kernel32.FreeConsole()
assert windll.kernel32.AttachConsole(int(sys.argv[1]))
windll.kernel32.SetConsoleCtrlHandler(None, True)  # this process is now on the console too
assert windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
"""


def not_on_windows(lack):
    """Skips a test that needs something which Windows lacks."""
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows has no {lack}")


def skip_on_windows(lack):
    """The same from inside a fixture."""
    if IS_WINDOWS:
        pytest.skip(f"Windows has no {lack}")


def press_ctrl_c(process):
    """The process must have been started with OWN_CONSOLE."""
    if IS_WINDOWS:
        subprocess.run([sys.executable, "-c", _PRESS_ON_CONSOLE, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)
