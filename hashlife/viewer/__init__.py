"""Pictures, animations and the window, on matplotlib."""

from hashlife.viewer.animation import animate
from hashlife.viewer.plotting import notebook_png, plot
from hashlife.viewer.window import view

__all__ = ["animate", "notebook_png", "plot", "view"]
