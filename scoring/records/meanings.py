"""A cautious guess at what each column means to the built-in rules, and at the coding system."""

import re
from typing import NamedTuple

import pandas as pd

from scoring.records.profile import words_of
from scoring.values.missing import is_marker

SAMPLE_ROWS = 5000
FITTING_SHARE = 0.9


class Sign(NamedTuple):
    """How a meaning shows itself, as regular expressions on lower-case text."""

    values: str
    """What nearly every filled cell must look like."""
    header: str
    """Searched in the header, split into words."""
    telling: str = ""
    """Values that nothing else has: a column that is mostly these needs no header."""


def _has(*words: str) -> str:
    return "".join(rf"(?=.*\b(?:{word}))" for word in words)


def _only(words: str) -> str:
    return rf"(?:(?:{words})\b ?)+$"


def _category(letter: str) -> Sign:
    category = r"(?:x|is|a|[0-4](?:mic?|[a-e]\d?)?) ?(?:\(.*\))?"
    company = "tnm|ajcc|uicc|path(?:olog\\w*)?|clin(?:ical)?|[cp]|category|kategorie|stage|tumou?r|nodes|metastasis"
    header = _has(rf"[cp]?{letter}\b") + _only(f"[cp]?{letter}|{company}")
    return Sign(f"y?[cpu]?{letter}?{category}|88|99?", header, f"y?[cpu]?{letter}{category}")


def _prefix(letter: str) -> Sign:
    return Sign("[yra]{0,2}[cpu]|y", _has("pr(?:e|ae|ä)fix|cpu", rf"{letter}\b"))


_AGE = r"(?:\d{1,2}|[01]\d\d)(?:[.,]\d+)?|999"
_COUNT = r"\d{1,3}(?:\.0)?"
_DATE = r"\d{4}-\d\d?-\d\d?(?:[ t].*)?|(?:18|19|20)\d\d(?:-\d\d)?|\d\d?[./]\d\d?[./]\d{4}|(?:18|19|20)\d{6}"
_DAY = r"date|\w*datum"
_DEATH = "death|tod|sterbe"
_DIAGNOSIS = r"diagnos|dx\b|inciden|inzidenz"
_NODES = r"(?:lymph)?nodes?\b|lk\b|lymphknoten"
_SEXES = "female|male|weiblich|m(?:ä|ae)nnlich"
_LIFE = "alive|dead|deceased|lebend|verstorben"
_UNKNOWN = "unknown|unbekannt|other|not applicable"

SIGNS = {
    "sex": Sign(rf"[mwfdxu1-69]|diverse?|{_SEXES}|{_UNKNOWN}", _has(r"sex\b|gender|geschlecht"), _SEXES),
    "age_at_diagnosis": Sign(_AGE, _has(r"age\b|\w*alter\b", _DIAGNOSIS) + "|" + _only("age|alter")),
    "age_at_death": Sign(_AGE, _has(r"age\b|\w*alter\b", _DEATH)),
    "birth_date": Sign(_DATE, _has(_DAY, "birth|geburt") + "|dob$"),
    "diagnosis_date": Sign(_DATE, _has(_DAY, _DIAGNOSIS)),
    "death_date": Sign(_DATE, _has(_DAY, _DEATH)),
    "days_to_death": Sign(r"-?\d{1,5}(?:\.0)?", _has("days|tage", _DEATH)),
    "vital_status": Sign(f"[0129jn]|{_LIFE}|{_UNKNOWN}", _has("vital") + "|verstorben$", _LIFE),
    "icd10": Sign(r"[cd]\d\d(?:\.?\d{1,2})?", rf"(?!.*(?:{_DEATH}|cause))" + _has(r"icd ?10\b|icd$|diagnos")),
    "topography": Sign(r"c\d\d(?:\.?\d{1,2})?", _has(r"topo|site\b|lokalisation|icd o\b")),
    "morphology": Sign(r"m?-?[89]\d{3}(?:/?[0-369])?", _has("morph|histolog"), r"m?-?[89]\d{3}/[0-369]"),
    "behaviour": Sign("/?[0-369]", _has(r"behaviou?r|beh\b|dignit")),
    "grade": Sign(f"g?[0-9xlmhbut]|(?:low|high|intermediate) grade|{_UNKNOWN}", _has("grad(?:e|ing)"), "g[1-4x]"),
    "laterality": Sign(
        f"[lrbmut0-59]|left|right|bilateral|midline|links|rechts|beidseitig|{_UNKNOWN}",
        _has(r"lateral|seite|side\b"),
    ),
    "basis": Sign(r"\d(?:\.[0-3])?", _has(r"basis\b|bod\b|diagnosesicherung|diagnostic confirmation")),
    "tnm_edition": Sign(
        r"0?[1-9](?:st|nd|rd|th|\.0)?|88|99",
        _has("tnm|ajcc|uicc", "edition|version|auflage"),
        "[1-9](?:st|nd|rd|th)",
    ),
    "y_symbol": Sign("y", _has(r"y\b", "symbol")),
    "t_prefix": _prefix("t"),
    "t": _category("t"),
    "n_prefix": _prefix("n"),
    "n": _category("n"),
    "m_prefix": _prefix("m"),
    "m": _category("m"),
    "stage": Sign(r"(?:stage )?(?:0|0a|0is|x|okk|(?:i{1,3}|iv)(?:[a-ds]\d?)?)", _has("stage|stadium")),
    "metastasis_site": Sign(r"(?:(?:pul|oss|hep|bra|lym|mar|ple|per|adr|ski|oth|gen)\W*)+", _has(r"\w*metasta|fm\b")),
    "nodes_examined": Sign(_COUNT, "(?!.*sentinel)" + _has(_NODES, "examined|untersucht")),
    "nodes_positive": Sign(_COUNT, "(?!.*sentinel)" + _has(_NODES, "positive|befallen")),
}

