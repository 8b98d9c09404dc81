"""The checker. It trusts jumps and set operations, and neither the finders nor the census.

Both kinds of certificate say that each piece of the pattern repeats at its own velocity, and that
pieces with different velocities keep out of each other's way. In `ash` the pieces stay the same
size. In `guns_and_puffers` they may stretch, which also covers rakes and breeders.

Each check returns the generation up to which its certificate is proved: `FOREVER` if it is
accepted, and the certificate's own generation if it is false from the start. Anything between is
the generation at which two pieces may meet.
"""

import math

FOREVER = math.inf
