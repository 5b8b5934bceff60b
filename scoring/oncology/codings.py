"""What the codes of each coding system say. A code that is not listed says nothing."""

import re
from collections.abc import Mapping

from scoring.oncology.meanings import STANDARD_WORDS
from scoring.values.codes import plain_code, spelling_key


def _codes(**meanings: str) -> dict[str, str]:
    return {code: meaning for meaning, codes in meanings.items() for code in codes.split("|")}


WORDS = {
    "sex": _codes(male="m|male|männlich|maennlich", female="f|w|female|weiblich"),
    "laterality": _codes(
        one_side="l|r|left|right|links|rechts",
        both="b|bilateral|beidseitig",
        midline="m|midline|mittellinie",
        no_side="t|not paired",
    ),
    "vital_status": _codes(alive="alive|lebend", dead="dead|deceased|verstorben"),
    "basis": {},
    "reporting_source": _codes(certificate="dco|death certificate only"),
}
"""Letters and words, which mean the same in every system."""

_SEX = _codes(male="1", female="2")
_EUROPEAN_BASIS = _codes(certificate="0", clinical="1|2|4", microscopic="5|6|7|7.1|7.2|7.3|8")

SYSTEMS: dict[str, dict[str, dict[str, str]]] = {
    "obds": {"sex": {}, "laterality": {}, "vital_status": _codes(alive="n", dead="j"), "basis": _EUROPEAN_BASIS},
    "encr": {
        "sex": _SEX,
        "laterality": _codes(no_side="0", one_side="1|2", both="4"),
        "vital_status": _codes(alive="1", dead="2"),
        "basis": _EUROPEAN_BASIS,
    },
    "naaccr": {
        "sex": _SEX,
        "laterality": _codes(no_side="0", one_side="1|2|3", both="4", midline="5"),
        "vital_status": _codes(alive="1", dead="0"),
        "basis": _codes(microscopic="1|2|3|4", clinical="5|6|7|8"),
        "reporting_source": _codes(certificate="7"),
        "y_symbol": _codes(y="4|6"),
    },
    "words": {"sex": {}, "laterality": {}, "vital_status": {}},
}


NEED_A_CODING = frozenset(WORDS)
"""The meanings whose values say nothing until it is known how they are coded."""

_IN_EVERY_SYSTEM = {
    "behaviour": _codes(
        **{"0": "0|benign", "1": "1|borderline|uncertain", "2": "2|in situ", "3": "3|malignant|invasive"}
    ),
    "y_symbol": {},
    "precision": _codes(exact="e|exact|0|n|no|nein|false", month="t|d|day", year="m|month", estimated="v"),
}
_LABEL = re.compile(r"(\d{1,2}(?:\.\d)?|[a-z])(?: ?[-–:=.)] ?| )\(?[^\W\d]{2}.*")


def code_key(code: str) -> str:
    """What a code's spellings share, whatever their letter case, leading zeros or decimals."""
    key = spelling_key(plain_code(code.strip()))
    return key.lstrip("0") or "0" if key.isdecimal() else key


def code_table(meaning: str, coding: str, own_codes: Mapping[str, str] | None = None) -> dict[str, str] | None:
    """The standard word of each `code_key`, or None where nothing says what the codes of this meaning stand for.

    A column's own codes come first. Once they contradict the system, as M for a woman does, only its words remain.
    """
    digits = SYSTEMS.get(coding, {}).get(meaning)
    if meaning not in STANDARD_WORDS or (meaning in NEED_A_CODING and digits is None and not own_codes):
        return None
    table = (WORDS | _IN_EVERY_SYSTEM)[meaning] | (digits or {})
    own = {code_key(code): word for code, word in (own_codes or {}).items()}
    if any(word and table.get(key, word) != word for key, word in own.items()):
        table = {key: word for key, word in table.items() if len(key) > 1 and key[0].isalpha()}
    return table | own


def word_of(code: str, table: Mapping[str, str], default: str = "") -> str:
    """What a code stands for in a `code_table`, also where it has its label with it, as in “2 - Female”."""
    key = code_key(code)
    if key not in table and (labelled := _LABEL.fullmatch(key)):
        key = code_key(labelled[1])
    return table.get(key, default)
