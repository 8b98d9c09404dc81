"""Golly as an oracle. Its macrocell output is read here, with no code of the package's."""

import subprocess
from functools import cache


def run(bgolly, source, generations, output):
    """Has bgolly open a file, advance it, and save it. Only macrocell keeps the position."""
    # Its HashLife is quick only where the generations are a small multiple of a power of two.
    options = ["-a", "HashLife", "-q", "-q", "-m", generations, "-i", max(generations, 1)]
    command = [bgolly, *map(str, options), "-o", output, source]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    return output


def macrocell_cells(path):
    """The live cells of a clean macrocell file."""
    lines = [None] + [line for line in path.read_text("latin-1").split("\n") if _is_node(line)]

    @cache
    def level(number):
        return int(lines[number].split()[0]) if lines[number][0].isdigit() else 3

    def cells(number, left, top):
        if number and level(number) == 3:
            for y, row in enumerate(lines[number].split("$")):
                yield from ((left + x, top + y) for x, cell in enumerate(row) if cell == "*")
        elif number:
            half = 1 << (level(number) - 1)
            for place, child in enumerate(lines[number].split()[1:]):
                yield from cells(int(child), left + place % 2 * half, top + place // 2 * half)

    root = len(lines) - 1
    half = root and 1 << (level(root) - 1)
    return set(cells(root, -half, 1 - half))


def _is_node(line):
    return line and line[0] in ".*$0123456789"
