"""A user of the window, whose keys and mouse are matplotlib's own events, with no display."""

from matplotlib.backend_bases import KeyEvent, MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from hashlife.viewer.window.layout import INCHES
from hashlife.viewer.window.window import Window


class Canvas(FigureCanvasAgg):
    """Draws only when a test looks, which saves most of the time."""

    def draw_idle(self):
        pass


class Clipboard:
    text = ""

    def write(self, text):
        self.text = text

    def read(self, deliver):
        deliver(self.text)


def finish(session):
    """The session's pattern, once its jump has ended."""
    while session.job:
        session.job.join(60)
        session.poll()
    return session.pattern


class User:
    """Each action waits for the window to finish, and returns its pattern."""

    def __init__(self, pattern, color_by=None, dpi=100, inches=INCHES, canvas=None):
        self.canvas, self.clipboard = canvas or Canvas(Figure(inches, dpi)), Clipboard()
        self.window = Window(self.canvas.figure, pattern, color_by, self.clipboard)
        self.commands, self.panel = self.window._commands, self.window._panel
        self.screen, self.session = self.commands.screen, self.commands.session

    def send(self, kind, name, *arguments, **options):
        self.canvas.callbacks.process(name, kind(name, self.canvas, *arguments, **options))

    def press(self, *keys):
        for key in keys:
            self.send(KeyEvent, "key_press_event", key)
        return self.settle()

    def type(self, box_key, text):
        return self.press(box_key, *text, "enter")

    def drag(self, start, *path, button=1, modifiers=()):
        """Through some pixels."""
        self.send(MouseEvent, "button_press_event", *start, button, modifiers=modifiers)
        for place in path:
            self.send(MouseEvent, "motion_notify_event", *place, buttons=[button])
        self.send(MouseEvent, "button_release_event", *(start, *path)[-1], button)
        return self.settle()

    def pixel(self, cell):
        return self.screen.ax.transData.transform(cell)

    def stroke(self, *cells, **options):
        return self.drag(*map(self.pixel, cells), **options)

    def click(self, x, y, **options):
        return self.stroke((x, y), **options)

    def point(self, x, y):
        self.send(MouseEvent, "motion_notify_event", *self.pixel((x, y)))
        return self.settle()

    def push(self, label):
        buttons = {button.action.label: button for button in self.panel.notice.buttons}
        return self.drag((self.panel.buttons | buttons)[label].within.transform((0.5, 0.5)))

    def select(self, corner, other):
        self.press("e", "k")
        self.stroke(corner, other)
        return self.session.selection

    def settle(self):
        while True:
            self.window._next_frame = 0
            self.window._tick()
            if self.is_closed or not self.commands.jobs:
                return self.window.pattern
            self.commands.jobs[0].join(60)

    @property
    def message(self):
        return self.screen._message.get_text().replace("\n", " ")

    @property
    def notice(self):
        """The text of the question, warning or answer that is on show, if any."""
        bar = self.panel.notice
        return bar._words.get_text().replace("\n", " ") if bar.get_visible() else ""

    @property
    def is_closed(self):
        return self.window._is_closed
