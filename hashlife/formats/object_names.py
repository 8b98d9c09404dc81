"""The common names of objects, as the Life Lexicon and LifeWiki give them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from hashlife.base.errors import FormatError, LimitError, RuleError
from hashlife.formats import apgcode
from hashlife.rules.rule import Rule

# Each row is an apgcode, its name, and any other names. Spaces, hyphens and case don't matter.
_TABLE = """
xs4_33 block
xs6_696 beehive
xs7_2596 loaf
xs5_253 boat
xs6_356 ship
xs4_252 tub
xs8_6996 pond
xs7_25ac long boat
xs12_g8o653z11 ship-tie
xs6_25a4 barge
xs14_g88m952z121 half-bakery, bi-loaf
xs8_69ic mango
xs7_178c eater, eater 1, fishhook
xs8_25ak8 long barge
xs6_39c aircraft carrier
xs14_69bqic paperclip
xs8_35ac long ship
xs9_31ego integral sign
xs8_3pm shillelagh
xs10_g8o652z01 boat-tie
xs6_bd snake
xs14_g88b96z123 big S
xs16_g88m996z1221 bi-pond
xs9_178ko trans-boat with tail
xs11_g8o652z11 boat tie ship, ship tie boat
xs9_4aar hat
xs10_35ako very long ship, long long ship
xs9_25ako very long boat, long long boat
xs8_178k8 tub with tail
xs12_raar table on table, mirrored table
xs18_rhe0ehr dead spark coil
xs8_312ko canoe
xs16_j1u0696z11 beehive on dock, beehive and dock
xs14_6970796 cis-mirrored bun, cis-mirrored R-bee
xs15_354cgc453 moose antlers
xs10_32qr block on table
xs14_j1u066z11 block on dock, block and dock
xs16_69egmiczx1 scorpion
xs10_178kk8 beehive with tail
xs17_2ege1ege2 twin hat
xs10_69ar loop
xs7_3lo long snake
xs14_69bo8a6 fourteener
xs14_39e0e93 cis-mirrored bookend, bookends
xs9_178kc cis-boat with tail
xs14_6is079c cis-rotated bookend
xs11_g0s453z11 elevener
xs20_3lkkl3z32w23 mirrored dock
xs12_330f96 block on cap
xs11_ggm952z1 trans-loaf with tail
xs10_358gkc cis-shillelagh
xs14_69e0eic trans-mirrored bun
xs8_31248c very long snake, long long snake
xs9_312453 long shillelagh
xs10_3542ac long integral
xs8_32qk hook with tail
xs9_g0g853z11 long canoe
xs10_g8ka52z01 very long barge, long long barge
xs12_4alla4 honeycomb
xs19_4aar0rbzx121 eater 2

xp2_7 blinker
xp2_7e toad
xp2_318c beacon
xp3_co9nas0san9oczgoldlo0oldlogz1047210127401 pulsar
xp15_4r4z4r4 pentadecathlon
xp2_2a54 clock
xp2_31ago bipole
xp2_g0k053z11 tripole
xp2_0g0k053z32 quadpole
xp2_g8gid1e8z1226 great on-off
xp2_rhewehr spark coil
xp2_318c0f9 cis-beacon on table
xp2_wbq23z32 trans-beacon on table
xp2_31egge13 test tube baby
xp3_4hh186z07 caterer
xp3_695qc8zx33 jam
xp4_37bkic mold
xp4_ssj3744zw3 mazing
xp5_3pmwmp3zx11 fumarole
xp5_idiidiz01w1 octagon 2, octagon II
xp6_ccb7w66z066 unix
xp8_gk2gb3z11 figure eight, figure-8
xp8_g3jgz1ut blocker
xp8_4b23021eaz57840c4d2 Kok's galaxy
xp14_j9d0d9j tumbler
xp16_om999e0e999mozx8kc0ck8 Rich's p16
xp30_oox8k2s3zy3103y531e8 buckaroo
xp30_32aczw8kqrqk8zzzy033 queen bee shuttle
xp30_w33z8kqrqk8zzzw33 cis-queen bee shuttle
xp30_w33z8kqrqk8zzzx33 trans-queen bee shuttle
xp46_330279cx1aad3y833zx4e93x855bc cis-twin bees shuttle
xp46_330279cx1aad3zx4e93x855bcy8cc trans-twin bees shuttle
xp46_033y133zzzckgsxsgkczz0cc three-block twin bees shuttle
xp46_033y133zzzckgsxsgkczz0ccy1cc four-block twin bees shuttle
xp46_66w33y133w66zzzx3547x7453zzy033 twin bees shuttle
xp46_wbdz0ggy2bdz2ddy125b8ozz066wc4ozy311 Tanner's p46
xp100_178cyao8gy0ccy0g8oyac871zye1m31y5322z0g8oyae972xooy079dyao8gz23yzy532 centinal

