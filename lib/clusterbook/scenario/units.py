"""Quantities as people write them, to SI numbers and back."""

import math
import re
from decimal import Decimal
from functools import cache
from typing import Any

import pint

from clusterbook.errors import InputError

# pint's own registry reads Gb/s as gilberts a second and takes bytes for pure numbers.
DEFINITIONS = """
nano- = 1e-9 = n-
micro- = 1e-6 = u- = µ- = μ-
milli- = 1e-3 = m-
kilo- = 1e3 = k- = K-
mega- = 1e6 = M-
giga- = 1e9 = G-
tera- = 1e12 = T-
peta- = 1e15 = P-
exa- = 1e18 = E-
kibi- = 2**10 = Ki-
mebi- = 2**20 = Mi-
gibi- = 2**30 = Gi-
tebi- = 2**40 = Ti-
pebi- = 2**50 = Pi-
second = [time] = s = sec
minute = 60 * second = min
hour = 60 * minute = h = hr
day = 24 * hour = d
week = 7 * day = wk
year = 365.25 * day = y = yr
month = year / 12
hertz = 1 / second = Hz
byte = [data] = B
bit = byte / 8 = b
bps = bit / second
Bps = byte / second
FLOP = [arithmetic] = flop
FLOPS = FLOP / second
joule = [energy] = J
watt = joule / second = W
Wh = watt * hour
metre = [length] = m = meter
litre = [volume] = L = liter
kelvin = [temperature] = K
dB = [attenuation]
USD = [money]
GPU = [device] = gpu
"""
QUANTITY = re.compile(
    r"(?P<dollars>\$)?(?P<number>[+-]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+(?:_\d+)*)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,3})?)"
    r"(?P<scale>[kKMBT]\b(?!/)| (?:million|billion|trillion)\b)?"
    r"\s*(?P<unit>%|/?[A-Za-zµμ]+(?:(?:\s*/\s*|[-* ])[A-Za-zµμ]+){0,3})?"
)
SCALES = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9, "T": 10**12}
SCALES |= {" million": 10**6, " billion": 10**9, " trillion": 10**12}  # as claimants write them, and as we print money
PLAIN = ("count", "number", "fraction")
EXAMPLES = {
    **{"count": "32768, 32,768 or 100k", "number": "1.5", "fraction": "2% or 0.02", "GPU-s": "47,000 GPU-hours"},
    **{"s": "90 s, 10 min or 3 d", "B": "256 MB or 8 GiB", "B/s": "100 GB/s or 800 Gb/s", "W": "700 W or 150 MW"},
    **{"USD/s": "3 USD/h or 200 USD/year", "USD/J": "0.08 USD/kWh or 180 USD/kW/month", "USD/B": "25 USD/TB"},
}
PREFIXES = ("", "k", "M", "G", "T", "P", "E")
# Each display unit, after the least SI value that is shown in it
LADDERS: dict[str, list[tuple[float, str]]] = {
    "s": [(0, "ns"), (1e-6, "µs"), (1e-3, "ms"), (1, "s"), (120, "min"), (10_800, "h"), (432e3, "d"), (63e6, "years")],
    "m": [(0, "m"), (1e3, "km")],
    "J": [(0, "J"), (1e3, "kJ"), (1e6, "MJ"), (3.6e8, "kWh"), (3.6e9, "MWh"), (3.6e12, "GWh"), (3.6e15, "TWh")],
    "GPU-s": [(0, "GPU-hours")],
}
LADDERS |= {
    unit: [(1e3**power if power else 0, prefix + unit) for power, prefix in enumerate(PREFIXES)]
    for unit in ("B", "B/s", "W", "W/s", "FLOP", "FLOP/s", "FLOP/J", "L")
}


@cache
def _registry() -> Any:
    return pint.UnitRegistry(DEFINITIONS.splitlines())


@cache
def factor(written: str, unit: str) -> float:
    """How many of `unit` make one of `written`."""
    source, target = (re.sub(r"^/", "1/", re.sub(r"(?<=\w)[- ](?=\w)", "*", name)) for name in (written, unit))
    return float(_registry().Quantity(1.0, source).to(target).magnitude)


