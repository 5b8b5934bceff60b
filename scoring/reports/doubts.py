"""Signs that the text beside a mention holds something that its reading does not account for."""

from scoring.reports import vocabulary as words
from scoring.reports.mentions import Report
from scoring.reports.spelling import regex
from scoring.reports.statuses import HER2, NEGATIVE, NOT_STATED, POSITIVE
from scoring.reports.values import NEAR, WORD, Value, share_of, verdicts

SHIFT_REACH = 45
"""The most characters between two labels of one table."""
CLEAR_SHARE = 10
"""From this percentage no laboratory calls a receptor negative."""

_SPARE_VALUE = regex(rf"""\)?(?:[ ]?\([^()]{{1,30}}\))?(?:[\s.,/|]{{1,4}}|\s(?:and|or|und|oder|и|или)\s)
    (?:{words.VERDICT}[ ]*(?:[.,;/\n]|$)|(?<=[/|])\s?[\d<>+-])""")
_SECOND_SHARE = regex(r"[\s.,/|]{1,4}[<>]?\d{1,3}\s?%")
_EMPTY_LABEL = regex(r"\s?:[\s.]*(?:p?[tnm]\w{1,3}[\s.]*)?")
_HEDGE = regex(r"""\?|\b(?:possibl|probabl|likely|presum|suspect|suspicious|suggest|cannot|unreliab|uncertain|false[-\s]
    |expected|verdacht|v\.\s?a\.|vermutlich|wahrscheinlich|m[oö]e?glich|fraglich|вероятно|възможно|суспект)""")
_NO_ASSERTION = regex(r"""\b(?:if|unless|whether|will|would|could|might|had\sbeen|called|thought|said|reportedly|like
    |she|his|her(?=[ ][a-z]{3})(?!\sneu)|had|known|treated|diagnosed|wenn|falls|sollte|angeblich|laut|ако)\b""")
_ANOTHER_CLAUSE = regex(rf"""(?:[.;]\s|\b(?:while|whereas|although|because|since|but)\s)
    (?!(?:the\s)?(?:results?|tests?|stain\w*|status|interpretation|activity|intensity|score|there|it|this)\b)
    (?:(?!{words.SIGNAL})[\w-]+[ ]){{1,6}}(?:is|are|was|were|ist|sind)\s""")
"""A clause with a subject of its own, whose value may not be the marker's."""
_OF_A_DISEASE = regex(r"[ ](?:(?:metastatic|early|advanced|breast)[ ]){0,2}(?:cancer|disease|ca)\b")
"""Clinicians speak so of a patient's history, and pathologists seldom of the slide before them."""
_NEGATION = regex(rf"\b(?:{words.NEGATION}|never|neither|none|weder|нито)\b(?!\s(?:special|otherwise))")
_DENIES_NEXT = regex(rf"\b{words.NEGATION}[ ](?:\w+[ ])?$")
_RETRACTION = regex(r"""\b(?:(?:in)?correct(?:ly|ed|ion)?\b|amend|revis(?:ed|ion)|error|erroneous|mistak|wrong|actual
    |retract|withdr[ae]w|disregard|supersed|korr(?:ektur|igiert)|berichtig|irrt[uü]e?m|коригир|погрешн)""")
_OPENING = regex(r"(?s).*[.,;:()\n]")
_REST_OF_SENTENCE = regex(rf"[.;\n]|\b(?:{words.OTHER_TOPIC}|{words.CONTROL}|{words.TEACHING}|nodes?\b)|$")
_DISOWNED = regex(r"\b(?:not|nicht|instead|statt|previous|origin|initial|vorbefund|zuvor)")
_LIKE_A_VALUE = regex(rf"{words.VERDICT}|\d\s?[%+]")


def is_doubtful(report: Report, values: list[Value], index: int) -> bool:
    text, mention, value = report.text, report.mentions[index], values[index]
    ceiling = values[index + 1].start if index + 1 < len(values) else len(text)
    end = _REST_OF_SENTENCE.search(text, value.end, max(value.end, min(ceiling, value.end + NEAR)))
    rest = text[value.end : end.start() if end else value.end]
    if value.status == NOT_STATED:
        return value.trust < WORD and bool(_LIKE_A_VALUE.search(rest))
    floor = max(value.start - NEAR // 2, values[index - 1].end if index else 0, 0)
    opening = _OPENING.match(text, floor, value.start)
    phrase = text[opening.end() if opening else floor : value.end]
    return bool(
        mention.touching
        or _SPARE_VALUE.match(text, value.end, ceiling)
        or (phrase.endswith("%") and _SECOND_SHARE.match(text, value.end, ceiling))
        or _follows_empty_label(report, index)
        or _is_a_place_late(report, values, index)
        or (value.details_at is None and _RETRACTION.search(text, mention.end, min(ceiling, value.end + NEAR)))
        or (value.status == NEGATIVE and _DENIES_NEXT.search(text, floor, value.start))
        or _HEDGE.search(phrase + rest[:12])
        or _NO_ASSERTION.search(phrase)
        or _OF_A_DISEASE.match(rest)
        or _ANOTHER_CLAUSE.search(text, mention.end, value.end)
        or (value.status == POSITIVE and _NEGATION.search(phrase))
        or _is_contradicted(value, rest, is_her2=HER2 in mention.markers)
    )


def _follows_empty_label(report: Report, index: int) -> bool:
    """In a shifted table one label lacks its value, and the next have those of their neighbours."""
    text, mentions = report
    for place in range(index, max(0, index - 2), -1):
        earlier, later = mentions[place - 1], mentions[place]
        if later.start - earlier.end > SHIFT_REACH or set(later.markers) & set(earlier.markers):
            return False
        if not earlier.vague and _EMPTY_LABEL.fullmatch(text, earlier.end, later.start):
            return True
    return False


def _is_a_place_late(report: Report, values: list[Value], index: int) -> bool:
    """Whether a run of markers has a spare value before it, and none at its end: each value then precedes its name."""
    first = last = index
    while first > max(0, index - 2) and _are_neighbours(report, values, first):
        first -= 1
    while last < min(len(values) - 1, index + 2) and _are_neighbours(report, values, last + 1):
        last += 1
    if values[last].status != NOT_STATED or values[last].trust >= WORD:
        return False
    floor = max(values[first].start - SHIFT_REACH, values[first - 1].end if first else 0)
    return bool(_LIKE_A_VALUE.search(report.text, floor, values[first].start))


def _are_neighbours(report: Report, values: list[Value], later: int) -> bool:
    """Whether this mention closely follows one of another marker."""
    differ = set(report.mentions[later].markers).isdisjoint(report.mentions[later - 1].markers)
    return differ and values[later].start - values[later - 1].end <= SHIFT_REACH


def _is_contradicted(value: Value, rest: str, *, is_her2: bool) -> bool:
    """Whether the rest of the sentence has the opposite word, or a percentage that no cut-off explains."""
    opposite = {POSITIVE: NEGATIVE, NEGATIVE: POSITIVE}.get(value.status)
    if any(word.status == opposite and not _DISOWNED.search(rest, 0, word.start) for word in verdicts(rest)):
        return True
    share = None if is_her2 else share_of(rest)
    if share is None or share.below:
        return False
    return share.percent > CLEAR_SHARE if value.status == NEGATIVE else share.percent == 0
