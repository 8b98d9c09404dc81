"""A grid with joined edges, seen as the plane that its images cover."""

from hashlife.base.geometry import ORIENTATIONS, Box, overlap
from hashlife.rules.grid import Grid, Image
from hashlife.tree.states import joined
from hashlife.tree.tree import Tree


def cells_of_image(image: Image, tree: Tree) -> Tree:
    """The grid's cells as one of its images shows them."""
    part = tree.crop(image.source_box)
    if part and image.orientation != ORIENTATIONS["identity"]:
        part = part.reorient(image.orientation)
    return part.shift(image.dx, image.dy)


def unfolded(tree: Tree, grid: Grid, area: Box) -> Tree:
    """What an area of the plane shows of the grid's cells and of their images."""
    images = (image for image in grid.images(area) if overlap(image.source_box, tree.bounds))
    return joined(cells_of_image(image, tree) for image in images)


def wrapped(tree: Tree, torus: Grid) -> Tree:
    """Cells that have been moved along a torus, brought back onto the grid."""
    if tree.box is None or torus.clearance(tree.box) >= 0:
        return tree
    images = torus.images(tree.box)
    return joined(tree.crop(image.box).shift(-image.dx, -image.dy) for image in images)
