"""Numbers as any country writes them. A column has one decimal mark, whichever way a single number could be read.

Functions on `values` take a column's distinct, trimmed values.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from itertools import filterfalse, islice

import numpy as np

BELOW, EXACT, ABOVE = -1, 0, 1

_GROUPING = "' \u00a0\u202f’"
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?(?:[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+(?![eE])|\d{{1,30}}|(?=[{sign}]\d))"
        rf"(?:[{sign}]\d{{0,30}})?(?:[eE][-+]?\d{{1,2}})?",
        re.ASCII,
    )
    for mark, sign, other in [("point", ".", ","), ("comma", ",", ".")]
}
_TO_PLAIN = {
    "point": str.maketrans("−", "-", "," + _GROUPING),
    "comma": str.maketrans("−,", "-.", "." + _GROUPING),
}
_ALREADY_PLAIN = re.compile(r"[1-9]\d{0,14}", re.ASCII)
_PLAIN_BUT_FOR_ZEROS = re.compile(r"(?:-?[1-9]\d{0,6}|0|-0(?=\.0*[1-9]))\.\d{1,8}", re.ASCII)
_FLOAT_DIGITS = Context(prec=15)
"""Makes 79.1 of 79.09999999999999."""
_EXPONENT = re.compile(r"[-+]?\d(?:[.,]\d{1,20})?[eE][-+]\d\d?", re.ASCII)
_WITH_UNIT = re.compile(r"(.*\d)( [^\W\d][^\s\d]{0,7}| ?%)")
_BOUND = re.compile(r"(?:(?P<below><=?|≤|less than)|(?P<above>>=?|≥|greater than)|=) ?", re.IGNORECASE)


def is_number(value: str) -> bool:
    return bool(_NUMBER["point"].fullmatch(value) or _NUMBER["comma"].fullmatch(value))


def without_exponent(value: str) -> str:
    """A code or a date that a program wrote as a float: 4.8E+01 is 48. Without its sign, 4E1 may be a code."""
    return _read([value.replace(",", ".")], "point")[0] if _EXPONENT.fullmatch(value) else value


def without_unit(values: Sequence[str]) -> Sequence[str]:
    """The values without a unit, such as “ kg”, if most of them have it and none has another."""
    matches = [None if value[-1:].isdigit() else _WITH_UNIT.fullmatch(value) for value in values]
    units = [match[2].strip() for match in matches if match]
    if len(set(units)) != 1 or len(units) < len(values) / 2:
        return values
    return [match[1] if match else value for match, value in zip(matches, values, strict=True)]


def decimal_mark_of(values: Sequence[str]) -> str:
    """The mark that the values prove, or "" where none has one or all are like 1,234."""
    marked = list(filterfalse(str.isdigit, values))

    def proofs(mark: str, other: str) -> Iterator[str]:
        return filterfalse(_NUMBER[other].fullmatch, filter(_NUMBER[mark].fullmatch, marked))

    commas = len(list(proofs("comma", "point")))
    points = len(list(islice(proofs("point", "comma"), commas + 1)))
    return "comma" if commas > points else "point" if points else ""


def leaves_mark_open(values: Sequence[str]) -> bool:
    return any(("," in value or "." in value) and is_number(value) for value in values) and not decimal_mark_of(values)


def plain_numbers(values: Sequence[str], fallback_mark: str = "") -> list[str]:
    """Each number with a decimal point, and without grouping or needless zeros. What is no number stays as it is."""
    values = without_unit(values)
    return [number or value for number, value in zip(_read(values, fallback_mark), values, strict=True)]


def with_proven_point(plain: Sequence[str]) -> list[str]:
    """Plain numbers that are read alike under either mark: 1.234, which could be over a thousand, becomes 1.2340."""
    return [f"{value}0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", value) else value for value in plain]


def as_floats(values: Sequence[str], fallback_mark: str = "") -> np.ndarray:
    """Each value's number, or NaN."""
    return np.array([float(number or "nan") for number in _read(without_unit(values), fallback_mark)], float)


def whole_numbers(values: Sequence[str]) -> np.ndarray:
    """`as_floats` for what is counted, such as days: unless the column proves otherwise, 1,234 and 1.234 are 1234."""
    if leaves_mark_open(without_unit(values)):
        values = [value.replace(".", ",") for value in values]
    return as_floats(values)


def ages(values: Sequence[str]) -> np.ndarray:
    """Ages in years, or NaN. None is above a thousand, so any comma is a decimal mark. “>89” counts as 89."""
    return as_floats(split_bounds([value.replace(",", ".") for value in values])[0])


def split_bounds(values: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """Each result without its sign, and whether it lies `BELOW` or `ABOVE` that: “<10 mL/min” gives 10 and `BELOW`."""
    limits, bounds = list(values), np.full(len(values), EXACT, np.int8)
    for position, match in enumerate(map(_BOUND.match, values)):
        if match:
            limits[position] = without_unit([values[position][match.end() :]])[0]
            bounds[position] = BELOW if match["below"] else ABOVE if match["above"] else EXACT
    return limits, bounds


def rounded(number: float, digits: int = 4) -> float:
    """A number for a sentence: with these significant digits, and without a needless ".0"."""
    short = float(f"{number:.{digits}g}")
    return int(short) if short.is_integer() and abs(short) < 1e15 else short


def _read(values: Sequence[str], fallback_mark: str) -> list[str]:
    """Each value as a plain number, or "". One that the column's mark can't explain is read with the other mark."""
    usual = decimal_mark_of(values) or fallback_mark or "point"
    marks = sorted(_NUMBER, key=lambda mark: mark != usual)

    def read(value: str) -> str:
        if usual == "point" and _PLAIN_BUT_FOR_ZEROS.fullmatch(value):
            return value.rstrip("0").rstrip(".")
        for mark in marks:
            if _NUMBER[mark].fullmatch(value):
                return format(_FLOAT_DIGITS.plus(Decimal(value.translate(_TO_PLAIN[mark]))).normalize(), "f")
        return ""

    return [value if _ALREADY_PLAIN.fullmatch(value) else read(value) for value in values]
