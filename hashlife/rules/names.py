"""The common names of rules that also have a notation."""

import re

COMMON_NAMES = {
    # Life-like
    "Conway's Life": "B3/S23",
    "Conway": "B3/S23",
    "Game of Life": "B3/S23",
    "Conway's Game of Life": "B3/S23",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Amoeba": "B357/S1358",
    "Anneal": "B4678/S35678",
    "AntiLife": "B0123478/S01234678",
    "Assimilation": "B345/S4567",
    "Coagulations": "B378/S235678",
    "Coral": "B3/S45678",
    "Day & Night": "B3678/S34678",
    "Diamoeba": "B35678/S5678",
    "DotLife": "B3/S023",
    "DryLife": "B37/S23",
    "EightLife": "B3/S238",
    "Flock": "B3/S12",
    "Fredkin": "B1357/S02468",
    "Gnarl": "B1/S1",
    "HighLife": "B36/S23",
    "HoneyLife": "B38/S238",
    "Life without Death": "B3/S012345678",
    "Live Free or Die": "B2/S0",
    "Long Life": "B345/S5",
    "LowDeath": "B368/S238",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Morley": "B368/S245",
    "Move": "B368/S245",
    "Pedestrian Life": "B38/S23",
    "Pseudo Life": "B357/S238",
    "Replicator": "B1357/S1357",
    "Seeds": "B2/S",
    "Serviettes": "B234/S",
    "Stains": "B3678/S235678",
    "Vote": "B5678/S45678",
    "Walled Cities": "B45678/S2345",
    # Isotropic
    "Conway--": "B3/S2-ei3",
    "Just Friends": "B2-a/S12",
    "tlife": "B3/S2-i34q",
    # Generations
    "Brian's Brain": "/2/3",
    "Bloomerang": "234/34678/24",
    "Caterpillars": "124567/378/4",
    "Fireworks": "2/13/21",
    "Frogs": "12/34/3",
    "Lava": "12345/45678/8",
    "Star Wars": "345/2/4",
    "Sticks": "3456/2/6",
    "Transers": "345/26/5",
    # Larger than Life
    "Bosco": "R5,C0,M1,S34..58,B34..45,NM",
    "Bosco's Rule": "R5,C0,M1,S34..58,B34..45,NM",
    "Bugs": "R5,C0,M1,S34..58,B34..45,NM",
    "Globe": "R8,C0,M0,S163..223,B74..252,NM",
    "Majority": "R4,C0,M1,S41..81,B41..81,NM",
    "Waffle": "R7,C0,M1,S100..200,B75..170,NM",
}


# LifeViewer gives these names to other rules than we do. Golly writes no such names, so a file that
# has one may well mean LifeViewer's.
LIFEVIEWER_MEANINGS = {"bugs": "B3567/S15678", "majority": "B45678/S5678"}


def simplified(name: str) -> str:
    """A name without case, apostrophes or what separates its words: `day-and-night` is Day & Night.

    A hyphen at either end stays, since `Conway--` is not Conway's rule.
    """
    return re.sub(r"['\u2019 ]|\b-\b|_", "", name.lower().replace("&", "and"))


SPELLINGS = {simplified(name): spelling for name, spelling in COMMON_NAMES.items()}
