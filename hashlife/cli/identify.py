"""`hashlife identify`."""

import hashlife
from hashlife import Pattern
from hashlife.cli import options
from hashlife.cli.output import print_json, print_report, show_progress


@options.pattern_command()
@options.positive_option("--period", help="A period to try first, however long.")
@options.json_option
def identify(source: str, period: int | None, setup: options.Setup, as_json: bool) -> None:
    """Measure a still life, an oscillator or a spaceship.

    It gives the period, mod, speed, heat, volatility, symmetry and range of rules.

    Example: hashlife identify pentadecathlon
    """
    pattern = setup.jump(setup.open_to_count(source))
    identity = hashlife.identify(pattern, period=period, progress=show_progress())
    if as_json:
        facts = vars(identity).items()  # a set of cells is given as its population
        print_json({key: fact.population if type(fact) is Pattern else fact for key, fact in facts})
    else:
        print_report(identity)
