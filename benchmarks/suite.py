"""The headline: thirteen hard jumps, beside Golly's HashLife and lifelib."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean

from benchmarks import jumps
from benchmarks.harness import agree, print_table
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
    ways = {
        "1 thread": (1, stats().kernel),
        f"{stats().threads} threads": (stats().threads, stats().kernel),
    }
    if stats().kernel == "avx512":
        ways["1 thread, AVX2"] = 1, "avx2"

    def rows() -> Iterator[list[str]]:
        ratios = []
        with jumps.plain_files(cases) as files:
            for case, path in files:
                peers = [jumps.golly(path, case.generations), jumps.lifelib(path, case.generations)]
                ours = [
                    jumps.ours(path, case.generations, threads, HASHLIFE_KERNEL=kernel)
                    for threads, kernel in ways.values()
                ]
                known = [] if case.population is None else [case.population]
                agree(case.name, *known, *(each.answer for each in peers + ours))
                ratios.append([min(peer.seconds for peer in peers) / our.seconds for our in ours])
                yield [
                    case.name,
                    *(f"{peer.seconds:.2f}" for peer in peers),
                    *(
                        f"{our.seconds:.2f} ({ratio:.1f}x)"
                        for our, ratio in zip(ours, ratios[-1], strict=True)
                    ),
                    *(f"{peer.megabytes:.0f}" for peer in peers),
                    f"{max(our.megabytes for our in ours):.0f}",
                ]
        means = [f"**{geometric_mean(column):.2f}x**" for column in zip(*ratios, strict=True)]
        yield ["geometric mean", "", "", *means, "", "", ""]

    print_table(
        title, ["pattern", "Golly", "lifelib", *ways, "Golly MB", "lifelib MB", "our MB"], rows()
    )


def main() -> None:
    compare(f"The suite (seconds; kernel {stats().kernel})", CASES)
