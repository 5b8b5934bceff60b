"""Reads a whole clause, where no value stands beside the name: its negation can be anywhere, above all in German."""

from scoring.reports import vocabulary as words
from scoring.reports.spelling import regex
from scoring.reports.statuses import NEGATIVE, POSITIVE
from scoring.reports.values import SIGN, Value

REACH = 80

_BREAK = r"[.;\n|]|(?<!\w):|\b(?:but|while|whereas|however|aber|jedoch|w[aä]e?hrend|но|докато)\b"
_BEFORE = regex(rf"(?s).*(?:{_BREAK}|[,:]|\b(?:and|und|и)\b)")
_AFTER = regex(rf"{_BREAK}|,|\b(?:and|despite|und|trotz|и)\b|$")
_STAINS = r"""(?:express(?:es)?|exprimier(?:en|t)|stain(?:s|ed)?(?=\s(?:\w+ly\s)?for)|highlights|labels
    |експресира\w*)\b"""
_SIGNAL = regex(rf"\b(?:{words.SIGNAL}|{_STAINS})")
_DENIED = regex(rf"""\b(?:{words.NEGATION}|none|neither|nor|(?:fail(?:s|ed)?|unable)\sto|weder|verlust|нито
    |не(?=\s\w+а))\b""")
_AFFIRMED = regex(rf"""\b(?:{words.SEEN}|shows?\b|show(?:ed|ing)|reveal|demonstrat|there\sis|exprimieren
    |express(?:es)?\b|retain|preserv|exhibit|display|strong\b|diffuse\b
    |(?:immuno)?reactive\sfor|(?:cells|nuclei)\sstain\b|highlights|labels
    |zeig(?:t|en)|findet|besteht|ergibt|liegt\b|nachweis(?:en)?\b|показва|налице|експресира)""")
_NO_FINDING = regex(rf"""\b(?:{words.NO_RESULT}|{words.TEACHING}|{words.GENERALITY}|{words.CONTROL}|{words.TESTED}
    |{words.VERDICT}|if\b|than\b|can(?:not)?\b|should|would|kann|k[oö]e?nnen|genes\b)""")


def clause_value(text: str, start: int, end: int, floor: int, ceiling: int) -> Value | None:
    """What the clause around the name at `start` to `end` says of staining or amplification."""
    floor = max(floor, start - REACH)
    opening = _BEFORE.match(text, floor, start)
    first = opening.end() if opening else floor
    closing = _AFTER.search(text, end + text.startswith(":", end), min(ceiling, end + REACH))
    last = closing.start() if closing else end
    clause = text[first:last]
    if not _SIGNAL.search(clause) or _NO_FINDING.search(clause):
        return None
    if _DENIED.search(clause):
        return Value(first, last, NEGATIVE, SIGN)
    return Value(first, last, POSITIVE, SIGN) if _AFFIRMED.search(clause) else None
