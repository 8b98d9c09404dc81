"""`color_by`: sorting a pattern's cells into layers, each with a colour and a label for the legend.

A layer is a tree, so the cost depends on the distinct nodes, as it does for a plain picture.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from hashlife.base.geometry import Box
from hashlife.base.progress import check_cancelled
from hashlife.pattern.marks import drop_marks, live_cells
from hashlife.pattern.past import Past
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.rules.multistate import BOUNDARY_STATE
from hashlife.rules.rule import without_marks
from hashlife.tree.tree import EMPTY, Tree, union
from hashlife.viewer import labels

if TYPE_CHECKING:
    from hashlife.analysis.objects.species import Tally

ColorBy = Literal["object", "heading", "age", "history"]

# Any two of these, with black and grey, stay well apart under each kind of colour blindness, which
# the tests simulate. The commonest objects and headings get the first ones.
BLUE, VERMILION, LIME, AMBER = "#0072b2", "#d55e00", "#48d078", "#f8a818"
INDIGO, PINK, MAROON, PLUM, ROSE = "#2828a0", "#e8a0f0", "#800000", "#582868", "#884050"
BLACK, NEUTRAL, WHITE = "#111111", "#999999", "#ffffff"

_OBJECT_COLORS = BLUE, VERMILION, LIME, AMBER, INDIGO, PINK, MAROON, PLUM
_USUAL_COLORS = {"glider": BLUE, "block": VERMILION, "blinker": LIME, "beehive": AMBER}
_HEADING_COLORS = {
    "N": INDIGO,
    "NE": LIME,
    "E": PINK,
    "SE": BLUE,
    "S": MAROON,
    "SW": AMBER,
    "W": PLUM,
    "NW": VERMILION,
    "oblique": ROSE,
    "stationary": BLACK,
    "unidentified": NEUTRAL,
}
_OLDEST = 32  # older cells all look alike, so only this much of the past is run again
# The least age in each layer. Cells start hot, and cool as they grow old.
_AGE_COLORS = {
    1: "#f8b818",
    2: "#e0591c",
    4: "#8c1548",
    12: INDIGO,
    _OLDEST: BLACK,
}
_RECENT = 8  # generations for which a dead cell counts as active
_TRAIL = "#8fc1e8"
ALL_COLORS = *_HEADING_COLORS.values(), *_AGE_COLORS.values(), _TRAIL


class Layer(NamedTuple):
    label: str
    color: str
    cells: Tree


class Coloring(NamedTuple):
    """Layers that share no cell, and together make up `cells`.

    A pixel that holds several layers shows the one with the most cells there or, if they are
    `stacked`, the first. If there is a `region`, the cells outside it are left out.
    """

    title: str
    layers: tuple[Layer, ...]
    cells: Tree
    stacked: bool = False
    region: Box | None = None

    def crop(self, box: Box) -> "Coloring":
        layers = tuple(layer._replace(cells=layer.cells.crop(box)) for layer in self.layers)
        return self._replace(layers=layers, cells=self.cells.crop(box))

    def recolored(self, old: str, new: str) -> "Coloring":
        layers = (x._replace(color=new) if x.color == old else x for x in self.layers)
        return self._replace(layers=tuple(layers))

    @property
    def legend(self) -> tuple[str, tuple[tuple[str, str], ...]]:
        """The title, and each layer's label and colour."""
        return self.title, tuple((layer.label, layer.color) for layer in self.layers)


class Colorer(Protocol):
    """Colours all of a pattern or, where that saves work, only the region that is to be shown.

    It remembers what it has coloured, to keep the colours steady from frame to frame and to reuse
    work. It updates that memory in a single assignment, so a cancelled call leaves it sound.
    """

    def __call__(self, pattern: Pattern, region: Box | None = None) -> Coloring: ...


def new_colorer(color_by: ColorBy) -> Colorer:
    if color_by not in COLORERS:
        raise ValueError(f"can't colour by {color_by!r}; try {', '.join(COLORERS)}")
    return COLORERS[color_by]()


