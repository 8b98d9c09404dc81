"""Importing on first use, safely from Ctrl-C."""

import sys
import threading
from importlib import import_module
from types import ModuleType


def import_uninterrupted(name: str) -> ModuleType:
    """Imports a module to its end: Ctrl-C stops the wait for it, but not the import.

    NumPy can't be imported again after an import that was cut short. Only the main thread hears
    signals, so another does the work.
    """
    main = threading.main_thread()  # it is not alive in an exit handler, where no thread can start
    if name in sys.modules or threading.current_thread() is not main or not main.is_alive():
        return import_module(name)
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1).submit(import_module, name).result()
