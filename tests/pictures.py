"""Reading drawn pictures back, as an eye would."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure


def new_axes(inches=(5, 4), dpi=100):
    figure = Figure(inches, dpi)
    FigureCanvasAgg(figure)
    return figure.add_subplot()


def drawn(figure):
    """The figure's pixels, as [row, column, RGB]."""
    figure.canvas.draw()
    return np.array(figure.canvas.buffer_rgba())[..., :3].astype(int)


def is_green(pixels):
    pixels = np.asarray(pixels).astype(int)
    return pixels[..., 1] - pixels[..., 0] > 25


def inside(ax):
    """The pixels of the axes alone."""
    pixels = drawn(ax.figure)
    left, bottom, right, top = (int(edge + 0.5) for edge in ax.bbox.extents)
    return pixels[len(pixels) - top : len(pixels) - bottom, left:right]


def green_points(ax, points):
    """Those of the data points at which the axes are green."""
    green = is_green(drawn(ax.figure))
    places = ax.transData.transform(np.array(points, float))
    return {
        point
        for point, (x, y) in zip(points, places, strict=True)
        if green[int(len(green) - y), int(x)]
    }


def grid(x, y, width, height):
    return [(x + column, y + row) for row in range(height) for column in range(width)]