class ByObject:
    """The commonest objects each have a colour, which they keep for as long as they are common."""

    def __init__(self) -> None:
        self._colors: dict[str, str] = {}

    def __call__(self, pattern: Pattern, region: Box | None = None) -> Coloring:
        objects, unidentified = _split(pattern, region)
        counts: Counter[str] = Counter()
        trees = defaultdict(list)
        for tally, cells in objects.items():
            name = tally.name or tally.apgcode
            counts[name] += tally.count
            trees[name].append(cells)
        colors = self._assign([name for name, _ in counts.most_common(len(_OBJECT_COLORS))])
        layers = [
            Layer(labels.one_line(name, 22), color, union(trees.pop(name, [])))
            for name, color in colors.items()
        ]
        if trees:
            others = union(cells for kind in trees.values() for cells in kind)
            layers.append(Layer("other objects", BLACK, others))
        if unidentified:
            layers.append(Layer("unidentified", NEUTRAL, unidentified))
        return _within(pattern, "Object", layers, region)

    def _assign(self, commonest: list[str]) -> dict[str, str]:
        colors = dict(self._colors)
        for name in commonest:
            if name in colors:
                continue
            if len(colors) == len(_OBJECT_COLORS):
                del colors[next(old for old in reversed(colors) if old not in commonest)]
            free = [color for color in _OBJECT_COLORS if color not in colors.values()]
            promised = {_USUAL_COLORS.get(other) for other in commonest}
            usual = _USUAL_COLORS.get(name)
            colors[name] = min(free, key=lambda color: (color != usual, color in promised))
        self._colors = colors
        return colors


class ByHeading:
    """Each heading has the same colour in every picture."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def __call__(self, pattern: Pattern, region: Box | None = None) -> Coloring:
        objects, unidentified = _split(pattern, region)
        trees = defaultdict(list, {"unidentified": [unidentified]} if unidentified else {})
        for tally, cells in objects.items():
            heading = tally.heading or "stationary"
            trees[heading if heading in _HEADING_COLORS else "oblique"].append(cells)
        self._seen = seen = self._seen | set(trees)
        layers = [
            Layer(heading, color, union(trees[heading]))
            for heading, color in _HEADING_COLORS.items()
            if heading in seen
        ]
        return _within(pattern, "Heading", layers, region)


class ByAge:
    """A cell's age is the number of generations for which it has been in its present state."""

    def __init__(self) -> None:
        self._past = _RecentPast(_OLDEST)

    def __call__(self, pattern: Pattern, region: Box | None = None) -> Coloring:
        if crop := _past_of(pattern).crop:
            return self(_uncropped(pattern)).crop(crop)
        now, *earlier = self._past.before(pattern)
        at_least = [live(now)]  # the cells that are 1, 2, 3, ... generations old or more
        for then in earlier:
            check_cancelled()
            at_least.append(_unchanged(at_least[-1], now, then))
        # Nothing comes before generation 0. But a cell that was there when a later run began may
        # be of any age.
        start, is_short = _past_of(pattern).generation, len(at_least) < _OLDEST
        unknown = at_least[-1] if start and is_short else EMPTY
        at_least += [EMPTY] * (_OLDEST - len(earlier))
        layers = []
        for age, end in zip_longest(_AGE_COLORS, list(_AGE_COLORS)[1:]):
            if end is None:
                label, cells = f"{age} or more", at_least[age - 1]
            else:
                label = "1 (newborn)" if age == 1 else f"{age} to {end - 1}"
                cells = at_least[age - 1] - at_least[end - 1]
            layers.append(Layer(label, _AGE_COLORS[age], cells - unknown))
        if start and is_short:
            layers.append(Layer("unknown", NEUTRAL, unknown))
        title = f"Age, {_since(pattern)}" if is_short else "Age in generations"
        return Coloring(title, tuple(layers), at_least[0])


class ByHistory:
    """The live cells, over those that have just died, over all that were ever alive."""

    def __init__(self) -> None:
        self._past = _RecentPast(_RECENT + 1)
        self._known: tuple[Pattern, Tree] | None = None  # a pattern, and all that lived up to it

    def __call__(self, pattern: Pattern, region: Box | None = None) -> Coloring:
        if crop := _past_of(pattern).crop:
            return self(_uncropped(pattern)).crop(crop)
        start = _start_of(pattern)
        last, ever = self._known or (start, EMPTY)
        if not _leads_to(last, pattern):
            last, ever = start, EMPTY
        now, *earlier = map(live, self._past.before(pattern))
        recent = union(earlier)
        if pattern.generation - last.generation > _RECENT:
            ever |= _envelope(last, pattern.generation - last.generation)
        ever = now | recent | ever
        self._known = pattern, ever
        layers = (
            Layer("alive", BLACK, ever & now),
            Layer("died recently", VERMILION, (ever & recent) - now),
            Layer("died earlier", _TRAIL, ever - recent - now),
        )
        return Coloring(f"History, {_since(pattern)}", layers, ever, stacked=True)


COLORERS: dict[ColorBy, Callable[[], Colorer]] = {
    "object": ByObject,
    "heading": ByHeading,
    "age": ByAge,
    "history": ByHistory,
}


