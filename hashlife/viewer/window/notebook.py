"""The window in a notebook, where ipympl shows it in a browser that may be on another machine."""

import io
import json
import uuid
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import Image, Javascript, display
from ipywidgets import Layout, Output, Textarea, VBox
from matplotlib import pyplot
from matplotlib.figure import Figure

# The browser's answer comes back as if it had been typed into a hidden box. `null` is a refusal.
_READ_SCRIPT = """
Promise.resolve().then(() => navigator.clipboard.readText()).catch(() => null).then((text) => {
  const box = document.querySelector(".%s textarea");
  box.value = JSON.stringify([%d, text]);
  box.dispatchEvent(new Event("input", { bubbles: true }));
});
"""
_WRITE_SCRIPT = "navigator.clipboard?.writeText(%s).catch(() => {});"
_HINT = "If the browser keeps its clipboard from the window, copy and paste through this box."


class BrowserClipboard:
    """The clipboard of the machine that the browser is on, reached by short scripts.

    A browser may refuse them, and always does without HTTPS or localhost. So a box under the window
    shows what was copied, and is pasted from in that case.
    """

    def __init__(self) -> None:
        self._box = Textarea(placeholder=_HINT, rows=1, layout=Layout(width="100%"))
        self._answer = Textarea(layout=Layout(display="none"))
        self._scripts = Output(layout=Layout(display="none"))
        self.widgets = VBox([self._box, self._answer, self._scripts], layout=Layout(width="46em"))
        self._css_class = f"hashlife-{uuid.uuid4().hex}"
        self._answer.add_class(self._css_class)
        self._answer.observe(self._on_answer, "value")
        self._requests = 0  # numbers make each script and answer differ from the last
        self._deliver: Callable[[str], None] | None = None

    def write(self, text: str) -> None:
        self._box.value = text
        self._run(_WRITE_SCRIPT % json.dumps(text))

    def read(self, deliver: Callable[[str], None]) -> None:
        self._deliver = deliver
        self._run(_READ_SCRIPT % (self._css_class, self._requests))

    def _run(self, script: str) -> None:
        self._requests += 1
        self._scripts.outputs = ()
        self._scripts.append_display_data(Javascript(script))

    def _on_answer(self, change: Any) -> None:
        deliver, self._deliver = self._deliver, None
        if deliver:
            text = json.loads(change.new)[1]
            deliver(self._box.value if text is None else text)


class NotebookHost:
    """Shows a window's figure in the running cell, and closes it when that cell runs again."""

    def __init__(self, figure: Figure) -> None:
        self.clipboard = BrowserClipboard()
        self._figure = figure
        self._shell: Any = get_ipython()
        self._cell_id = self._shell.get_parent().get("metadata", {}).get("cellId")

    def show(self, on_close: Callable[[], None]) -> None:
        canvas: Any = self._figure.canvas
        canvas.capture_scroll = True
        canvas.toolbar_visible = canvas.header_visible = canvas.footer_visible = False
        output, destroy = display(canvas, display_id=True), canvas.manager.destroy
        display(self.clipboard.widgets)

        # ipympl sends no close event, and a browser goes on showing a canvas that is destroyed.
        def close_and_destroy() -> None:
            canvas.manager.destroy = destroy
            self._shell.events.unregister("pre_run_cell", self._before_cell)
            on_close()
            self._figure.savefig(png := io.BytesIO(), format="png", dpi="figure")
            width = round(canvas.get_width_height()[0])
            output.update(Image(png.getvalue(), width=width))
            for widget in self.clipboard.widgets, *self.clipboard.widgets.children:
                widget.close()
            destroy()

        canvas.manager.destroy = close_and_destroy
        self._shell.events.register("pre_run_cell", self._before_cell)

    def _before_cell(self, info: Any) -> None:
        if self._cell_id and info.cell_id == self._cell_id:
            pyplot.close(self._figure)
