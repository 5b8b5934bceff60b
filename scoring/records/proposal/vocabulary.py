"""What a header hints at, and what a word among the values stands for. The words are in vocabulary.toml."""

import re
import tomllib
import unicodedata
from importlib.resources import files
from typing import NamedTuple

from scoring.records.profile import words_of
from scoring.records.settings import DatePart, Staging

_VOCABULARY = tomllib.loads((files(__package__) / "vocabulary.toml").read_text("utf-8"))
_WITHOUT_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae"})


def folded(text: str) -> str:
    """Text in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_WITHOUT_STROKES))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _any_of(words: str) -> re.Pattern[str]:
    patterns = (word.replace("_", " ?").replace("*", r"\w*") for word in folded(words).split())
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


_TOPICS = {topic: _any_of(words) for topic, words in _VOCABULARY["headers"].items()}
_VALUE_WORDS = {
    meaning: {word: _any_of(written) for word, written in words.items()}
    for meaning, words in _VOCABULARY["values"].items()
}
INITIALS: dict[str, list[list[str]]] = {
    meaning: [pair.split() for pair in pairs] for meaning, pairs in _VOCABULARY["initials"].items()
}

_HINTS = {
    "sex": ["sex"],
    "age_at_diagnosis": ["age -death -contact"],
    "age_at_death": ["age death"],
    "birth_date": ["birth -age"],
    "diagnosis_date": ["diagnosis -age -birth -death -metastasis"],
    "death_date": ["death -age -cause"],
    "last_contact_date": ["contact -age", "last visit -age"],
    "days_to_death": ["days death"],
    "vital_status": ["vital", "death -cause -cancer -year -month -days -day -hospital -precision"],
    "cause_of_death": ["cause", "death icd10"],
    "icd10": ["icd10 -icdo -cause -death -metastasis", "diagnosis -topography -icdo -cause -death -metastasis"],
    "topography": ["topography -icd10 -metastasis", "icdo -metastasis"],
    "morphology": ["morphology"],
    "behaviour": ["behaviour"],
    "grade": ["grade"],
    "laterality": ["laterality"],
    "basis": ["basis"],
    "tnm_edition": ["tnm edition", "stage edition"],
    "tnm": ["tnm"],
    "stage": ["stage -other_staging -edition"],
    "metastasis_site": ["metastasis"],
    "nodes_examined": ["nodes examined -positive"],
    "nodes_positive": ["nodes positive"],
    "tumour_size": ["size cancer"],
    "hospital": ["hospital -death -days -attribute"],
    "area": ["area -nodes -cancer -topography -metastasis -attribute"],
}
"""A header hints at a meaning if it has all topics of one of these lines, and none of those with a minus."""
_TNM_COMPANY = (
    r"tnm|ajcc|uicc|path\w*|clin\w*|[cpuy]|best|img|cat\w*|kat\w*|stage|stadi\w*|tumou?r|nodes|metastasis|\d+"
)
_NEVER_PAPERWORK = {"sex", "topography", "morphology", "icd10", "behaviour", "laterality", "stage", "hospital", "area"}
_PERINEURAL = re.compile(r"(?<![A-Za-z])Pn(?![a-z])")  # Pn1 and pN1 differ only in case.
_PARTS: tuple[DatePart, ...] = ("precision", "year", "month", "day")


class Hint(NamedTuple):
    """What a header, or a layout, says that a column may be. The values have the last word."""

    meanings: frozenset[str] = frozenset()
    staging: Staging = ""
    part: DatePart = ""
    topics: frozenset[str] = frozenset()
    """The keys of `headers` in vocabulary.toml that the header has a word of."""


def read_header(header: str) -> Hint:
    words = folded(words_of(header))
    topics = frozenset(topic for topic, pattern in _TOPICS.items() if pattern.search(words))
    meanings = {meaning for meaning, lines in _HINTS.items() if any(_fits(line, topics) for line in lines)}
    # A reported sex is the sex, but the date of a report is no date of the disease.
    is_paperwork = "paperwork" in topics and not topics & _NEVER_PAPERWORK
    is_visit = "visit" in topics and "last" not in topics
    if "other" in topics or is_paperwork or is_visit or _PERINEURAL.search(header):
        return Hint(topics=topics | {"other"})
    part: DatePart = next((part for part in _PARTS if part in topics), "")
    return Hint(frozenset(meanings | _tnm_meanings(words, topics)), _staging(topics), part, topics)


def standard_word(meaning: str, text: str) -> str:
    """The standard word that a value or its label begins with, such as "female" for “Mujer”, or ""."""
    plain = folded(text)
    return next((word for word, pattern in _VALUE_WORDS[meaning].items() if pattern.match(plain)), "")


def _fits(line: str, topics: frozenset[str]) -> bool:
    return all((topic.lstrip("-") in topics) != topic.startswith("-") for topic in line.split())


def _tnm_meanings(words: str, topics: frozenset[str]) -> set[str]:
    letters = re.findall(r"\b[cp]?([tnm])\b", words)
    if "symbol" in topics and "y" in words.split():
        return {"y_symbol"}
    if len(set(letters)) != 1:
        return set()
    if "prefix" in topics:
        return {f"{letters[0]}_prefix"}
    return {letters[0]} if all(re.fullmatch(rf"[cp]?[tnm]|{_TNM_COMPANY}", word) for word in words.split()) else set()


def _staging(topics: frozenset[str]) -> Staging:
    if ("clinical" in topics) == ("pathological" in topics):
        return ""
    return "clinical" if "clinical" in topics else "pathological"