def carried_over(coloring: Coloring, edited: Pattern) -> Coloring:
    """The colouring as far as it still holds after an edit, with any new cells in grey."""
    layers = [*coloring.layers, Layer("new", NEUTRAL, live(edited) - coloring.cells)]
    return _within(edited, coloring.title, layers, None)


def by_state(tree: Tree, colors: Sequence[str], has_marks: bool) -> Coloring:
    """If the rule has marks, live cells lie on top of them, so that they show from far out."""
    states = sorted(tree.state_counts(), key=lambda state: has_marks and state % 2 == 0)
    layers = (Layer(str(state), colors[state], tree.where([state])) for state in states)
    return Coloring("State", tuple(layers), tree, stacked=has_marks)


class _RecentPast:
    """The last few generations of a pattern. Life can't run backwards, so they are run again."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._kept: list[Pattern] = []  # consecutive, and oldest first

    def before(self, pattern: Pattern) -> list[Pattern]:
        """The pattern and then the generations before it, as far as they are known."""
        start = _start_of(pattern)
        first = max(start.generation, pattern.generation - self._length + 1)
        kept = [earlier for earlier in self._kept if _leads_to(earlier, pattern)]
        run = [earlier for earlier in kept if earlier.generation >= first]
        if not run or run[0].generation > first:
            base = kept[-1] if kept and not run else start
            run = [base.advance(first - base.generation)]
        while run[-1].generation < pattern.generation - 1:
            check_cancelled()
            run.append(run[-1].advance())
        if run[-1].generation < pattern.generation:
            run.append(pattern)
        self._kept = run
        return run[::-1]


def _split(pattern: Pattern, region: Box | None) -> tuple[dict["Tally", Tree], Tree]:
    """The cells of each kind of object and heading, and the rest."""
    from hashlife.analysis.objects.listing import split_by_tally  # no plain picture needs it

    pattern = drop_marks(pattern)
    return split_by_tally(pattern._tree, pattern.rule, region, max_period=None)


def _past_of(pattern: Pattern) -> Past:
    """Where the pattern's run began. If it remembers none, one begins with the pattern itself."""
    return pattern._past or Past(pattern._tree, pattern.generation)


def _start_of(pattern: Pattern) -> Pattern:
    past = _past_of(pattern)._replace(crop=None)
    return from_tree(past.tree, pattern.rule, past.generation, past=past)


def _uncropped(pattern: Pattern) -> Pattern:
    start = _start_of(pattern)
    return start.advance(pattern.generation - start.generation)


def _leads_to(earlier: Pattern, later: Pattern) -> bool:
    """Whether the two are of one run, and in this order."""
    first, second = _past_of(earlier), _past_of(later)
    is_one_run = first.tree is second.tree and first.generation == second.generation
    return is_one_run and earlier.rule == later.rule and earlier.generation <= later.generation


def _since(pattern: Pattern) -> str:
    start = _past_of(pattern).generation
    if start == pattern.generation:
        return "with no past known"
    return f"from generation {labels.rounded(start)}"


def live(pattern: Pattern) -> Tree:
    """The cells that are alive, whatever their states. A cell that is only marked is not."""
    return live_cells(pattern._tree) if without_marks(pattern.rule) else pattern._tree.occupied


def _envelope(pattern: Pattern, generations: int) -> Tree:
    """The cells that are alive at some time in the next so many generations."""
    plain = drop_marks(pattern)
    if not without_marks(plain.rule):
        return plain.envelope(generations)._tree.occupied
    # The pattern has boundary cells, of state 6, so it must run under its rule with marks. The
    # envelope would then include its old marks too, so we first rub out all but the boundary.
    boundary = pattern.only(BOUNDARY_STATE)
    unmarked = pattern._with(live(pattern)) | boundary
    return (unmarked.envelope(generations) - boundary)._tree.occupied


def _unchanged(cells: Tree, now: Pattern, then: Pattern) -> Tree:
    """Those of the live cells that had the same state then."""
    if now.rule.states == 2:
        return cells & live(then)
    for plane, earlier in zip(now._tree.planes(), then._tree.planes(), strict=True):
        cells = cells - (plane ^ earlier)
    return cells


def _within(pattern: Pattern, title: str, layers: list[Layer], region: Box | None) -> Coloring:
    """A colouring of the live cells in the region.

    Intersecting each layer with the pattern lines its nodes up with the pattern's, which makes its
    blocks quick to count.
    """
    cells = live(pattern) if region is None else live(pattern).crop(region)
    aligned = tuple(layer._replace(cells=cells & layer.cells) for layer in layers)
    return Coloring(title, aligned, cells, region=region)
