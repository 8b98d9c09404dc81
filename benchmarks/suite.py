"""The headline: thirteen hard jumps, beside Golly's HashLife and lifelib."""

from benchmarks.contest import compare
from benchmarks.harness import REPEATS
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


def main() -> None:
    compare(f"The suite (seconds; kernel {stats().kernel})", CASES, ["Golly", "lifelib"], REPEATS)
