"""The engine that the whole process shares: its settings and its figures."""

import os
import re
import warnings
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from hashlife import _core
from hashlife.base import machine
from hashlife.base.errors import HashLifeError, MemoryBudgetError
from hashlife.base.integers import IntLike, abbreviated, as_integer, describe_bytes, within_limit
from hashlife.base.limits import MAX_THREADS, MIN_MEMORY
from hashlife.base.progress import report_part_done

# Data files are installed beside the compiled core, which is not always beside this file.
INSTALLED_FOLDER = Path(_core.__file__).parent

_UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}


@dataclass
class _Settings:
    memory: int
    threads: int
    warned_at: int | None = None  # the budget that the user was last told is too small


_settings = _Settings(machine.usable_memory() // 2, min(machine.usable_cores(), MAX_THREADS))


@dataclass(frozen=True)
class Stats:
    """The engine's figures. `memory` is the bytes in use, of the `budget` that it may use."""

    nodes: int
    memory: int
    cache_hits: int
    cache_misses: int
    collections: int
    threads: int
    kernel: str
    budget: int

    __module__ = "hashlife"

    def __str__(self) -> str:
        return (
            f"{self.nodes:,} nodes in {describe_bytes(self.memory)} "
            f"of {describe_bytes(self.budget)}; cache hits {self.cache_hits:,}, "
            f"misses {self.cache_misses:,}; collections {self.collections:,}; "
            f"threads {self.threads}; kernel {self.kernel}"
        )


def stats() -> Stats:
    """The engine's figures now. The counts run from the start of the process."""
    return Stats(*_core.stats(), _settings.threads, _core.kernel(), _settings.memory)


def configure(*, memory: IntLike | str | None = None, threads: IntLike | None = None) -> None:
    """Set the memory budget, in bytes or as `"2GB"`, and the number of threads for a jump.

    `None` leaves a setting as it is. They start at half of the memory, and all of the cores, that
    the process may use. Lowering the budget drops the cached results.
    """
    budget = _settings.memory if memory is None else as_bytes(memory)
    count = _settings.threads if threads is None else as_integer(threads, "threads")
    if count < 1:
        raise ValueError(f"threads must be at least 1, not {abbreviated(count)}")
    within_limit(count, MAX_THREADS, "threads")
    lowered = budget < _settings.memory
    _settings.memory, _settings.threads = budget, count
    _core.set_budget(budget)
    if lowered:
        _core.collect()


def as_bytes(memory: IntLike | str) -> int:
    """A memory budget in bytes. KB, MB, GB and TB are powers of 1024."""
    if not isinstance(memory, str):
        count = as_integer(memory, "memory")
    elif match := re.fullmatch(
        r"([0-9]{1,20}(?:\.[0-9]*)?) *(?:([KMGT])I?)?B?", memory.strip().upper()
    ):
        count = int(Decimal(match[1]) * _UNITS[match[2] or ""])
    else:
        raise ValueError(f"{memory!r} is not an amount of memory; write one such as 500MB or 2GB")
    if count < MIN_MEMORY:
        raise ValueError(
            f"the memory budget must be at least {describe_bytes(MIN_MEMORY)}, "
            f"not {abbreviated(count)} bytes; give a unit, as in 500MB"
        )
    return min(count, 1 << 62)


def default_threads() -> int:
    return _settings.threads


def use_kernel(name: str) -> None:
    available = _core.kernels()
    if name not in available:
        raise HashLifeError(
            f"HASHLIFE_KERNEL is {name!r}, but this processor runs only {', '.join(available)}"
        )
    _core.choose_kernel(available.index(name))


def _warn_of_budget(needed: int) -> None:
    if _settings.warned_at != _settings.memory:
        _settings.warned_at = _settings.memory
        amount = describe_bytes(needed).replace(" ", "")
        warnings.warn(
            f"the memory budget of {describe_bytes(_settings.memory)} is too small for this jump, "
            f"which keeps computing again what it had to drop; {describe_bytes(needed)} should do: "
            f'use --memory {amount} or hashlife.configure(memory="{amount}")',
            RuntimeWarning,
            stacklevel=1,
        )


def _budget_error(cause: str) -> MemoryBudgetError:
    if cause == "ids":
        return MemoryBudgetError(
            "the patterns in use fill the node store, whose limit is 2^30 nodes; let go of some"
        )
    if cause == "system":
        return MemoryBudgetError(
            f"the system refused more memory, with {describe_bytes(stats().memory)} in the node "
            "store; raise the process's memory limit, or let go of some patterns"
        )
    return MemoryBudgetError(
        f"the patterns in use don't fit the memory budget of {describe_bytes(_settings.memory)}; "
        "raise it with --memory or hashlife.configure(memory=...)"
    )


_core.connect(report_part_done, _warn_of_budget, _budget_error)
_core.set_budget(_settings.memory)
_core.set_core_count(machine.usable_cores())
if _forced_kernel := os.environ.get("HASHLIFE_KERNEL"):
    use_kernel(_forced_kernel)
