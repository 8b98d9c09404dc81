"""The stated limits. docs/limits.md lists them for users."""

MAGNITUDE_BITS = 10_000
MAGNITUDE = 1 << MAGNITUDE_BITS  # coordinates and generations stay below it

MAX_ARRAY_CELLS = 1 << 30
MAX_SOUP_CELLS = 1 << 32

MIN_MEMORY = 1 << 20
MAX_THREADS = 1024
