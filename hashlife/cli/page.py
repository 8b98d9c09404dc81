"""`hashlife image -o page.html`."""

from hashlife import Box
from hashlife.cli import options
from hashlife.cli.output import show_progress
from hashlife.viewer.page.saving import write_page


def save_as_page(
    source: str,
    jump: options.Jump,
    rule: str | None,
    marks: bool | None,
    output: str,
    region: Box | None,
) -> None:
    """A page that opens at the generation asked for, and also holds the pattern as it began."""
    pattern = options.open_to_show(source, rule, marks)
    write_page(pattern, output, [jump.generations(pattern), 0], region, show_progress())
