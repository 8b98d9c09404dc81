"""The two patterns that suffer most in little memory: each engine in a half and a quarter of the
memory that it takes itself when it is free. Each is run once."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import jumps
from benchmarks.harness import OPTIONS, Measurement, agree, print_table
from benchmarks.long import HEX_COUNTER
from benchmarks.others import MOSQUITO


def _ours(
    path: Path, generations: int, limit: float | None = None, megabytes: int = 8000
) -> Measurement:
    return jumps.measure(jumps.our_jump, [path, generations, 1, megabytes << 20], limit)


def _rows() -> Iterator[list[str]]:
    peers = ["Golly", "lifelib"] if OPTIONS.peers is None else OPTIONS.peers
    engines = {"hashlife": _ours, **{peer: jumps.PEERS[peer] for peer in peers}}
    with jumps.plain_files([HEX_COUNTER, MOSQUITO]) as files:
        for case, path in files:
            for name, engine in engines.items():
                jump = partial(engine, path, case.generations)
                free = jump()
                row = [case.name, name, f"{free.megabytes:.0f}", free.shown]
                for divisor in 2, 4:
                    megabytes = round(free.megabytes / divisor)
                    tight = jump(limit=OPTIONS.stop_at * free.seconds, megabytes=megabytes)
                    if not tight.stopped:
                        agree(case.name, free.answer, tight.answer)
                    row += [
                        f"{megabytes} ({tight.megabytes:.0f})",
                        f"{tight.shown} ({tight.seconds / free.seconds:.1f}x)",
                    ]
                yield row


def main() -> None:
    heads = ["free MB", "free", "half MB (peak)", "half", "quarter MB (peak)", "quarter"]
    print_table("The cliff (seconds; one thread)", ["pattern", "engine", *heads], _rows())