def parse(written: object, unit: str) -> float:
    """The SI value of a quantity such as `800 Gb/s`, `2%` or `100k`."""
    text = " ".join(str(written).split())
    advice = f"Write it like {EXAMPLES.get(unit, f'5 {unit}')}."
    match = QUANTITY.fullmatch(text) if len(text) < 100 else None
    if not match:
        cause = "has a decimal comma; use a point" if re.match(r"\d+,\d", text) else "is not a number with one unit"
        raise InputError(f"{text[:60]!r} {cause}. {advice}")
    number = Decimal(match["number"].replace(",", ""))
    scale, given = match["scale"], ("USD" if match["dollars"] else "") + (match["unit"] or "")
    if scale and not given and unit not in PLAIN:
        scale, given = "", scale  # 4B is four bytes
    number *= SCALES.get(scale or "", 1)
    if unit not in PLAIN:
        value = float(number) * _conversion(text, given, unit, advice)
    elif given == "%" and unit != "count":
        value = float(number / 100)
    elif given or (unit == "count" and number != number.to_integral_value()):
        raise InputError(f"{text!r} is not a {'whole' if unit == 'count' else 'plain'} number. {advice}")
    else:
        value = float(number)
    if not abs(value) < (2**53 if unit == "count" else 1e100):
        raise InputError(f"{text!r} is too large. {advice}")
    return int(value) if unit == "count" else value


def _conversion(text: str, given: str, unit: str, advice: str) -> float:
    if not given:
        raise InputError(f"{text!r} needs a unit. {advice}")
    if not re.match(r"m[bB]", given):  # nobody means millibits
        for target in (unit, "s") if unit == "GPU-s" else (unit,):
            try:
                return factor(given, target)
            except (pint.PintError, ValueError):
                continue
    raise InputError(f"{text!r} is not in a unit that fits here (case matters: B is bytes, b is bits). {advice}")


def scale_for(value: float, unit: str) -> tuple[float, str]:
    """The display unit that suits a value: its size in SI, and its name."""
    ladder = LADDERS.get(unit, [(0, unit)])
    name = next(name for least, name in reversed(ladder) if abs(value) >= least) if value else unit
    name = ladder[0][1] if len(ladder) == 1 else name
    return factor(name, unit), name


def units_of(value: Any, asked: str | None = None) -> tuple[str, str | None]:
    """The SI unit of a value, and the unit to show it in if `asked` names another of the same kind.

    xarray carries `units` through arithmetic, so that seconds over seconds claim to be seconds. Only a result as it
    was answered, selected or read from a file still has a `source`, and only its unit is believed.
    """
    answered = "source" in getattr(value, "encoding", {})
    own = value.attrs.get("units") if answered else None
    if asked == "%" and own in (None, "fraction"):
        asked = "fraction"
    if own is None or asked in (None, own):
        return own or asked or "number", None
    if {own, asked} <= {*PLAIN} or {own, asked} == {"GPU-s", "s"}:
        return asked, None
    try:
        factor(asked, own)
    except (pint.PintError, ValueError):
        kind = f"a {own}" if own in (*PLAIN, "flag") else f"in {own}"
        raise InputError(f"{value.name} is {kind}, so it cannot be shown as {asked}. Leave the unit out.") from None
    return own, asked


def fmt(value: Any, unit: str | None = None, digits: int = 3, show: str | None = None) -> str:
    """An SI value as people write it, to `digits` significant figures, in the unit `show` or one that suits it.

    A result knows its unit, and `unit` then converts it. Any other value is a plain number unless `unit` is given.
    """
    unit, converted = units_of(value, unit)
    show = show or converted
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, str):
        return value
    if value is None or math.isnan(value):
        return "n/a"
    if unit == "flag":
        return "yes" if value else "no"
    if math.isinf(value):
        return "never" if unit in ("s", "GPU-s") else "unlimited"
    if unit == "fraction":
        nines = math.floor(-math.log10(1 - value)) if 0.99 < value < 1 else 0  # 99.996% must not read as 100%
        if 0 < value < 1e-6:
            return _figures(value, digits)
        return "over 99.9999%" if nines > 6 else f"{_figures(100 * value, max(digits, nines + 1))}%"
    if unit in PLAIN:
        return f"{value:,.0f}" if unit == "count" and 100 <= abs(value) < 1e15 else _figures(value, digits)
    if unit == "USD" and not show:
        size, word = next(step for step in [(1e9, " billion"), (1e6, " million"), (0, "")] if abs(value) >= step[0])
        return f"{_figures(value / (size or 1), digits)}{word} USD"
    size, name = (factor(show, unit), show) if show else scale_for(float(f"{value:.{digits}g}"), unit)
    return f"{_figures(value / size, digits)} {name}"


def _figures(number: float, digits: int) -> str:
    short = f"{number:.{digits}g}"
    if 1e-4 <= abs(number) < 1e15:
        return f"{Decimal(short):,f}"
    return re.sub(r"e\+?(-?)0*", r"e\1", short)
