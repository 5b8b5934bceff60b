"""Single values as registries write them, each brought into its standard form. All take trimmed text."""

import math
import re

from scoring.values.codes import icd, morphology, plain_code
from scoring.values.numbers import without_exponent

OLDEST = 120
"""The age at which a group without an end, such as 90+, is taken to stop."""

_LABELLED = re.compile(
    r"(?P<code>[a-z]\d\d(?:[.,]?\d{1,2})?|(?:m-?)?[89]\d{3}(?: ?/? ?\d)?|\d\d?\.\d|\d{1,3})[+*†!]?"
    r"(?: ?[-–—:=|,;(] ?| )(?!\W*[cd]\d\d)\W?[^\W\d].*",
    re.IGNORECASE,
)
_CODE_AFTER_LABEL = re.compile(r"[^\W\d].* [(\[](?P<code>[a-z]\d\d(?:\.?\d{1,2})?|[89]\d{3}(?:/\d)?)[)\]]", re.I)
_BARE_TOPOGRAPHY = re.compile(r"(?:(?P<digits>\d{1,3})|(?P<organ>\d\d?)[.,](?P<subsite>\d))", re.ASCII)
_LAST_ORGAN = 80

_YEARS = r" ?(?:y|yrs?|yo|years?(?: old)?|a|ans?|a[nñ]os?|anni|j|jahre?|jaar|år|lat|let|лет|года?)\.?"
_AGE = re.compile(
    rf"(?:(?P<below><|under |unter )|(?P<most><=|≤)|(?P<above>>=?|≥|over |über ))? ?"
    rf"(?P<first>-?\d{{1,4}}(?:[.,]\d+)?)(?: ?(?:[-–]|to|bis|a) ?(?P<last>\d{{1,3}}))?(?P<plus> ?\+)?(?:{_YEARS})?"
    r"(?P<onward> ?\+| (?:and|or|und|y|e|ou|et) (?:over|older|above|more|älter|mehr|m[aá]s|mais|più|plus))?",
    re.IGNORECASE,
)

_UNKNOWN_WORDS = re.compile(r"blank\(s\)|unknown(?: age)?|unk|not (?:known|stated)|unbekannt", re.IGNORECASE)
_UNKNOWN_AGES = {"-1", "999", "9999"}
_UNKNOWN_COUNTS = {"-1", "99", "888", "999", "9999"}
NAACCR_NODE_CODES = ("95", "96", "97", "98")
"""What NAACCR writes for nodes that were aspirated, not counted or not examined. Elsewhere these are counts."""
_UNKNOWN_NUMBERS = {
    **dict.fromkeys(("age_at_diagnosis", "age_at_death"), _UNKNOWN_AGES),
    **dict.fromkeys(("nodes_examined", "nodes_positive"), _UNKNOWN_COUNTS),
    "days_to_death": {"99999"},
    "tumour_size": {"999", "9999"},
}
MEANINGS_OF_NUMBERS = frozenset(_UNKNOWN_NUMBERS)


def without_label(value: str) -> str:
    """The code of a value that has its label with it: “8500/3: Duct carcinoma” is 8500/3."""
    return match["code"] if (match := _LABELLED.fullmatch(value) or _CODE_AFTER_LABEL.fullmatch(value)) else value


def icd10_code(value: str) -> str:
    """An ICD-10 code such as C50.4. What is none stays as it is."""
    code = icd(without_label(value))
    return code if re.fullmatch(r"[A-Z]\d\d(?:\.\d+)?", code) else value


def topography_code(value: str, *, organs_only: bool = False) -> str:
    """A topography such as C50.4, also of 504 and 50.4. What is none stays as it is.

    19 is C01.9 without its leading zero, except in a column that has `organs_only`, where it is C19.
    """
    if not (match := _BARE_TOPOGRAPHY.fullmatch(without_label(without_exponent(value)))):
        return icd10_code(value)
    if match["organ"]:
        organ, subsite = int(match["organ"]), f".{match['subsite']}"
    elif organs_only:
        organ, subsite = int(match["digits"]), ""
    else:
        organ, subsite = int(match["digits"]) // 10, f".{match['digits'][-1]}"
    return f"C{organ:02}{subsite}" if organ <= _LAST_ORGAN else value


def topography_codes(values: list[str]) -> list[str]:
    """`topography_code` for a column's distinct values, which tell whether 50 and 50.0 mean C05.0, C50 or C50.0."""
    bare = [without_label(without_exponent(value)) for value in values]
    has_points = any(re.fullmatch(r"\d\d?[.,][1-9]", code) for code in bare)
    has_subsites = any(re.fullmatch(r"[0-8]\d\d(?:[.,]0+)?", code) for code in bare) and not has_points
    return [
        topography_code(value if has_points else plain_code(value), organs_only=not has_subsites) for value in values
    ]


def morphology_code(value: str) -> str:
    """A morphology such as 8500/3, or 8500 where it has no behaviour. What is none stays as it is."""
    code = morphology(plain_code(without_label(value)))
    return match[1] if (match := re.fullmatch(r"(?:[Mm]-?)?([89]\d{3}(?:/\d)?)", code)) else value


def age_range(value: str) -> tuple[float, float] | None:
    """The least and the greatest age in years that a value can mean: of 65, “65 years”, “60-64”, “90+” or “<1”."""
    if not (match := _AGE.fullmatch(without_exponent(value))):
        return None
    first = float(match["first"].replace(",", "."))
    if match["below"] or match["most"]:
        return 0, max(0, math.ceil(first) - 1) if match["below"] else first
    if match["above"] or match["plus"] or match["onward"]:
        return first, max(first, OLDEST)
    last = float(match["last"] or first)
    return (first, last) if first <= last else None


def is_unknown(value: str, meaning: str) -> bool:
    """Whether any registry means “not known” by this value, in a column of numbers with this meaning."""
    codes = _UNKNOWN_NUMBERS.get(meaning)
    return codes is not None and (plain_code(value).lstrip("0") in codes or bool(_UNKNOWN_WORDS.fullmatch(value)))
