"""A table of jumps, each by our engine and by the peers and the build that the options name."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from benchmarks import harness, jumps
from benchmarks.harness import OPTIONS, ROOT, Measurement, agree, print_table
from benchmarks.jumps import Case
from hashlife import stats


@dataclass(frozen=True)
class Build:
    folder: Path
    threads: int
    kernel: str

    @property
    def name(self) -> str:
        whose = "" if self.folder == ROOT else f"{OPTIONS.beside}, "
        kernel = "" if self.kernel == stats().kernel else f", {self.kernel.upper()}"
        return f"{whose}{self.threads} thread{'s' * (self.threads > 1)}{kernel}"


def compare(title: str, cases: Sequence[Case], peers: Sequence[str], repeats: int) -> None:
    """Prints seconds and peak megabytes. Beside each of our times is the fastest peer's time over
    ours, and beside another build's is its time over ours with as many threads."""
    peers = peers if OPTIONS.peers is None else OPTIONS.peers
    counts = OPTIONS.threads or sorted({1, stats().threads})
    ours = [Build(ROOT, count, stats().kernel) for count in counts]
    theirs = [Build(folder, count, stats().kernel) for folder in _beside() for count in counts]
    if stats().kernel == "avx512" and OPTIONS.threads is None and repeats > 1:
        ours.append(Build(ROOT, 1, "avx2"))  # for the processors that most people have
    heads = [*peers, *(build.name for build in [*ours, *theirs])]
    sizes = [f"{name} MB" for name in [*peers, "our"]]
    print_table(title, ["pattern", *heads, *sizes], _rows(cases, peers, ours, theirs, repeats))


def _beside() -> list[Path]:
    return [] if OPTIONS.beside is None else [harness.build_folder(OPTIONS.beside)]


def _rows(
    cases: Sequence[Case],
    peers: Sequence[str],
    ours: Sequence[Build],
    theirs: Sequence[Build],
    repeats: int,
) -> Iterator[list[str]]:
    all_ratios = []
    with jumps.plain_files(cases) as files:
        for case, path in files:
            our_runs, their_runs = _in_turns(case, path, ours, theirs, OPTIONS.repeats or repeats)
            limit = OPTIONS.stop_at * max(run.seconds for run in our_runs)
            peer_runs = [
                _best(partial(jumps.PEERS[peer], path, case.generations, limit=limit), repeats)
                for peer in (peers if case.for_peers else [])
            ]
            runs = [*peer_runs, *our_runs, *their_runs]
            known = [] if case.population is None else [case.population]
            agree(case.name, *known, *(run.answer for run in runs if not run.stopped))
            fastest_peer = min(peer_runs, key=lambda run: run.seconds, default=None)
            ratios = [_ratio(fastest_peer, run) for run in our_runs]
            ratios += map(_ratio, their_runs, our_runs)
            if case.for_peers:
                all_ratios.append(ratios)
            blanks = [""] * (len(peers) - len(peer_runs))
            yield [
                case.name,
                *blanks,
                *(run.shown for run in peer_runs),
                *(
                    run.shown + (f" ({_shown(ratio)})" if ratio else "")
                    for run, ratio in zip([*our_runs, *their_runs], ratios, strict=True)
                ),
                *blanks,
                *(f"{'over ' * run.stopped}{run.megabytes:.0f}" for run in peer_runs),
                f"{max(run.megabytes for run in our_runs):.0f}",
            ]
    if all_ratios:
        means = map(_mean, zip(*all_ratios, strict=True))
        yield ["geometric mean", *[""] * len(peers), *means, *[""] * (len(peers) + 1)]


def _in_turns(
    case: Case, path: Path, ours: Sequence[Build], theirs: Sequence[Build], repeats: int
) -> tuple[list[Measurement], list[Measurement]]:
    """The best run of each build. They take turns, so that a slow spell falls on all alike."""

    def run(build: Build, limit: float | None = None) -> Measurement:
        arguments = [path, case.generations, build.threads, case.memory, case.moves_by]
        return jumps.measure(jumps.our_jump, arguments, limit, build.folder, build.kernel)

    rounds = []
    for _ in range(repeats):
        runs = [run(build) for build in ours]
        limits = [OPTIONS.stop_at * our.seconds for our in runs]
        rounds.append([*runs, *map(run, theirs, limits)])
    best = [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]
    return best[: len(ours)], best[len(ours) :]


def _best(measure: Callable[[], Measurement], repeats: int) -> Measurement:
    runs = [measure()]
    while len(runs) < (OPTIONS.repeats or repeats) and not runs[-1].stopped:
        runs.append(measure())
    return min(runs, key=lambda run: run.seconds)


Ratio = tuple[float, bool]  # and whether it is only a lower bound, since the slower run was stopped


def _ratio(other: Measurement | None, our: Measurement) -> Ratio | None:
    return (other.seconds / our.seconds, other.stopped) if other else None


def _shown(ratio: Ratio) -> str:
    return f"{'over ' * ratio[1]}{ratio[0]:.2f}x"


def _mean(ratios: Sequence[Ratio | None]) -> str:
    known = [ratio for ratio in ratios if ratio]
    if not known:
        return ""
    mean = geometric_mean(value for value, _ in known)
    return f"**{_shown((mean, any(stopped for _, stopped in known)))}**"
