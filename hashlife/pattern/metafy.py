"""Patterns whose cells are themselves patterns, such as OTCA metapixels."""

from hashlife.base.errors import RuleError
from hashlife.base.geometry import enclosing, padded
from hashlife.base.integers import IntLike, as_count, as_positive, too_large
from hashlife.base.limits import MAGNITUDE
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.pattern.marks import has_marks, live_cells
from hashlife.pattern.pattern import Pattern, as_pattern, from_tree
from hashlife.tree.stamping import stamped
from hashlife.tree.tree import EMPTY, filled


def metafy(
    pattern: Pattern,
    off: Pattern,
    on: Pattern,
    *,
    spacing: IntLike | None = None,
    margin: IntLike = 1,
    progress: Progress = None,
) -> Pattern:
    """Puts `on` for each live cell and `off` for each dead one, out to `margin` round the box.

    The tile for the cell (x, y) is moved by `spacing` times (x, y) from where it is given. Tiles
    may overlap. By default `spacing` is the greatest power of two within the tiles' width. The
    result has the rule and the generation of the tiles.

    >>> dots, block = Pattern([(0, 0), (2, 0)]), Pattern([(0, 0), (1, 0), (0, 1), (1, 1)])
    >>> metafy(dots, Pattern(), block, spacing=10).box
    Box(x=0, y=0, width=22, height=2)
    """
    pattern, off, on = map(as_pattern, (pattern, off, on))
    if off and on and off.rule != on.rule:
        raise RuleError(f"the tiles must have one rule, but they have {off.rule} and {on.rule}")
    if not (off or on):
        raise ValueError("both tiles are empty")
    width = enclosing(tile._tree.bounds for tile in (off, on) if tile).width
    step = 1 << width.bit_length() - 1 if spacing is None else as_positive(spacing, "the spacing")
    live = live_cells(pattern._tree) if has_marks(pattern) else pattern._tree.occupied
    area, model = padded(live.bounds, as_count(margin, "the margin")), on or off
    if max(area.width, area.height) * step > 4 * MAGNITUDE:
        raise too_large("a cell's coordinate")
    dead = filled(area) - live if live and off else EMPTY
    with tracking(progress, "Placing tiles"):
        begin_part(0, 0)
        tree = stamped(live, on._tree, step)
        begin_part(0.5, 0.5)
        tree |= stamped(dead, off._tree, step)
    return from_tree(tree, model.rule, model.generation)
