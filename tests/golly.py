"""Golly as an oracle. Its macrocell output is read here, with no code of the package's."""

import re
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


def saved_after(bgolly, source, generation, folder, algorithm, rules=None):
    """The RLE that Golly saves of a file at that generation. It has no position."""
    output = folder / "golly-result.rle"
    output.unlink(missing_ok=True)
    options = ["-a", algorithm, "-q", "-q", "-m", generation, "-o", output]
    options += ["-s", f"{rules or '/usr/share/golly/Rules'}/", source]
    subprocess.run([bgolly, *map(str, options)], check=True, capture_output=True, timeout=120)
    return output


def states_after(*arguments):
    """The same as a dict from (x, y) to state, moved so that its box starts at (0, 0)."""
    output = saved_after(*arguments)
    body = "".join(line for line in output.read_text().splitlines() if line[:1] not in "#x")
    cells, x, y = {}, 0, 0
    for count, tag in re.findall(r"([0-9]*)([p-y]?[A-X]|[bo.$])", body):
        count = int(count or 1)
        if tag == "$":
            x, y = 0, y + count
            continue
        if tag not in "b.":
            page = "pqrstuvwxy".find(tag[0]) + 1
            state = 1 if tag == "o" else 24 * page + ord(tag[-1]) - ord("A") + 1
            cells.update({(x + dx, y): state for dx in range(count)})
        x += count
    return at_origin(cells)


def at_origin(cells):
    left, top = (min((place[axis] for place in cells), default=0) for axis in (0, 1))
    return {(x - left, y - top): state for (x, y), state in cells.items()}


def write_states(path, cells, rule, two_states=False):
    """Saves cells as RLE with their position, a letter or two for each."""
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    tags = [page.strip() + chr(ord("A") + n) for page in " pqrstuvwxy" for n in range(24)]
    tags = "bo" if two_states else [".", *tags]
    rows = ("".join(tags[cells.get((x, y), 0)] for x in xs) for y in ys)
    header = f"#CXRLE Pos={xs[0]},{ys[0]}\nx = {len(xs)}, y = {len(ys)}, rule = {rule}\n"
    path.write_text(header + "$\n".join(rows) + "!\n")
    return path
