"""Reading drawn pictures back, as an eye would."""

import time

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


def is_floating(pixels):
    """Where the window shows cells that are being pasted or dragged."""
    return (np.asarray(pixels)[..., :3] == (213, 94, 0)).all(axis=2)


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


def colors_at(ax, points):
    """The (red, green, blue) at each data point."""
    pixels = drawn(ax.figure)
    places = ax.transData.transform(np.array(points, float))
    return [tuple(pixels[int(len(pixels) - y), int(x)].tolist()) for x, y in places]


def color_at(ax, point):
    return colors_at(ax, [point])[0]


def wait_for(look, accept, seconds=60):
    deadline = time.monotonic() + seconds
    while not accept(seen := look()):
        assert time.monotonic() < deadline, f"still {seen!r}"
        time.sleep(0.02)
    return seen
