"""What the codes of each coding system say. A code that is not listed says nothing."""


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
    },
    "words": {"sex": {}, "laterality": {}, "vital_status": {}},
}


def code_table(meaning: str, coding: str) -> dict[str, str] | None:
    """None where the system has no codes for this meaning."""
    digits = SYSTEMS.get(coding, {}).get(meaning)
    return None if digits is None else WORDS[meaning] | digits
