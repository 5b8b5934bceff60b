"""One value in several spellings: each function takes a column's distinct values and gives one spelling for each."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Context, Decimal

CODE_SHARE = 0.8

_ICD = re.compile(r"([A-Za-z]\d\d)[., ]?(\d{0,2})")
_MORPHOLOGY = re.compile(r"(?:[Mm]-?)?([89]\d{3}) ?/? ?(\d)(?:[.,]0+)?")
_WHOLE = re.compile(r"([-+]?\d+)[.,]0{1,2}")
_DECIMAL_COMMA = re.compile(r"([-+]?\d+),(\d{1,2})")
_WITH_UNIT = re.compile(r"(.*\d)( [^\W\d][^\s\d]{0,7}| ?%)")
_NARROW = {wide: wide - ord("！") + ord("!") for wide in range(ord("！"), ord("～") + 1)} | {0x200B: None, 0xFEFF: None}
"""Full-width characters become plain, and those without a width go."""
_GROUPING = "' \u00a0\u202f’"
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?(?:[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+(?![eE])|\d{{1,30}}|(?=[{sign}]\d))"
        rf"(?:[{sign}]\d{{0,30}})?(?:[eE][-+]?\d{{1,2}})?",
        re.ASCII,
    )
    for mark, sign, other in [("point", ".", ","), ("comma", ",", ".")]
}
_FLOAT_DIGITS = Context(prec=15)
"""Makes 79.1 of 79.09999999999999."""
_TO_PLAIN = {
    "point": str.maketrans("−", "-", "," + _GROUPING),
    "comma": str.maketrans("−,", "-.", "." + _GROUPING),
}


def trimmed(values: Sequence[str], missing_markers: Sequence[str] = ()) -> list[str]:
    """Without stray spaces, with accents composed, and with "" for each marker of a missing value."""
    markers = {marker.strip().casefold() for marker in missing_markers}
    tidy = (unicodedata.normalize("NFC", " ".join(value.split())).translate(_NARROW) for value in values)
    return ["" if value.casefold() in markers else value for value in tidy]


def share(values: Sequence[str], counts: Sequence[int], pattern: re.Pattern[str]) -> float:
    """The share of the filled cells that match."""
    filled = sum(count for value, count in zip(values, counts, strict=True) if value)
    return sum(count for value, count in zip(values, counts, strict=True) if pattern.fullmatch(value)) / max(filled, 1)


def is_icd(values: Sequence[str], counts: Sequence[int]) -> bool:
    """Hospital numbers such as H001 have the same shape, so tumour codes or a point must be among them."""
    telling = any(_ICD.fullmatch(value) and ("." in value or value[0] in "Cc") for value in values)
    return telling and share(values, counts, _ICD) >= CODE_SHARE


def is_morphology(values: Sequence[str]) -> bool:
    """A postcode can look like 85003, so only a slash tells."""
    return any("/" in value and _MORPHOLOGY.fullmatch(value) for value in values)


def icd(value: str) -> str:
    match = _ICD.fullmatch(value)
    return f"{match[1].upper()}.{match[2]}".rstrip(".") if match else value


def morphology(value: str) -> str:
    return f"{match[1]}/{match[2]}" if (match := _MORPHOLOGY.fullmatch(value)) else value


def codes(values: Sequence[str], counts: Sequence[int], meaning: str = "") -> list[str]:
    if meaning in ("icd10", "topography") or is_icd(values, counts):
        return [icd(value) for value in values]
    if meaning == "morphology" or is_morphology(values):
        values = [morphology(value) for value in values]
    return commonest_spelling([plain_code(value) for value in values], counts)


def plain_code(value: str) -> str:
    if match := _WHOLE.fullmatch(value):
        return match[1]
    return f"{match[1]}.{match[2]}" if (match := _DECIMAL_COMMA.fullmatch(value)) else value


def commonest_spelling(values: Sequence[str], counts: Sequence[int]) -> list[str]:
    """Of those that differ only in case. A closing full stop, as in “7.”, goes if the value also occurs without."""
    totals = Counter[str]()
    for value, count in zip(values, counts, strict=True):
        totals[value] += count
    best_last = sorted(totals, key=lambda value: (not value.endswith("."), totals[value], value))
    usual = {spelling_key(value): value for value in best_last}
    return [usual[spelling_key(value)] for value in values]


def spelling_key(value: str) -> str:
    return value.casefold().removesuffix(".") or value


def without_unit(values: Sequence[str]) -> Sequence[str]:
    """Take off a unit, such as “ kg”, if most values have it and none has another."""
    matches = [_WITH_UNIT.fullmatch(value) for value in values]
    units = [match[2].strip() for match in matches if match]
    if len(set(units)) != 1 or len(units) < len(values) / 2:
        return values
    return [match[1] if match else value for match, value in zip(matches, values, strict=True)]


def is_number(value: str) -> bool:
    return any(pattern.fullmatch(value) for pattern in _NUMBER.values())


def decimal_mark_of(values: Sequence[str]) -> str:
    """The mark that the values prove, or "" where none has one or all are like 1,234."""
    proofs = Counter[str]()
    for value in values:
        if not value.isdigit() and len(marks := [m for m, shape in _NUMBER.items() if shape.fullmatch(value)]) == 1:
            proofs[marks[0]] += 1
    return max(proofs, key=proofs.__getitem__, default="")


def leaves_mark_open(values: Sequence[str]) -> bool:
    return not decimal_mark_of(values) and any(("," in value or "." in value) and is_number(value) for value in values)


def numbers(values: Sequence[str], fallback_mark: str = "") -> list[str]:
    """With a decimal point and no grouping or needless zeros. What is no number stays as it is."""
    values = without_unit(values)
    usual = decimal_mark_of(values) or fallback_mark or "point"
    marks = sorted(_NUMBER, key=lambda mark: mark != usual)

    def plain(value: str) -> str:
        for mark in marks:
            if _NUMBER[mark].fullmatch(value):
                return format(_FLOAT_DIGITS.plus(Decimal(value.translate(_TO_PLAIN[mark]))).normalize(), "f")
        return value

    return [plain(value) for value in values]
