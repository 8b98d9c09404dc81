"""Ctrl-C and garbage collection while the `hashlife` command starts.

Python imports the package before the command's `main` can catch anything, and that is most of a
short run. So the package imports this module first. It does nothing in any other program.
"""

import gc
import os
import signal
import sys


def exit_on_ctrl_c() -> None:
    """From now on Ctrl-C ends the process at once. Use it while there is no work to save."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # a background job ignores Ctrl-C
        signal.signal(signal.SIGINT, _exit)


def finish_importing() -> None:
    """Lets Python collect garbage again, but never look for it among what has been imported."""
    if not gc.isenabled():
        gc.freeze()
        gc.enable()


def _exit(*_: object) -> None:
    try:
        os.write(2, b"hashlife: interrupted\n")
    finally:
        os._exit(130)


def _is_the_command() -> bool:
    """Whether Python was started on the `hashlife` script, or with `-m hashlife`."""
    if not 0 < len(sys.argv) < len(sys.orig_argv):
        return False
    program = os.path.basename(sys.orig_argv[-len(sys.argv)])  # noqa: PTH119 (pathlib is slow to import)
    return program in ("hashlife", "hashlife.exe", "-mhashlife")


if _is_the_command():
    exit_on_ctrl_c()
    gc.disable()  # imports leave no garbage, and looking for it takes a tenth of a short run
