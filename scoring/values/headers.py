"""The headers by which a column is recognised, and those that mean the same in every kind."""

import re
from dataclasses import dataclass
from typing import Self


def header_words(header: str) -> str:
    """A header's words in lower case and one space apart, however they were joined."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))).casefold()


def names_a_date(header: str) -> bool:
    return bool(re.search(r"\bdate\b|datum\b", header_words(header)))


@dataclass(frozen=True)
class Headers:
    """Regular expressions for one role's header, the most telling first and separated by white space."""

    names: str = ""
    """Each matches a whole header, in lower case and without its gaps: `patientid` for “Patient ID”."""
    words: str = ""
    """Each is searched in `header_words`, and counts only for a column that no role knows by name."""

    def __or__(self, other: Self) -> Self:
        """These headers, and failing them the other's."""
        return type(self)(f"{self.names} {other.names}", f"{self.words} {other.words}")

    def rank_by_name(self, header: str) -> int | None:
        """The position of the first of the `names` that is this header."""
        joined = header_words(header).replace(" ", "")
        return next((rank for rank, name in enumerate(self.names.split()) if re.fullmatch(name, joined)), None)

    def rank_by_words(self, header: str) -> int | None:
        """The position of the first of the `words` that this header holds."""
        words = header_words(header)
        return next((rank for rank, word in enumerate(self.words.split()) if re.search(word, words)), None)


NUMBERED = "(?:id|no|nr|number|nummer|num|key)"
_PERSON = "(?:patient(?:en)?|pat|person|subject|member|пациент)"

PATIENT = Headers(
    f"patientid {_PERSON}{NUMBERED} {_PERSON}(?:barcode|code|pseudonym)? pid|mrn|uniquepid|pseudonym",
    rf"\b{_PERSON}\b.*\b(?:{NUMBERED}|barcode|pseudonym)$",
)
REPORTER = Headers(
    "(?:reporting|sending|treating)?(?:hospital|clinic|facility|institution|cent(?:re|er)|laboratory|caresite|reporter)"
    f"(?:{NUMBERED}|name|code)? "
    f"(?:meldende[rs]?)?(?:krankenhaus|klinik(?:um)?|einrichtung|zentrum|melder|einsender)(?:{NUMBERED}|name)?"
)
ROW_ID = Headers("(?:row|record|entry|item|event|line|lfd)?(?:id|uuid|nr|no)")
TIME = Headers(
    "charttime datetime timestamp date datum time zeit zeitpunkt",
    r"time\b|(?<!up)dates?\b|datum\b|\b(?:dt|timestamp|zeit\w*)\b \b(?:days?|tage?|when|start)\b",
)
DAY = Headers("days?|tage?")
AGE = Headers("age|alter", r"\b(?:age|alter)\b")
BIRTH = Headers("dob|born|gebdat(?:um)?", r"\bbirth|geburt")
CODE = Headers("[ck]ode", r"\b[ck]ode\b \bloinc\b")
CODE_NAME = Headers(
    "label description conceptname title display bezeichnung", r"\b(?:label|description|title|bezeichnung)$"
)
RESULT = Headers(
    "valueasnumber nvalnum valuenum numericvalue value result resultvalue labresult wert messwert ergebnis",
    r"\bvalue \bresult\b wert\b \breading\b",
)
UNIT = Headers("units? unitsourcevalue unitconceptid unitscd valueuom uom einheit", r"\b(?:units?|uom|einheit)\b")
NEVER_A_CODE = Headers(
    words=r"^(?:row|line|record|entry|measurement|observation|result|labevent|lab)\sid$ (?:occurrence|exposure)\sid$ "
    r"\b(?:type|status|unit|operator|value\sas)\sconcept\sid$"
)
"""The ids of rows, and the concepts that say something else about a row than what it is."""
NEVER_A_VALUE = Headers(words=r"\b(?:id|cd|concept)$ conceptid$ [ck]ode$")
NEVER_AN_AGE = Headers(words=r"day|week|month|tage|woche|monat|group|gruppe|band|class|klasse|gestation")
NEVER_A_BIRTH = Headers(words=r"year|jahr|month|monat|weight|gewicht|place|ort\b|country|land\b")
