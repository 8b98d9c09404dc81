"""Follow: moving the window's camera so that the whole pattern stays in view."""

from dataclasses import replace

from hashlife.base.geometry import Box, enclosing, padded
from hashlife.pattern.pattern import Pattern
from hashlife.viewer.camera import Camera, with_grid_edges
from hashlife.viewer.window.screen import Screen

# The view closes in only once the pattern could be shown this many times larger. With less, it
# would zoom in and out with each period of an oscillator.
_SHRINKAGE = 3


class Follower:
    """The camera stands still until the pattern reaches the edge, and then centres it again.

    So a ship is seen to fly across the grid, and most frames need no new ticks, which are slow to
    draw. Panning turns Follow off, and so does zooming in until the pattern no longer fits.
    """

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.is_on = False
        self._camera = screen.camera  # as it was last seen: any difference is the user's doing
        self._closest = 0  # the zoom that the user last chose
        self._seen: Pattern | None = None

    def fit(self, pattern: Pattern) -> None:
        self._aim(Camera.fitting(_box_of(pattern), *self._screen.size))
        self._closest, self._seen = Camera.fitting(None, *self._screen.size).zoom, pattern

    def toggle(self) -> None:
        self.is_on = not self.is_on
        self._camera, self._seen = self._screen.camera, None
        self._closest = max(self._closest, self._camera.zoom)

    def poll(self, pattern: Pattern) -> None:
        camera, seen, self._seen = self._screen.camera, self._seen, pattern
        if self.is_on and camera != self._camera:
            self.is_on = camera.zoom != self._camera.zoom and self._shows(_box_of(seen or pattern))
            self._camera, self._closest = camera, camera.zoom
        if not self.is_on or pattern is seen or not (box := _box_of(pattern)):
            return
        is_edit = seen is not None and seen.generation == pattern.generation
        if is_edit and self._shows(box):
            return
        # Room to grow is left round the pattern, or a gun would move the camera at every step.
        wanted = Camera.fitting(padded(box, max(box[2:]) // 16), *self._screen.size)
        wanted = replace(wanted, zoom=min(wanted.zoom, self._closest))
        has_shrunk = camera.cells_per_pixel >= _SHRINKAGE * wanted.cells_per_pixel
        if has_shrunk or not self._shows(padded(box, 1)):
            self._aim(wanted if has_shrunk else replace(wanted, zoom=min(wanted.zoom, camera.zoom)))

    def _shows(self, box: Box | None) -> bool:
        view = self._screen.extent.box
        return box is None or enclosing([view, box]) == view

    def _aim(self, camera: Camera) -> None:
        self._camera = camera
        self._screen.aim(camera)


def _box_of(pattern: Pattern) -> Box | None:
    return with_grid_edges(pattern.box, pattern.rule.grid)
