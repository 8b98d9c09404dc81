"""`hashlife image -o page.html`."""

import pytest
from reader import Reader

from hashlife import load


def test_the_command_saves_the_start_and_the_end_and_opens_on_the_region(
    command, open_tab, tmp_path
):
    path, far = tmp_path / "gun.HTML", 10**20
    done = command("image", "gosper-gun", "-g", "1e30", "--region", "1e20,1e20,41,21", "-o", path)
    assert done.returncode == 0, done.stderr
    reader = Reader(open_tab(path, 800, 400))
    assert (reader.text("generation"), reader.text("count")) == ("10³⁰", "2 / 2")
    assert reader.view()[:2] == (far + 20, far + 10)
    reader.look_at(far + 60, far + 50, -3)  # the cells outside the region are there too
    reader.check_cells(load("gosper-gun").advance(10**30), far + 60, far + 50)
    reader.press("[")
    assert (reader.text("generation"), reader.text("population")) == ("0", "36")


@pytest.mark.parametrize("option", [["--size", "800x600"], ["--color-by", "age"]])
def test_the_command_refuses_an_option_that_a_page_would_ignore(option, command, tmp_path):
    path = tmp_path / "page.html"
    done = command("image", "glider", *option, "-o", path)
    assert done.returncode == 2
    assert f"{option[0]} is not for a page" in done.stderr
    assert not path.exists()
