"""`hashlife view`."""

from typing import TYPE_CHECKING

import hashlife
from hashlife.cli import options
from hashlife.cli.picture_options import color_by_option

if TYPE_CHECKING:
    from hashlife.viewer.coloring import ColorBy


@options.pattern_command(metavar="[PATTERN]", required=False)
@color_by_option
def view(source: str | None, setup: options.Setup, color_by: "ColorBy | None") -> None:
    """Open a window to run, edit and explore a pattern.

    With no PATTERN it opens on a random soup. Each button shows its key.

    Example: hashlife view gosper-gun
    """
    from hashlife.viewer.window import commands, display

    display.require_display()
    if source is None:
        pattern = commands.random_soup(hashlife.Rule(setup.rule or "B3/S23"))
    else:
        pattern = setup.open_to_show(source)
    hashlife.view(setup.jump(pattern), color_by=color_by)
