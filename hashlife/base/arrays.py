"""NumPy, for modules that import it only when a function first needs it.

Importing NumPy is half of the start-up time of a command, so a plain jump does without it. NumPy
can't be imported again after an import that was cut short, so Ctrl-C waits until it is done.
"""

from hashlife.base.interrupts import deferred_interrupts

with deferred_interrupts():
    import numpy as np

__all__ = ["np"]
