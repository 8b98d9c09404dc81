"""Running many random soups to their fates, here or on any executor."""

from collections import Counter
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from queue import Empty, SimpleQueue

from hashlife.analysis.fates.inquiry import DEFAULT_LIMIT, Inquiry
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.objects.census import take_census
from hashlife.analysis.objects.species import Identity, identities
from hashlife.analysis.surveys.findings import Findings, Soup, Survey
from hashlife.base.errors import HashLifeError, LimitError
from hashlife.base.integers import Whole, abbreviated, as_count
from hashlife.base.limits import MAX_SOUP_POPULATION, MAX_SOUPS, MAX_SURVEY_SIZE
from hashlife.engine.progress import Progress, Tracker, check_cancelled, tracking
from hashlife.pattern.soups import soup
from hashlife.rules.rule import Rule, as_rule

_BATCH_CELLS = 100 * 16 * 16  # about 0.1 s of work
_MIN_BATCHES = 64
_BATCHES_IN_FLIGHT = 1024
_POLL_SECONDS = 0.05


def survey(
    soups: Whole,
    *,
    size: Whole = 16,
    density: float = 0.5,
    rule: Rule | str = "B3/S23",
    seed: Whole = 0,
    limit: Whole = DEFAULT_LIMIT,
    executor: Executor | None = None,
    progress: Progress = None,
) -> Survey:
    """The fates and the summed census of many random square soups, each run for up to `limit`.

    The soups are run on `executor`, which is any from `concurrent.futures` or Dask's, or else here.
    The result depends on the seed alone. If Ctrl-C or an error stops it, the exception's `survey`
    attribute holds the soups that were done.

    >>> survey(100).objects[0].name
    'block'
    """
    count, side = as_count(soups, "the number of soups"), as_count(size, "the size")
    if count > MAX_SOUPS:
        raise LimitError(f"the limit for a survey is {MAX_SOUPS:,} soups, not {abbreviated(count)}")
    if side > MAX_SURVEY_SIZE:
        raise LimitError(
            f"the limit for a survey's size is {MAX_SURVEY_SIZE}, not {abbreviated(side)}"
        )
    if side < 1:
        raise ValueError("the size must be at least 1")
    if not 0 <= density <= 1:
        raise ValueError(f"the density must be from 0 to 1, not {density}")
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor is a concurrent.futures.Executor, not {type(executor).__name__}; "
            "for a Dask client, pass client.get_executor()"
        )
    recipe = _Recipe(side, float(density), str(as_rule(rule)), as_count(limit, "the limit"))
    first = as_count(as_count(seed, "the seed") * MAX_SOUPS + count, "the seed") - count
    step = max(min(_BATCH_CELLS // max(side, 16) ** 2, count // _MIN_BATCHES), 1)
    end = first + count
    batches = (range(start, min(start + step, end)) for start in range(first, end, step))
    found = Findings()
    try:
        with tracking(progress, "Surveying") as tracker:
            results = _on(executor, recipe, batches) if executor else _here(recipe, batches)
            with closing(results):
                for findings in results:
                    # Ctrl-C can come between any two steps, and must not find a sum half done.
                    total = found.copy()
                    total.add(findings)
                    found = total
                    tracker.update(found.fates.total() / count)
    except BaseException as error:
        vars(error)["survey"] = found.report(recipe.rule)
        raise
    return found.report(recipe.rule)


@dataclass(frozen=True)
class _Recipe:
    size: int
    density: float
    rule: str
    limit: int


def _here(recipe: _Recipe, batches: Iterator[range]) -> Generator[Findings, None, None]:
    for seeds in batches:
        yield _run_batch(recipe, seeds)


def _on(
    executor: Executor, recipe: _Recipe, batches: Iterator[range]
) -> Generator[Findings, None, None]:
    """The findings of each batch as it ends. Only so many are handed out at a time."""
    ended: SimpleQueue[Future[Findings]] = SimpleQueue()
    pending: set[Future[Findings]] = set()
    try:
        while True:
            # A few at a time, so that the first results are heard without delay.
            for seeds in islice(batches, min(_BATCHES_IN_FLIGHT - len(pending), _MIN_BATCHES)):
                pending.add(future := executor.submit(_run_batch, recipe, seeds))
                future.add_done_callback(ended.put)
            if not pending:
                return
            check_cancelled()
            with suppress(Empty):
                pending.remove(future := ended.get(timeout=_POLL_SECONDS))
                yield future.result()
    except CancelledError as error:
        raise HashLifeError("the executor dropped some soups; has it been shut down?") from error
    finally:
        for future in pending:
            future.cancel()


def _run_batch(recipe: _Recipe, seeds: range) -> Findings:
    found = Findings()
    for seed in seeds:
        found.add(_run_soup(recipe, seed))
    return found


def _run_soup(recipe: _Recipe, seed: int) -> Findings:
    size, rule = recipe.size, as_rule(recipe.rule)
    tree = soup(size, size, density=recipe.density, seed=seed, rule=rule)._tree
    # The soups keep every core busy, so a jump that took more threads would only get in the way.
    timeline, unheard = Timeline(tree, rule, threads=1), Tracker(None)
    inquiry = Inquiry(timeline, 0, recipe.limit, unheard)
    fate = inquiry.verdict(max(MAX_SOUP_POPULATION, size * size))
    lifespan = None if fate.kind in ("gun", "grows") else fate.since
    source = Soup(seed, size, recipe.density, recipe.rule, fate.kind, lifespan)
    if lifespan is None:
        return Findings(Counter([fate.kind]), unsettled=[source])
    found = Findings(Counter([fate.kind]), longest=[source])
    objects: Counter[Identity] = Counter()
    if inquiry.ash:
        objects = identities(Counter(body.species for body in inquiry.ash.bodies).items())
    elif fate.population:
        ash = take_census(timeline.at(lifespan), rule, lifespan, None, fate.period, unheard)
        objects.update({(t.apgcode, t.period, t.displacement): t.count for t in ash.objects})
        found.unidentified = ash.unidentified
    for (code, period, (dx, dy)), count in objects.items():
        found.objects[code, period, (max(abs(dx), abs(dy)), min(abs(dx), abs(dy)))] += count
        found.sources[code] = source
    return found