_SAYS_NOTHING = r"|\[.*\]|none|-"
_PATHOLOGICAL = r"\bpath|\bp[tnm]?$|^p [tnm]$"
_CLINICAL = r"\bclin|\bc[tnm]?$|^c [tnm]$"
_PERINEURAL = r"(?<![A-Za-z])Pn(?![a-z])|[Pp]erineur"  # Pn1 and pN1 differ only in case.
_TNM = ("t", "n", "m", "t_prefix", "n_prefix", "m_prefix", "y_symbol", "tnm_edition", "stage")


def propose_meanings(frame: pd.DataFrame) -> tuple[dict[str, str], str]:
    """The column of each meaning that is beyond doubt, and the coding system or ""."""
    sample = frame.iloc[:: max(1, len(frame) // SAMPLE_ROWS)]
    columns = {str(name): column for name, column in sample.items() if not re.search(_PERINEURAL, str(name))}
    shares = {name: filled for name, column in columns.items() if len(filled := _shares(column))}
    words = {name: words_of(name) for name in shares}
    if any(re.search(_PATHOLOGICAL, words[name]) for name in _candidates(SIGNS["t"], shares, words)):
        # Of two TNM classifications the pathological one is checked, and never a mixture of both.
        staging = {name: filled for name, filled in shares.items() if not re.search(_CLINICAL, words[name])}
    else:
        staging = shares
    found = {key: _candidates(sign, staging if key in _TNM else shares, words) for key, sign in SIGNS.items()}
    single = {key: names[0] for key, names in found.items() if len(names) == 1}
    claimed = list(single.values())
    meanings = {key: name for key, name in single.items() if claimed.count(name) == 1}
    return meanings, _coding({key: shares[name] for key, name in meanings.items()})


def _shares(column: pd.Series) -> pd.Series:
    """The share of each value among the filled cells."""
    counts = column.dropna().astype(str).str.strip().str.lower().value_counts()
    counts = counts[~counts.index.str.fullmatch(_SAYS_NOTHING) & ~counts.index.map(is_marker).to_numpy(bool)]
    return counts / counts.sum()


def _share_like(shares: pd.Series, regex: str) -> float:
    return float(shares.to_numpy()[shares.index.str.fullmatch(f"(?:{regex})")].sum())


def _candidates(sign: Sign, shares: dict[str, pd.Series], words: dict[str, str]) -> list[str]:
    named = [name for name in shares if re.match(sign.header, words[name])]
    if fitting := [name for name in named if _share_like(shares[name], sign.values) >= FITTING_SHARE]:
        return fitting
    return [name for name in shares if sign.telling and _share_like(shares[name], sign.telling) >= FITTING_SHARE]


def _coding(shares: dict[str, pd.Series]) -> str:
    """Digits mean different things in each system. Most tumours are confirmed by histology, which gives it away."""

    def mostly(meaning: str, regex: str) -> bool:
        return meaning in shares and _share_like(shares[meaning], regex) > 0.5

    in_digits = any(mostly(meaning, r"\d") for meaning in ("sex", "laterality", "vital_status"))
    if mostly("basis", "1") and in_digits:
        return "naaccr"
    if mostly("basis", r"7(?:\.\d)?"):
        return "encr" if in_digits else "obds"
    if in_digits or not shares.keys() & {"sex", "laterality", "vital_status"}:
        return ""
    in_letters = mostly("sex", "[mwf]") or mostly("laterality", "[lrt]")
    return "obds" if in_letters and "basis" not in shares else "words"
