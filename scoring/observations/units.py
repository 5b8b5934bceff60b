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

_PREFIXES = {"": 1, "k": 1e3, "d": 1e-1, "c": 1e-2, "m": 1e-3, "u": 1e-6, "mc": 1e-6, "n": 1e-9, "p": 1e-12, "f": 1e-15}
_BASES = {"g": "mass", "gm": "mass", "mol": "amount", "l": "volume", "m": "length", "u": "activity", "iu": "activity"}
_QUANTITIES: dict[str, tuple[str, float]] = {
    **{prefix + base: (kind, size) for prefix, size in _PREFIXES.items() for base, kind in _BASES.items()},
    **dict.fromkeys(["lb", "lbs", "lb_av"], ("mass", 453.592)),
    **dict.fromkeys(["in", "inch", "inches", "in_i", "in_us"], ("length", 0.0254)),
    **dict.fromkeys(["c", "cel", "celsius"], ("celsius", 1)),
    **dict.fromkeys(["f", "fahrenheit"], ("fahrenheit", 1)),
    "mmhg": ("pressure", 1),
    "kpa": ("pressure", 7.50062),
}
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
    """None where it is not known. The `words` of the code may name the substance, which gives its molar mass."""
    if _plain(unit) == _plain(target):
        return Conversion()
    if (factor := _factor(unit, target)) is not None:
        return Conversion(factor)
    for hint, first, second, factor, shift in CONVERSIONS:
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
    parts = _plain(unit).split("/")
    if len(parts) > 2 or not all(part in _QUANTITIES for part in parts):
        return None
    kinds, sizes = zip(*(_QUANTITIES[part] for part in parts), strict=True)
    return _Unit(kinds, sizes[0] / sizes[1] if len(sizes) == 2 else sizes[0])
