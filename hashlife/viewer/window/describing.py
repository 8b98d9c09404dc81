"""The answer to "What is this?": a name, a census and a fate, in sentences."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice

from hashlife import formats
from hashlife.analysis.fates.inquiry import fate
from hashlife.analysis.fates.verdict import Fate
from hashlife.analysis.objects.census import Census, census
from hashlife.analysis.tables import counted, shortened
from hashlife.base.geometry import ORIENTATIONS
from hashlife.formats.names import catalogue_file
from hashlife.pattern.marks import drop_marks
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import Rule, symmetries, without_grid
from hashlife.viewer import labels
from hashlife.viewer.window.controls import Action
from hashlife.viewer.window.jobs import Job
from hashlife.viewer.window.messages import FAILURES, Messages, cause_of
from hashlife.viewer.window.states import state_name

_MOST_LISTED = 5
_GUN_GENERATIONS = 2000  # for how long each of the catalogue's guns is compared


class Describer:
    """Works out one sentence after another in the background, and shows each as it comes."""

    def __init__(self, messages: Messages) -> None:
        self._messages = messages
        self.job: Job[str | None] | None = None
        self._sentences: Iterator[str] = iter(())
        self._text = ""

    def start(self, pattern: Pattern, subject: str) -> None:
        self.close()
        self._sentences, self._text = describe(pattern), subject
        self.job = Job("Taking a census", partial(next, self._sentences, None))

    def poll(self) -> None:
        if not self.job or self.job.is_alive():
            return
        job, self.job = self.job, None
        try:
            sentence = job.result()
        except FAILURES as error:
            sentence = f"No more can be said: {cause_of(error)}"
        if sentence:
            self._text += f" {sentence}"
            self._messages.post("answer", self._text, Action("OK", ("escape",), self.cancel))
            self.job = Job("Seeking its fate", partial(next, self._sentences, None))

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()
        self.job = None

    def close(self) -> None:
        self.cancel()
        self._messages.dismiss("answer")


def describe(pattern: Pattern) -> Iterator[str]:
    """Sentences about the pattern. The fate comes last, since it can take far the longest."""
    pattern = drop_marks(pattern)
    if not pattern:
        yield "No cell is alive."
        return
    name = _catalogue_name(pattern)
    yield _contents(pattern, name)
    yield str(verdict := fate(pattern))
    if verdict.kind == "gun" and not name and (name := _gun_name(pattern, verdict)):
        yield f"It is the catalogue's {name}."


@lru_cache(maxsize=1)  # the menu asks for its chosen pattern at every frame
def from_catalogue(name: str) -> Pattern:
    file = catalogue_file(name)  # `load` would prefer a local file of that name
    assert file
    return formats.load(file)


def _contents(pattern: Pattern, name: str | None) -> str:
    if not pattern.rule.is_plain:  # so there is no census
        if pattern.rule.states == 2:
            return f"Its name is {name}." if name else f"It has {labels.cells(pattern.population)}."
        counts = sorted(pattern.state_counts.items(), key=lambda item: -item[1])
        parts = [f"{state_name(pattern.rule, state)}: {labels.rounded(n)}" for state, n in counts]
        more = "; …" if len(parts) > _MOST_LISTED else "."
        return f"Its cells are, by state, {'; '.join(parts[:_MOST_LISTED])}{more}"
    found = census(pattern)
    if not found.unidentified and [tally.count for tally in found.objects] == [1]:
        (only,) = found.objects
        code = shortened(only.apgcode)
        return f"Its name is {only.name} ({code})." if only.name else f"Its apgcode is {code}."
    return f"Its name is {name}." if name else _inventory(found)


def _catalogue_name(pattern: Pattern) -> str | None:
    shapes = _shapes(pattern)
    matching = (known for known in _known_under(pattern.rule) if known._tree.shape in shapes)
    return next((known.name for known in matching), None)


def _gun_name(gun: Pattern, verdict: Fate) -> str | None:
    """The catalogue's name for a gun in any phase, with its latest ships or without them."""
    assert verdict.since is not None
    assert verdict.period
    steady = gun.advance(verdict.since - gun.generation + verdict.period)
    shapes = _shapes(steady)
    for known in _known_under(gun.rule):
        if any(comment.startswith("Gun") for comment in known.comments):
            run = islice(known._stepper.steps(known._tree), _GUN_GENERATIONS)
            if any(tree.population == steady.population and tree.shape in shapes for tree in run):
                return known.name
    return None


def _known_under(rule: Rule) -> Iterator[Pattern]:
    patterns = map(from_catalogue, formats.catalogue())
    return (known for known in patterns if known.rule == without_grid(rule))


def _shapes(pattern: Pattern) -> list[object]:
    """The pattern's cells in each orientation that runs alike, wherever they lie."""
    turns = symmetries(without_grid(pattern.rule))
    return [pattern._tree.reorient(ORIENTATIONS[turn]).shape for turn in turns]


def _inventory(found: Census) -> str:
    if not found.objects:
        return f"It has {labels.cells(found.population)}, and no still life, oscillator or ship."
    parts = [str(tally) for tally in found.objects[:_MOST_LISTED]]
    if others := sum(tally.count for tally in found.objects[_MOST_LISTED:]):
        parts.append(counted(others, "other object"))
    if found.unidentified:
        parts.append(counted(found.unidentified, "other cell"))
    *most, last = parts
    return f"It holds {', '.join(most)} and {last}." if most else f"It holds {last}."
