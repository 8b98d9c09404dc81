"""The window in a notebook, where ipympl shows it in a browser that may be on another machine."""

import io
import json
import uuid
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import Image, Javascript, display
from ipywidgets import Layout, Output, Textarea, VBox
from matplotlib.figure import Figure

from hashlife.viewer.window.display import close, detach

# The browser's answer comes back as if it had been typed into a hidden box. `null` is a refusal.
_SCRIPT = """
Promise.resolve().then(() => navigator.clipboard.%s).catch(() => null).then((text) => {
  const box = document.querySelector(".%s textarea");
  box.value = JSON.stringify([%d, text]);
  box.dispatchEvent(new Event("input", { bubbles: true }));
});
"""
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
        self._run(f"writeText({json.dumps(text)})", None)

    def read(self, deliver: Callable[[str], None]) -> None:
        self._run("readText()", deliver)

    def _run(self, call: str, deliver: Callable[[str], None] | None) -> None:
        self._requests, self._deliver = self._requests + 1, deliver
        self._scripts.outputs = ()
        script = _SCRIPT % (call, self._css_class, self._requests)
        self._scripts.append_display_data(Javascript(script))

    def _on_answer(self, change: Any) -> None:
        request, text = json.loads(change.new)
        if request != self._requests:
            return
        self._scripts.outputs = ()  # a script that stayed would run again when the page is reloaded
        deliver, self._deliver = self._deliver, None
        if deliver:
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
        detach(self._figure)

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
            close(self._figure)
