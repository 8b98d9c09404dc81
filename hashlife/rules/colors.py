"""The colours of states, where a rule file gives none."""

from hashlife.rules.family import Color

BACKGROUND = (48, 48, 48)
RED, YELLOW = (255, 0, 0), (255, 255, 0)


def gradient(first: Color, last: Color, count: int) -> tuple[Color, ...]:
    """That many colours, evenly spaced from the first to the last."""
    shares = [step / max(count - 1, 1) for step in range(count)]
    channels = ([round(a + (b - a) * s) for s in shares] for a, b in zip(first, last, strict=True))
    return tuple(zip(*channels, strict=True))


def from_hex(words: str) -> tuple[Color, ...]:
    """The colours of words such as `ff8000`."""
    return tuple((red, green, blue) for red, green, blue in map(bytes.fromhex, words.split()))