xq4_153 glider
xq4_6frc lightweight spaceship, LWSS
xq4_27dee6 middleweight spaceship, MWSS
xq4_27deee6 heavyweight spaceship, HWSS
xq3_mhqkzarahh0heezdhb5 dart
xq7_3nw17862z6952 loafer
xq7_7dfxg88gxfd7zw123u2222u321 weekender
xq10_o5995ozes88sezw33 copperhead
xq3_3u0228mc53bgzof0882d6koq1 turtle
xq4_go217z1b6koox84szy323 crab
xq4_3518ow8c4624zwgc2e0kt288zw33 Canada goose
xq5_ug1hmgc865da808ad568cgmh1guz124w6yb6w421 spider
xq7_ggg0774wguez1130g06mgcc403ju4y1ooz03331oo31gy112w62ec0ac4zy213111igzy4cc0j6mzy831 lobster
xq12_fh1i0i1hfzw8sms8zxfjf Schick engine
xq16_gcbgzvgg826frc Coe ship
"""
_LONG_ROWS = [
    "xq6_yyocxukcy6gocs20h0a38bac2qq73uszyjo4w8y0e4mo0vu0o606s6444u08clav0h03g440qq1333333x11zy9e"
    "cec2ik032i210sw3f0hy011w70401011033547442zy0emj896he1e1kif6q2gc50ew9qb30dzgo403gg066m32w11z3"
    "4407q441n6zy311 Sir Robin",
    "xq96_y8573w8aegvzys33zwg8gyvoozsvv0338gy2442cia049uo239e4z037e8x1z08464ogzy011zy3oozyf51guoz"
    "yd2451032 2-engine Cordership",
    "xq96_ya33zy2ooy0ccimzyc73goozgo042kcy7cga3z1h9hyeo0gzw1yboow13631z0guh07zykgoo488y9goggwko8z"
    "yk262ybc1e08bzyqgo042kcy5o48zyq1h9hya24y233zys1yboozyrguh07 3-engine Cordership",
]
# Each of these names also stands for every form whose own name ends with it.
_FAMILIES = "queenbeeshuttle", "twinbeesshuttle"


def name_key(name: str) -> str:
    """The name without what doesn't matter: case, spaces, hyphens or dashes, and apostrophes."""
    return re.sub(r"[-\u2010-\u2015\s_'\u2019]", "", name.lower())


_ROWS = [row.split(" ", 1) for row in _TABLE.split("\n") + _LONG_ROWS if row]
_CODES = {name_key(name): code for code, names in _ROWS for name in names.split(", ")}

NAMES = {code: names.split(", ")[0] for code, names in _ROWS}


def named_code(name: str) -> str | None:
    """The apgcode of the object with this name, whatever its case, spaces and hyphens."""
    return _CODES.get(name_key(name))


@lru_cache(maxsize=64)
def _canonical(code: str, rule: Rule | None) -> str:
    tree = apgcode.decode(code)  # a mistyped code is an error, not a count of 0
    try:
        return apgcode.encode(tree, rule) if rule else code
    except (FormatError, LimitError, RuleError):
        return code  # no object under this rule, or too large to respell


def codes_for(
    name_or_apgcode: str, rule: Rule | None, other_names: Iterable[str] = ()
) -> frozenset[str]:
    """The apgcodes that a name stands for. Given a rule, any phase's apgcode is made canonical.

    `other_names` are those that the caller knows itself, to be suggested for a misspelling.
    """
    if not isinstance(name_or_apgcode, str):
        raise TypeError(f"an object is a name or an apgcode, not {type(name_or_apgcode).__name__}")
    text = name_or_apgcode.strip().lower()
    if apgcode.is_apgcode(text):
        return frozenset([_canonical(text, rule)])
    if (family := name_key(text)) in _FAMILIES:
        return frozenset(code for name, code in _CODES.items() if name.endswith(family))
    if code := named_code(text):
        return frozenset([code])
    from difflib import get_close_matches  # slow to import

    known = {key: NAMES[code] for key, code in _CODES.items()}
    known |= {name_key(name): name for name in other_names}
    near = get_close_matches(name_key(text[:100]), known, n=1)
    hint = f"did you mean {known[near[0]]!r}?" if near else "give its apgcode instead"
    raise ValueError(f"no object is named {name_or_apgcode[:100]!r}; {hint}")
