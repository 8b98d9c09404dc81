"""The errors that the package raises."""


class HashLifeError(Exception):
    """The base of every error of ours."""

    __module__ = "hashlife"


class FormatError(HashLifeError, ValueError):
    """A pattern can't be read from, or written in, a file format."""

    __module__ = "hashlife"


class RuleError(HashLifeError, ValueError):
    """A rule is misspelt or unsupported, or two rules that must agree don't."""

    __module__ = "hashlife"


class LimitError(HashLifeError, ValueError):
    """A number, a file or an array is past one of the stated limits."""

    __module__ = "hashlife"


class MemoryBudgetError(HashLifeError, MemoryError):
    """The patterns in use don't fit the memory budget, or the system refused memory."""

    __module__ = "hashlife"
