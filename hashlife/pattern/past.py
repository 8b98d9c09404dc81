"""What a pattern remembers of where it came from, for pictures of its age and history."""

from typing import NamedTuple

from hashlife.base.geometry import Box, Orientation, intersection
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
        crop = self.crop and orientation.apply_to_box(self.crop)
        return Past(self.tree.reorient(orientation), self.generation, crop)

    def cropped(self, box: Box) -> "Past | None":
        """`None` if nothing is left."""
        both = intersection(box, self.crop or box)
        return self._replace(crop=both) if min(both.width, both.height) > 0 else None
