"""What a checkpoint from before version 2.0 needs to know of rules, in order to resume."""

import re

from hashlife.rules.larger_than_life import LargerThanLife
from hashlife.rules.rule import Rule

_ESCAPE = r"\\x[0-9a-f]{2}|\\u[0-9a-f]{4}"


def spelling_in_digests(rule: Rule) -> str:
    """The rule as those releases spelt it. A checkpoint's digest includes this spelling."""
    family = rule._family
    if isinstance(family, LargerThanLife) and family.fits_older_spelling:
        return str(rule).replace(str(family), family.older_spelling)
    # They left control characters in a rule file's name as they were, and we spell them out.
    return re.sub(_ESCAPE, lambda code: chr(int(code[0][2:], 16)), str(rule))


def stored_other_cells(rule: Rule) -> bool:
    """Whether those releases stored the live cells, and we store what differs from a background."""
    return isinstance(rule._family, LargerThanLife) and rule.has_b0 and rule.grid is not None
