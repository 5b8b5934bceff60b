"""Codes and ids that are written in several ways. Functions on `values` take a column's distinct, trimmed values."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from scoring.values.numbers import without_exponent

CODE_SHARE = 0.8
"""A column holds a system's codes if this share of its cells have their shape. The rest may be the faults."""

_ICD = re.compile(r"([A-Za-z]\d\d)[., ]?(\d{0,2})")
_MORPHOLOGY = re.compile(r"(?:[Mm]-?)?([89]\d{3}) ?/? ?(\d)(?:[.,]0+)?")
_WHOLE = re.compile(r"([-+]?\d+)[.,]0{1,2}")
_DECIMAL_COMMA = re.compile(r"([-+]?\d+),(\d{1,2})")


def are_icd(values: Sequence[str], counts: Sequence[int]) -> bool:
    """Whether a column holds ICD codes. Hospitals such as H001 look alike, so a point or a tumour code must occur."""
    shaped = {value for value in values if _ICD.fullmatch(value)}
    filled = sum(count for value, count in zip(values, counts, strict=True) if value)
    fitting = sum(count for value, count in zip(values, counts, strict=True) if value in shaped)
    return any("." in value or value[0] in "Cc" for value in shaped) and fitting / max(filled, 1) >= CODE_SHARE


def are_morphologies(values: Sequence[str]) -> bool:
    """Whether a column holds ICD-O morphologies. A postcode can look like 85003, so only a slash tells."""
    return any("/" in value and _MORPHOLOGY.fullmatch(value) for value in values)


def icd(value: str) -> str:
    """An ICD code in its standard form: c504 is C50.4."""
    match = _ICD.fullmatch(value)
    return f"{match[1].upper()}.{match[2]}".rstrip(".") if match else value


def morphology(value: str) -> str:
    """A morphology in its standard form: M85003 is 8500/3."""
    return f"{match[1]}/{match[2]}" if (match := _MORPHOLOGY.fullmatch(value)) else value


def plain_code(value: str) -> str:
    """A code that a spreadsheet took for a number: 2.0 is 2, 7,1 is 7.1, and 8.5E+03 is 8500."""
    value = without_exponent(value)
    if match := _WHOLE.fullmatch(value):
        return match[1]
    return f"{match[1]}.{match[2]}" if (match := _DECIMAL_COMMA.fullmatch(value)) else value


def plain_ids(values: Sequence[str]) -> list[str]:
    """Ids as they were before a spreadsheet made 17.0 of 17. Leading zeros count: 007 is not 7."""
    return [value[:-2] if value.endswith((".0", ",0")) and value[:-2].isdecimal() else value for value in values]


def spelling_key(value: str) -> str:
    """What a code's spellings share, whatever their letter case, closing full stop or ICD point."""
    return icd(value.removesuffix(".")).casefold() or value


def usual_spellings(
    values: Sequence[str], counts: Sequence[int], key: Callable[[str], str] = spelling_key
) -> list[str]:
    """Each code in the column's commonest spelling of it. One with a closing full stop, as in “7.”, comes last."""
    totals = Counter[str]()
    for value, count in zip(values, counts, strict=True):
        totals[value] += count
    keys = {value: key(value) for value in totals}
    best_last = sorted(totals, key=lambda value: (not value.endswith("."), totals[value], value))
    usual = {keys[value]: value for value in best_last}
    return [usual[keys[value]] for value in values]


def standard_spellings(values: Sequence[str], counts: Sequence[int], meaning: str = "") -> list[str]:
    """The codes of a column that holds one system: in its standard form if it has one, or else the usual spelling."""
    if meaning in ("icd10", "topography") or are_icd(values, counts):
        return [icd(value) for value in values]
    if meaning == "morphology" or are_morphologies(values):
        values = [morphology(value) for value in values]
    return usual_spellings([plain_code(value) for value in values], counts)


def mapped_code(code: str, mapping: Mapping[str, str]) -> str:
    """What the code itself is mapped to, or else its longest beginning that is mapped with a final *, or else ""."""
    candidates = (code, *(f"{code[:length]}*" for length in range(len(code), -1, -1)))
    return next((mapping[candidate] for candidate in candidates if candidate in mapping), "")


def value_key(value: str) -> str:
    """What the spellings of any cell's value share: those of a code, and those that a spreadsheet gives a number."""
    return spelling_key(plain_code(value.strip()))
