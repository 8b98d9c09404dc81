"""The headline: thirteen hard jumps, beside Golly's HashLife, lifelib and release 1.0."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean

from benchmarks import jumps
from benchmarks.harness import ROOT, agree, print_table, release_folder
from benchmarks.jumps import SOUP, Case
from hashlife import stats

SELF_CONSTRUCTING = [
    Case("HashLife/linear-propagator-p237228340.mc.gz", 10**7, 290210),
    Case("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 500_000, 105528),
]
LARGE_SOUP = Case(SOUP, 1000, 189133)
CASES = [
    Case("Life/Miscellaneous/fermat-primes.rle", 500_000, 2639449),
    Case("Life/Puffers/line-puffer-unstable.rle", 100_000, 173414),
    Case("Life/Breeders/switch-engine-ping-pong.rle", 10**8, 263712390),
    Case("HashLife/metacatacryst.mc", 4 * 10**9, 85527207681),
    Case("HashLife/unlimited-novelty.mc", 300_000, 1219797),
    *SELF_CONSTRUCTING,
    Case("HashLife/hexadecimal.mc.gz", 200_000, 3047006),
    Case("HashLife/metapixel-p216-gun.mc.gz", 10**6, 122863334),
    Case("HashLife/gotts-dots.mc", 10**10, 15708923227),
    Case("HashLife/ruler.mc", 10**14, 30156250001209),
    Case("HashLife/jagged.mc", 4 * 10**6, 1989644),
    LARGE_SOUP,
]


def compare(title: str, cases: Sequence[Case]) -> None:
    """Seconds, with the faster peer's time over ours in brackets, and peak megabytes."""
    threads, kernel = stats().threads, stats().kernel
    builds = {"1.0": (release_folder(), threads, kernel), "1 thread": (ROOT, 1, kernel)}
    if kernel == "avx512":
        builds["1 thread, AVX2"] = ROOT, 1, "avx2"
    builds[f"{threads} threads"] = ROOT, threads, kernel

    def rows() -> Iterator[list[str]]:
        ratios = []
        with jumps.plain_files(cases) as files:
            for case, path in files:
                golly = jumps.golly(path, case.generations)
                lifelib = jumps.lifelib(path, case.generations)
                ours = jumps.in_turns(path, case.generations, list(builds.values()))
                known = [] if case.population is None else [case.population]
                agree(case.name, *known, *(each.answer for each in [golly, lifelib, *ours]))
                speeds = [min(golly.seconds, lifelib.seconds) / our.seconds for our in ours]
                gain = ours[0].seconds / ours[-1].seconds
                megabytes = max(our.megabytes for our in ours[1:])
                ratios.append([*speeds, gain, megabytes / lifelib.megabytes])
                yield [
                    case.name,
                    f"{golly.seconds:.2f}",
                    f"{lifelib.seconds:.2f}",
                    *(
                        f"{our.seconds:.2f} ({speed:.1f}x)"
                        for our, speed in zip(ours, speeds, strict=True)
                    ),
                    f"{gain:.2f}x",
                    *(f"{each.megabytes:.0f}" for each in (golly, lifelib, ours[0])),
                    f"{megabytes:.0f} ({ratios[-1][-1]:.2f})",
                ]
        *means, memory = (geometric_mean(column) for column in zip(*ratios, strict=True))
        speeds_shown = [f"**{mean:.2f}x**" for mean in means]
        yield ["geometric mean", "", "", *speeds_shown, "", "", "", f"**{memory:.2f}**"]

    sizes = ["Golly MB", "lifelib MB", "1.0 MB", "our MB"]
    print_table(title, ["pattern", "Golly", "lifelib", *builds, "over 1.0", *sizes], rows())


def main() -> None:
    compare(f"The suite (seconds; kernel {stats().kernel})", CASES)
