"""A grid with joined edges, seen as the plane that its images cover."""

from itertools import pairwise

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


def folded(tree: Tree, grid: Grid) -> Tree:
    """The cells of the grid that are seen at those of these places which lie outside it."""
    outside = tree - tree.crop(grid.clip(tree.bounds))
    images = grid.images(outside.bounds) if outside else ()
    return Tree.from_cells(
        [one.source(*at) for one in images for at in outside.crop(one.box).cells()]
    )


def wrapped(tree: Tree, torus: Grid) -> Tree:
    """Cells that have been moved along a torus, brought back onto the grid."""
    if tree.box is None or torus.clearance(tree.box) >= 0:
        return tree
    images = torus.images(tree.box)
    return joined(tree.crop(image.box).shift(-image.dx, -image.dy) for image in images)


def laid_flat(tree: Tree, torus: Grid) -> tuple[Tree, bool]:
    """One copy of the torus's cells on the plane, cut open along its widest empty bands.

    The second value is false if a cut had no empty band to follow, or a choice of two as wide.
    """
    dx, dy, is_sure = 0, 0, True
    # Crossing a shifted join slides cells along the other axis, so that join is placed first.
    for across in (True, False) if torus.shift_y else (False, True):
        side, edge = (torus.width, torus.left) if across else (torus.height, torus.top)
        if not side or not tree:
            continue
        lines = _occupied_lines(tree.occupied, across)
        gaps = sorted((after - line, after) for line, after in pairwise([lines[-1] - side, *lines]))
        width, after = gaps[-1]
        is_sure &= width > 1 and (len(gaps) == 1 or gaps[-2][0] < width)
        move = (edge - after, 0) if across else (0, edge - after)
        tree, dx, dy = wrapped(tree.shift(*move), torus), dx + move[0], dy + move[1]
    return tree.shift(-dx, -dy), is_sure


def _occupied_lines(tree: Tree, across: bool) -> list[int]:
    """The x of each column that has a cell, or else the y of each row. It folds the rest away."""
    while (box := tree.bounds)[3 if across else 2] > 1:
        dx, dy = (0, -(-box.height // 2)) if across else (-(-box.width // 2), 0)
        half = Box(box.x, box.y, dx or box.width, dy or box.height)
        tree = (tree | tree.shift(-dx, -dy)).crop(half)
    return [x if across else y for x, y in tree.cells()]
