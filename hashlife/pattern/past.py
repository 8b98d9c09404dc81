"""What a pattern remembers of where it came from, for pictures of its age and history."""

from typing import NamedTuple

from hashlife.base.geometry import Box, Orientation, enclosing
from hashlife.tree.tree import Tree


class Past(NamedTuple):
    """The cells at the start of a run. Life can't run backwards, so the rest is run again.

    Advancing `tree` from `generation`, and then keeping only what is in `crop`, gives the pattern.
    """

    tree: Tree
    generation: int
    crop: Box | None = None

    def shifted(self, dx: int, dy: int) -> "Past":
        crop = self.crop and self.crop._replace(x=self.crop.x + dx, y=self.crop.y + dy)
        return Past(self.tree.shift(dx, dy), self.generation, crop)

    def reoriented(self, orientation: Orientation) -> "Past":
        if crop := self.crop:
            corners = (crop.x, crop.y), (crop.right - 1, crop.bottom - 1)
            crop = enclosing(Box(*orientation.apply(*corner), 1, 1) for corner in corners)
        return Past(self.tree.reorient(orientation), self.generation, crop)

    def cropped(self, box: Box) -> "Past | None":
        """`None` if nothing is left."""
        old = self.crop or box
        x, y = max(box.x, old.x), max(box.y, old.y)
        both = Box(x, y, min(box.right, old.right) - x, min(box.bottom, old.bottom) - y)
        return self._replace(crop=both) if min(both.width, both.height) > 0 else None
