"""The errors that the package raises."""


class HashLifeError(Exception):
    """The base of every error of ours."""


class FormatError(HashLifeError, ValueError):
    """A pattern can't be read from, or written in, a file format."""


class RuleError(HashLifeError, ValueError):
    """A rule is misspelt or unsupported, or two rules that must agree don't."""


class LimitError(HashLifeError, ValueError):
    """A number, a file or an array is past one of the stated limits."""


class MemoryBudgetError(HashLifeError, MemoryError):
    """The patterns in use don't fit the memory budget, or the system refused memory."""


for _error in HashLifeError, *HashLifeError.__subclasses__():
    _error.__module__ = "hashlife"  # the name that a traceback shows and a pickle stores
