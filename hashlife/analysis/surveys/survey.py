"""Running many soups to their fates, here or on any executor."""

from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from numbers import Real
from typing import SupportsIndex

from hashlife.analysis.fates.inquiry import DEFAULT_LIMIT
from hashlife.analysis.surveys.batches import Batches, run_here, run_on
from hashlife.analysis.surveys.checkpoint import Checkpoint
from hashlife.analysis.surveys.findings import Survey
from hashlife.analysis.surveys.sources import GivenPatterns, RandomSoups, Source
from hashlife.analysis.surveys.totals import Totals
from hashlife.base.files import FilePath
from hashlife.base.integers import IntLike, as_count
from hashlife.base.progress import Progress, report_done, tracking
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import LIFE, Rule, as_rule


def survey(
    soups: IntLike | Iterable[Pattern],
    *,
    size: IntLike = 16,
    density: float = 0.5,
    rule: Rule | str | None = None,
    seed: IntLike | str = 0,
    symmetry: str = "C1",
    limit: IntLike = DEFAULT_LIMIT,
    executor: Executor | None = None,
    checkpoint: FilePath | None = None,
    progress: Progress = None,
) -> Survey:
    """The fates and the summed census of many soups, each run for up to `limit` generations.

    `soups` is a number of random square soups, or any iterable of patterns. With a text `seed`,
    soup n is Catagolue's `hashsoup(f"{seed}{n}")`. `rule` is Life, or the patterns' own, unless it
    is given.

    The soups are run on `executor`, which is any from `concurrent.futures` or Dask's, or else here;
    the result is the same. If Ctrl-C or an error stops it, the exception's `survey` attribute holds
    the soups that were done. They are also kept in the file `checkpoint`, from which the same call
    goes on.

    >>> survey(100).objects[0].name
    'block'
    >>> from hashlife import load
    >>> survey([load("acorn"), load("diehard")]).fates
    (('dies', 1), ('settles', 1))
    """
    generations = as_count(limit, "the limit")
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor is a concurrent.futures.Executor, not {type(executor).__name__}; "
            "for a Dask client, pass client.get_executor()"
        )
    source: Source
    chosen_rule = None if rule is None else as_rule(rule)
    if isinstance(soups, SupportsIndex | Real) and not isinstance(soups, Iterable):
        source = RandomSoups(soups, size, density, symmetry, seed, chosen_rule or LIFE)
    elif (size, density, symmetry, seed) != (16, 0.5, "C1", 0):
        raise ValueError("size, density, symmetry and seed are for random soups, not for patterns")
    else:
        source = GivenPatterns(soups, chosen_rule)
    found = Totals()
    try:
        with tracking(progress, "Surveying"), ExitStack() as on_exit:
            file = None if checkpoint is None else Checkpoint(checkpoint, source, generations)
            if file:
                found = file.resume()
                on_exit.callback(file.save)
            work = Batches(source), source.rule, generations
            results = run_on(executor, *work) if executor else run_here(*work)
            for batch, totals in on_exit.enter_context(closing(results)):
                found = found.followed_by(totals)
                if file:
                    file.note(found, batch)
                report_done(found.soups / source.count if source.count else 0)
    except BaseException as error:
        vars(error)["survey"] = found.report(str(source.rule))
        raise
    return found.report(str(source.rule))
