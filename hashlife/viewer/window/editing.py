"""Drawing, selecting and pasting. A selection is cut from the tree, so it may be of any size."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hashlife.base.geometry import ORIENTATIONS, Box, Transform, enclosing, overlap
from hashlife.pattern.marks import live_cells
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import Rule, without_marks
from hashlife.tree.tree import Cell, Tree
from hashlife.viewer.window.session import Session


class Clip(NamedTuple):
    """Cells that are being copied or moved, with the box that was selected round them."""

    cells: Tree
    box: Box

    def shifted(self, dx: int, dy: int) -> "Clip":
        x, y, width, height = self.box
        return Clip(self.cells.shift(dx, dy), Box(x + dx, y + dy, width, height))

    def moved_to(self, corner: Cell) -> "Clip":
        return self.shifted(corner[0] - self.box.x, corner[1] - self.box.y)

    def transformed(self, name: Transform) -> "Clip":
        """Turned or flipped about its centre. Four quarter turns bring it back to where it was."""
        orientation, (x, y, width, _) = ORIENTATIONS[name], self.box
        turned = Clip(self.cells.reorient(orientation), orientation.apply_to_box(self.box))
        # Half a cell is rounded towards zero, so that the next turn takes the same amount back.
        excess = width - turned.box.width
        half = excess // 2 if excess > 0 else -(-excess // 2)
        return turned.moved_to((x + half, y - half))


class _Placed(NamedTuple):
    """How `result` was made: a clip was laid over what is `beneath`."""

    result: Pattern
    clip: Clip
    beneath: Tree


class Editor:
    """Changes a session's pattern and selection. Each change is one step of its undo history.

    `floating` is a clip that is being pasted or dragged. It joins the pattern when it is dropped.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self.floating: Clip | None = None
        self.paste_rule: Rule | None = None  # while pasting, the rule that the pattern will take
        self._state = 1
        self._placed: _Placed | None = None

    @property
    def is_pasting(self) -> bool:
        return self.paste_rule is not None

    @property
    def state(self) -> int:
        """The state that is drawn."""
        return min(self._state, self._session.pattern.rule.states - 1)

    def choose_state(self, state: int) -> None:
        self._state = state % self._session.pattern.rule.states

    def state_to_draw_from(self, cell: Cell) -> int:
        """As in Golly, a stroke erases if it starts on a cell that has the chosen state."""
        return 0 if self._session.pattern.state(*cell) == self.state else self.state

    def draw(
        self, start: Cell, end: Cell, state: int, view: Box, *, continues: bool = False
    ) -> None:
        """Sets the cells in view on a line. One that `continues` a stroke is undone with it."""
        pattern, grid = self._session.pattern, self._session.pattern.rule.grid
        room = grid.clip(view) if grid else view
        cells = [cell for cell in line(start, end) if overlap(room, Box(*cell, 1, 1))]
        if not cells:
            if continues:
                return
            raise ValueError("that cell is outside the grid")
        stroke = Pattern(dict.fromkeys(cells, state or 1), rule=pattern.rule)._tree
        tree = stroke | pattern._tree if state else pattern._tree - stroke
        self._session.edit(pattern._with(tree), self._session.selection, continues=continues)

    def select(self, box: Box | None, *, continues: bool = False) -> None:
        if box and (grid := self._session.pattern.rule.grid):
            box = grid.clip(box)
        self._session.select(box if box and box.width and box.height else None, continues=continues)

    def select_all(self) -> None:
        if not (box := self._session.pattern.box):
            raise ValueError("there are no cells to select")
        self.select(box)

    def selected(self) -> Clip:
        if not (box := self._session.selection):
            raise ValueError("nothing is selected")
        return Clip(self._session.pattern._tree.crop(box), box)

    def delete(self) -> None:
        clip, pattern = self.selected(), self._session.pattern
        self._session.edit(pattern._with(pattern._tree - clip.cells), clip.box)

    def delete_outside(self) -> None:
        clip = self.selected()
        self._session.edit(self._session.pattern._with(clip.cells), clip.box)

    def move(self, change: Callable[[Clip], Clip]) -> None:
        """Shifts, turns or flips the floating clip, or else the selected cells."""
        if self.floating:
            self.floating = change(self.floating)
        else:
            clip, beneath = self._lift()
            self._place(change(clip), beneath)

    def transform(self, name: Transform) -> None:
        self.move(lambda clip: clip.transformed(name))

    def start_paste(self, clip: Clip, rule: Rule) -> None:
        self.floating, self.paste_rule = clip, rule

    def start_drag(self) -> None:
        self.floating = self._lift()[0]

    def drop(self) -> None:
        """Lays the floating clip over the pattern, and selects it."""
        assert self.floating
        if self.is_pasting:
            self._place(self.floating, self._session.pattern._tree)
            self.cancel()  # only now, so that a paste that is refused can be tried elsewhere
            return
        clip, self.floating = self.floating, None
        if clip != self._lift()[0]:
            self._place(clip, self._lift()[1])

    def cancel(self) -> None:
        self.floating = self.paste_rule = None

    def _lift(self) -> tuple[Clip, Tree]:
        """The selected cells, and the rest.

        If the selection was placed by the last edit, only its own cells are lifted. So it can be
        moved across other cells, a step at a time, without sweeping them along.
        """
        session, placed = self._session, self._placed
        if placed and placed.result is session.pattern and placed.clip.box == session.selection:
            return placed.clip, placed.beneath
        clip = self.selected()
        return clip, session.pattern._tree - clip.cells

    def _place(self, clip: Clip, beneath: Tree) -> None:
        if clip.cells and not self._is_on_grid(clip.cells.bounds):
            raise ValueError("some of the cells would lie outside the grid")
        pattern, cells = self._session.pattern, clip.cells
        if self.paste_rule and self.paste_rule != pattern.rule:
            pattern = pattern.replace(rule=self.paste_rule)
        if without_marks(pattern.rule):  # a dead cell's mark must not kill a live cell beneath it
            cells -= live_cells(beneath) - live_cells(cells)
        result = pattern._with(cells | beneath)
        self._session.edit(result, clip.box)
        self._placed = _Placed(result, clip, beneath)

    def _is_on_grid(self, box: Box) -> bool:
        grid = self._session.pattern.rule.grid
        return grid is None or grid.clip(box) == box


def box_between(first: Cell, second: Cell) -> Box:
    """The box that has these cells at opposite corners."""
    return enclosing([Box(*first, 1, 1), Box(*second, 1, 1)])


def line(start: Cell, end: Cell) -> Iterator[Cell]:
    """The cells from one to the other, with no gaps however fast the mouse has moved.

    >>> list(line((0, 0), (4, 1)))
    [(0, 0), (1, 0), (2, 1), (3, 1), (4, 1)]
    """
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy), 1)
    for step in range(steps + 1):
        yield x + (2 * dx * step + steps) // (2 * steps), y + (2 * dy * step + steps) // (2 * steps)
