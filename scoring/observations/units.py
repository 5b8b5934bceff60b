"""Units as laboratories spell them, and how a value gets from one to another."""

import re
from functools import lru_cache
from math import isclose
from typing import NamedTuple

# Words of a code's name or unit, two units, and how to get from the first to the second.
CONVERSIONS = [
    (r"temp|°|deg|\bcel\b|\b[cf]$", "°C", "°F", 1.8, 32),
    (r"weight|gewicht|\bwt\b|\b(kg|lbs?)$", "kg", "lb", 2.20462, 0),
    (r"height|length|größe|groesse|\bht\b|\b(cm|in|inch)$", "in", "cm", 2.54, 0),
    (r"gluc|gluk", "mmol/L", "mg/dL", 18.016, 0),
    (r"(?<!pan)[ck]rea(?!se|tine?\b|tinkin)", "mg/dL", "µmol/L", 88.42, 0),
    (r"bili", "mg/dL", "µmol/L", 17.1, 0),
    (r"chol|ldl|hdl", "mmol/L", "mg/dL", 38.67, 0),
    (r"pa?c?o2|kpa", "kPa", "mmHg", 7.50062, 0),
]
# These apply only where a value names its unit. As a guess at a slip, most would fit a real change as well.
_WRITTEN_CONVERSIONS = [
    (r"temp", "K", "°C", 1, -273.15),
    (r"^(?!.*(?:a1c|glyc)).*(?:h(?:ae|e|ä)moglobin|\bhg?b\b)", "mmol/L", "g/dL", 1.611, 0),
    (r"[ck]al[cz]ium|\bca\b", "mmol/L", "mg/dL", 4.008, 0),
    (r"magnesium", "mmol/L", "mg/dL", 2.431, 0),
    (r"phosph(?!atase)", "mmol/L", "mg/dL", 3.097, 0),
    (r"urea.nitrogen|\bbun\b|harnstoff.n\b", "mmol/L", "mg/dL", 2.801, 0),
    (r"urea|harnstoff", "mmol/L", "mg/dL", 6.006, 0),
    (r"uric|urate|harns(?:ä|ae)ure", "mg/dL", "µmol/L", 59.48, 0),
    (r"trigly", "mmol/L", "mg/dL", 88.57, 0),
    (r"la[ck]tat", "mmol/L", "mg/dL", 9.008, 0),
    # G/l is giga per litre.
    (r"leu[ck]o|\bwbc\b|white|platelet|thrombo[cz]yt|\bplt\b|phil|[ck]yte|zyt", "g/L", "/nL", 1, 0),
]

_PREFIXES = {"": 1, "k": 1e3, "d": 1e-1, "c": 1e-2, "m": 1e-3, "u": 1e-6, "mc": 1e-6, "n": 1e-9, "p": 1e-12, "f": 1e-15}
_BASES = {"g": "mass", "gm": "mass", "mol": "amount", "l": "volume", "m": "length", "u": "activity", "iu": "activity"}
_QUANTITIES: dict[str, tuple[str, float]] = {
    **{prefix + base: (kind, size) for prefix, size in _PREFIXES.items() for base, kind in _BASES.items()},
    **dict.fromkeys(["lb", "lbs", "lb_av"], ("mass", 453.592)),
    **dict.fromkeys(["in", "inch", "inches", "in_i", "in_us"], ("length", 0.0254)),
    **dict.fromkeys(["c", "cel", "celsius"], ("celsius", 1)),
    **dict.fromkeys(["f", "fahrenheit"], ("fahrenheit", 1)),
    "k": ("kelvin", 1),
    "mm3": ("volume", 1e-6),
    "mmhg": ("pressure", 1),
    "kpa": ("pressure", 7.50062),
}
_SHARES = {"%": 0.01, "1": 1, "l/l": 1}
_COUNTS = {"": 1, "1": 1, "cells": 1, "k": 1e3, "tsd": 1e3, "mio": 1e6, "gpt": 1e9, "tpt": 1e12}
_POWER_OF_TEN = re.compile(r"[x×*]?10[*^e](\d\d?)")
_ORNAMENTS = re.compile(r"^\[?deg(?:rees?)?|[\s\[\]°.]")


class Conversion(NamedTuple):
    factor: float = 1
    shift: float = 0

    @property
    def changes_nothing(self) -> bool:
        return isclose(self.factor, 1) and not self.shift


class _Unit(NamedTuple):
    dimension: tuple[str, ...]
    size: float


def conversion(unit: str, target: str, words: str = "") -> Conversion | None:
    """The conversion to the target, or None. The `words` of the code may name the substance, and so its molar mass."""
    if _plain(unit) == _plain(target):
        return Conversion()
    if (factor := _factor(unit, target)) is not None:
        return Conversion(factor)
    for hint, first, second, factor, shift in (*CONVERSIONS, *_WRITTEN_CONVERSIONS):
        if shift or re.search(hint, words, re.IGNORECASE):
            if (before := _factor(unit, first)) and (after := _factor(second, target)):
                return Conversion(before * factor * after, shift)
            if (before := _factor(unit, second)) and (after := _factor(first, target)):
                return Conversion(before / factor * after, -shift / factor)
    return None


def are_different(unit: str, other: str) -> bool:
    """Whether both are understood, and are not two spellings of one unit."""
    return bool(_parsed(unit) and _parsed(other)) and not isclose(_factor(unit, other) or 0, 1)


def is_pressure(unit: str) -> bool:
    return _factor(unit, "mmHg") is not None


def _factor(unit: str, target: str) -> float | None:
    given, wanted = _parsed(unit), _parsed(target)
    return given.size / wanted.size if given and wanted and given.dimension == wanted.dimension else None


def _plain(unit: str) -> str:
    return _ORNAMENTS.sub("", unit.casefold()).replace("μ", "u")


@lru_cache(maxsize=1_000)
def _parsed(unit: str) -> _Unit | None:
    if (plain := _plain(unit)) in _SHARES:
        return _Unit(("share",), _SHARES[plain])
    parts = plain.split("/")
    if len(parts) == 2 and (count := _count(parts[0])) and (per := _QUANTITIES.get(parts[1])):
        return _Unit(("count", per[0]), count / per[1])
    if len(parts) > 2 or not all(part in _QUANTITIES for part in parts):
        return None
    kinds, sizes = zip(*(_QUANTITIES[part] for part in parts), strict=True)
    return _Unit(kinds, sizes[0] / sizes[1] if len(sizes) == 2 else sizes[0])


def _count(word: str) -> float | None:
    """How many things the first part of a unit such as 10^9/L or K/µL stands for."""
    return 10.0 ** int(power[1]) if (power := _POWER_OF_TEN.fullmatch(word)) else _COUNTS.get(word)
