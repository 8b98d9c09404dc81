"""Showing a user's text, such as a pattern's name, as text."""


def printable(text: str) -> str:
    r"""The text with the characters that a terminal would act on spelt out.

    >>> print(printable("two\nlines"))
    two\nlines
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
