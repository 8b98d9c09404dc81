"""A long jump in slices, with its state saved now and then so that it can be resumed.

A checkpoint is an ordinary macrocell file with one more comment, the *seal*. The seal holds two
digests: one of the pattern that the run began with, and one of the pattern in the file. So neither
another run's checkpoint nor an edited copy can pass for this one. The file also carries any rule
file, so that a run never resumes under an edited rule.
"""

import hashlib
import time
import warnings
from pathlib import Path

from hashlife.base.errors import FormatError
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_STATES
from hashlife.base.progress import Progress, begin_part, report_part_done, tracking
from hashlife.formats import load
from hashlife.formats.writing import save_checkpoint
from hashlife.pattern.pattern import Pattern
from hashlife.rules.earlier_releases import spelling_in_digests, stored_other_cells
from hashlife.tree.tree import Tree

_SEAL = "hashlife checkpoint"
_VERSION = " v2"  # ends the seal since version 2.0

# The time between saves is a tenth of the time so far, within these bounds in seconds, and saving
# takes at most a tenth of the time. An interruption loses the slice that is under way, so a slice
# aims to last no longer than _LONGEST_SLICE, even when saves are further apart.
_TIME_SHARE = 0.1
_SHORTEST_INTERVAL, _LONGEST_INTERVAL = 0.25, 60.0
_LONGEST_SLICE = 5.0


class _SliceTooLong(Exception):
    """Raised from a progress function, to abandon a slice and try a shorter one."""


def advance_with_checkpoint(
    start: Pattern, generations: int, path: Path, *, progress: Progress = None
) -> Pattern:
    """`start.advance(generations)`, resumed from the file if it exists, and saved there."""
    end = start.replace(generation=start.generation + generations).generation
    origin = pattern_digest(start)
    resumed = _resume(start, origin, end, path)
    pattern = saved = start if resumed is None else resumed
    if resumed is None:
        _save(start, origin, path)
    began = last_save = time.monotonic()
    save_seconds, step_log2 = 0.0, 0
    try:
        with tracking(progress, "Advancing"):
            while pattern.generation < end:
                interval = (time.monotonic() - began) * _TIME_SHARE
                interval = min(max(interval, _SHORTEST_INTERVAL), _LONGEST_INTERVAL)
                if time.monotonic() - last_save >= max(interval, save_seconds / _TIME_SHARE):
                    before = time.monotonic()
                    saved = _save(pattern, origin, path)
                    last_save = time.monotonic()
                    save_seconds = last_save - before
                done = pattern.generation - start.generation
                step = min(1 << step_log2, end - pattern.generation)
                begin_part(done / generations, (done + step) / generations)
                pattern, step_log2 = _slice(pattern, step, min(interval, _LONGEST_SLICE))
    finally:
        if pattern.generation > saved.generation:
            _save(pattern, origin, path)
    return pattern


def _slice(pattern: Pattern, step: int, seconds: float) -> tuple[Pattern, int]:
    """Tries to advance by `step` generations, which should take about so many seconds.

    It returns the later pattern, or the same one if the step was taking far too long. It also
    returns the log2 of the step to try next.
    """
    step_log2 = step.bit_length() - 1
    began = time.monotonic()

    def watch(done: float) -> None:
        report_part_done(done)
        if step > 1 and done < 0.5 and time.monotonic() - began > 4 * seconds:
            raise _SliceTooLong  # little is lost, since what it has computed stays cached

    try:
        later = pattern.advance(step, progress=watch)
    except _SliceTooLong:
        return pattern, max(0, step_log2 - 2 - step_log2 // 16)
    share = (time.monotonic() - began) / seconds
    if share < 1 / 8:
        return later, step_log2 + 1 + step_log2 // 16
    return later, max(0, step_log2 + (share < 1) - (share > 4))


def pattern_digest(pattern: Pattern) -> str:
    """A digest of the cells, their position, the rule and the generation.

    Saved checkpoints hold these digests, so the way that they are made must never change.
    """
    digest, rule = hashlib.sha256(), spelling_in_digests(pattern.rule)
    for bit in range((pattern.rule.states - 1).bit_length()):  # under two states, just one
        plane = pattern._tree.where([state for state in range(MAX_STATES) if state >> bit & 1])
        x, y, _, _ = plane.bounds
        lines = Tree(plane.shape).macrocell_lines()
        digest.update(f"{rule} {pattern.generation:x} {x:x} {y:x}\n{lines}".encode())
    return digest.hexdigest()[:24]


def _save(pattern: Pattern, origin: str, path: Path) -> Pattern:
    seal = f"{_SEAL} {origin} {pattern_digest(pattern)}{_VERSION}"
    save_checkpoint(pattern.replace(comments=[seal, *pattern.comments]), path)
    return pattern


def _resume(start: Pattern, origin: str, end: int, path: Path) -> Pattern | None:
    if not path.exists() or path.stat().st_size == 0:
        return None
    found = load(path, marks=True)
    seal = found.comments[0] if found.comments else ""
    if not seal.startswith(_SEAL):
        cause = "it is not a checkpoint"
    elif found.rule != start.rule and str(found.rule) == str(start.rule):
        cause = f"it is a checkpoint under another version of the rule file for {start.rule}"
    elif found.rule != start.rule:
        cause = f"it is a checkpoint under the rule {found.rule}, not {start.rule}"
    elif not seal.startswith(f"{_SEAL} {origin} "):
        cause = "it is a checkpoint of another pattern"
    elif seal.removesuffix(_VERSION) != f"{_SEAL} {origin} {pattern_digest(found)}":
        cause = "it has changed since it was saved"
    elif found.generation > end:
        cause = f"it is at generation {abbreviated(found.generation)}, past {abbreviated(end)}"
    elif stored_other_cells(start.rule) and not seal.endswith(_VERSION):
        message = f"{path}: the run starts again, as version 2.0 changed what B0 means on this grid"
        warnings.warn(message, stacklevel=3)
        return None
    else:
        return found.replace(name=start.name, comments=start.comments)
    raise FormatError(f"{path}: can't resume, as {cause}; name another file, or remove this one")
