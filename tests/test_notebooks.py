"""Each notebook runs from top to bottom, draws its pictures, and complains of nothing."""

import base64
import io
import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

import hashlife

ROOT = Path(__file__).resolve().parents[1]

# With the number of pictures and animations in each.
NOTEBOOKS = {
    "1-first-tour.ipynb": 9,
    "2-how-hashlife-works.ipynb": 4,
    "3-guns-and-gliders.ipynb": 7,
    "4-huge-patterns.ipynb": 9,
    "5-glider-collisions.ipynb": 4,
}


def read(name):
    return nbformat.read(ROOT / "notebooks" / name, as_version=4)


def is_picture(output):
    data = output.get("data", {})
    return "image/png" in data or "data:image/" in data.get("text/html", "")


def test_every_notebook_is_listed_and_holds_no_outputs():
    assert {path.name for path in (ROOT / "notebooks").glob("*.ipynb")} == set(NOTEBOOKS)
    for name in NOTEBOOKS:
        assert not any(cell.get("outputs") for cell in read(name).cells), name


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_draws_its_pictures_without_errors_or_warnings(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delenv("MPLBACKEND", raising=False)  # so that the kernel draws inline
    notebook = read(name)
    same_package = f"assert hashlife.__file__ == {hashlife.__file__!r}, hashlife.__file__"
    notebook.cells.append(nbformat.v4.new_code_cell(same_package))

    NotebookClient(notebook, timeout=120).execute()  # raises at a cell that fails

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert sum(map(is_picture, outputs)) == NOTEBOOKS[name]
    if any("%matplotlib widget" in cell.source for cell in notebook.cells):
        # A widget is not shrunk to fit, and a screen of 1280 pixels leaves it about 850.
        pngs = [out.data["image/png"] for out in outputs if "image/png" in out.get("data", {})]
        assert max(Image.open(io.BytesIO(base64.b64decode(png))).width for png in pngs) <= 850
