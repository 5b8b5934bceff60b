"""Reads each mention by rules: its value stands just before it, or after it and before the next topic."""

from itertools import pairwise, takewhile

from scoring.reports import vocabulary as words
from scoring.reports.clauses import clause_value
from scoring.reports.mentions import Mention, Report
from scoring.reports.spelling import regex
from scoring.reports.statuses import EQUIVOCAL, HER2, NEGATIVE, NOT_STATED, POSITIVE
from scoring.reports.values import (
    HINT,
    NEAR,
    NUMBER,
    SIGN,
    TOSS_UP,
    WORD,
    Value,
    her2_score,
    her2_value,
    lead_before,
    receptor_value,
    verdicts,
)

LOOK_BACK = 70
LOOK_AHEAD = 180
"""The rules see so many characters before and after a mention."""
FROM_AFAR = 0.96
"""A value that is not `NEAR` its marker keeps this share of its trust, since it may be another's."""
UNREAD = 0.85
"""The trust in “not stated” where no rule finds a value, which may only be worded in an unknown way."""

_OWN_VALUE = regex(rf"[-\s:=(/]{{0,4}}(?:{words.VERDICT}|[\d+<>])|\s?[:-]|{words.NO_RESULT}")
_NEXT_TOPIC = regex(rf"""\b(?=\w)(?:{words.VERDICT}~and~{words.VERDICT}~{words.CONTROL}
    |{words.OTHER_TOPIC}|{words.CONTROL}|{words.TEACHING}|{words.NO_RESULT}
    |(?:and|but|while|whereas)\s(?:\w+\s){{0,3}}{words.VERDICT}\sfor\s(?!{words.SIGNAL}|gene|protein|nuclear))""")
_NEW_SUBJECT = regex(rf"""[.;]\s+(?=(?:an?(?=[ ]\w)|any|if|note|comment|per|eine?)\b
    |[^.;,\n]{{0,60}}?(?:\b(?:{words.GENERALITY}|{words.TEACHING}|nodes?\b|(?:interpreted|regarded|classified)\sas)
        |\d\s?=\s?{words.VERDICT}))""")
"""The start of a sentence that explains, or speaks of something else."""
_NO_RESULT = regex(rf"\b{words.NO_RESULT}")
_ASIDE_BEFORE = regex(rf"""\b(?=\w)(?:(?:{words.TEACHING}|{words.CONTROL})(?:[^.;\n]|(?<=for)\.|(?<=of)\.
    |(?<=,)\.){{0,50}}
    |anti-?~(?:human~)?|(?:rule\sout|r/o|query|exclude|ausschluss)\s|(?:if|when|whether|falls|wenn|ob|ако
        |дали|unless)\s(?:\w+\s){{0,3}}|(?:will|would)\sbe\s\w+ed\sas[ ]
    |ab\s\d+\s?%\s(?:\w+\s){{1,5}})$""")
_CONTROL_DONE = regex(
    rf"{words.CONTROL}[\s:]+(?:\w+\s){{0,2}}(?:{words.VERDICT}|adequate|present|appropriate)\)?[\s,]*$"
)
_ASIDE_AFTER = regex(rf"""[\s:-]{{0,3}}(?:(?:is|are|wird)\s|се\s)?(?:{words.TEACHING}|{words.CONTROL}|cont\b)
    |[-\s]{words.VERDICT}[ ]controls?\b(?![\s:]{{1,3}}(?:is\s|are\s)?{words.VERDICT}|:)
    |(?:[-\s]{{1,2}}(?:targeted|directed|(?:replacement\s)?therap|treat))""")
_IN_GENERAL = regex(rf"\b{words.GENERALITY}")
_OF_OTHERS = regex(rf"""\s(?:{words.CONTROL}(?![\s:]+(?:is|are|was|were|mat|stain|{words.VERDICT}))
    |(?:if|when|means|requires|wenn|falls|bedeutet|ако|когато|означава)\s|or~(?:gene|non|{words.VERDICT})
    |(?:breast\s)?(?:tumou?rs|cancers|carcinomas|patients)\b|(?:metastatic~)?breast~cancer\b,|(?:\w+\s)?result~that)""")
_FROM_A_CUT_OFF = regex(r"\s(?:at|from)\s10?\s?%\s(?:or|and)\s(?:above|more|greater|higher)")
_SENTENCE_START = regex(r"(?s).*(?:[:;\n]|[.]\s(?!.{0,12}$))")
_BRACKETED_ASIDE = regex(rf"\([^()]{{0,60}}\b(?:{words.TEACHING}|{words.CONTROL})[^()]{{0,60}}\)(?=\s?:)")
# Expression assays give scores with decimals. Registries code the stain, so these count for less.
_GENE_SCORE = regex(r"\sscore[\s:=]{1,3}\d{1,2}[.,]\d")
_JOINT = regex(r"[\s,/]*(?:(?:and|und|bzw\.|и)\s+)?")
_DENIAL = regex(r"""\b(?:not|\w+n['’]t|nicht|no\slonger|never|no|kein\w{0,2}|не\s(?:е|са|се)|neither|weder|нито|non
    |fail(?:s|ed)?)[-\s](?:(?:an?|found|shown?|any|appears?|seem|considered|to|be|been|evidence|signs?|of|for|that
        |this|it|is|ein\w{0,2}|mehr|als|anhalt|hinweis|nachweis|f[uü]e?r|auf|оказа)\s){0,5}$""")
_AFFIRMATION = regex(rf"[-\s]{{0,2}}(?:(?P<negative>{words.NEGATIVE})|{words.POSITIVE}|\+|amplified|overexpress\w+)")
_UNTESTED = regex(rf"\s(?:\w+\s){{0,3}}{words.TESTED}")
_CORRECTION = regex(rf"""\b(?=\w)(?:(?:correct(?:ed|ion)?|amended|revised|should\s(?:read|be)|on\s(?:review|repeat)
        |repeat(?:ed)?|now|in\sfact|actually|richtig|korrekt|korrigiert|jetzt|nunmehr|tats[aä]e?chlich
        |правилния?т?|коригиран|сега)\b
    |(?P<to>(?<=\s)(?:to|auf|zu|на))(?=\s(?:{words.VERDICT}|[0-3]\+|score|[<>]?\d+\s?%)))
    (?:[\s:,]|(?:result|status|value|score|is|it|was|to|as|and|the|test(?:ing)?|stain(?:ing)?|shows?
        |ist|ergebnis|befund|jedoch|auf|zu|резултат|е|на)\b){{0,30}}
    (?=(?:(?:weakly|strongly|low)\s)?{words.VERDICT}|[\d<>]|(?:not\s)?amplified)""")
_CHANGED = regex(r"\b(?:changed|corrected|amended|revised|(?<!ranging\s)(?<!ranges\s)from|von|от)\s")
_FORMER_VALUE = regex(r"""\b(?:first|initially|originally|previously|mistakenly|incorrectly|wrongly|erroneously)
    \s\w+\sas\s[^.,;]{1,20}[.,;]""")
_WITH_LIMIT = regex(r"[\s:=(]{0,3}(?:[<>≥≤\d]|score|if\b|ab\b|при\b|над\b|под\b)")


def read_mentions(report: Report) -> list[Value]:
    """A value for each mention, which spans the mention and what it rests on."""
    text, mentions = report
    leads: list[Value | None] = []
    for index, mention in enumerate(mentions):
        floor = mentions[index - 1].end if index else 0
        awaited = index > 0 and not leads[-1] and mention.start - floor < NEAR // 2
        leads.append(_find_lead(text, mention, floor, awaited))
    starts = [(lead or mention).start for lead, mention in zip(leads, mentions, strict=True)]
    ceilings = [*starts[1:], len(text)]
    floors = [0]
    for earlier, later in pairwise(mentions):
        # What makes an aside of a list's first name does so of the rest.
        floors.append(floors[-1] if _JOINT.fullmatch(text, earlier.end, later.start) else earlier.end)
    values = [_read_mention(text, *each) for each in zip(mentions, leads, floors, ceilings, strict=False)]
    stains = (value for value, each in zip(values, mentions, strict=True) if each.markers == (HER2,) and not each.ish)
    if any(value.unless_overexpressed for value in values) and any(value.status == POSITIVE for value in stains):
        return [value._replace(status=POSITIVE) if value.unless_overexpressed else value for value in values]
    return values


def _find_lead(text: str, mention: Mention, floor: int, awaited: bool) -> Value | None:
    """The value before a name, such as “negative for”. A bare “negative” may be `awaited` by the marker before."""
    lead = lead_before(text, max(floor, mention.start - LOOK_BACK), mention.start)
    if lead and lead["share"] and awaited:
        lead = lead_before(text, text.index("%", lead.start()), mention.start)
    if not lead:
        return None
    is_one_word = len(lead[0].split()) == 1
    if (is_one_word and _OWN_VALUE.match(text, mention.end)) or (lead["bare"] and awaited):
        return None
    if lead["share"]:
        share = receptor_value(lead[0].partition("%")[0] + "%") if HER2 not in mention.markers else None
        below = text[max(0, lead.start() - 12) : lead.start()].rstrip().endswith(("<", "less than", "unter", "под"))
        start = lead.start()
        return Value(start, mention.end, share.status, share.trust, start) if share and not below else None
    if lead["negative"] and is_one_word and (lead[0].endswith("\n") or _UNTESTED.match(text, mention.end)):
        return None
    if lead["verdict"] or lead["bare"]:
        found = verdicts(lead[0])
        return Value(lead.start(), mention.end, found[0].status, WORD if lead["verdict"] else HINT) if found else None
    return Value(lead.start(), mention.end, *((NEGATIVE, NUMBER) if lead["negative"] else (POSITIVE, HINT)))


def _read_mention(text: str, mention: Mention, lead: Value | None, floor: int, ceiling: int) -> Value:
    start = (lead or mention).start
    before = text[max(floor, start - LOOK_BACK) : start]
    after = text[mention.end : min(ceiling, mention.end + LOOK_AHEAD)]
    after = _BRACKETED_ASIDE.sub(lambda aside: " " * len(aside[0]), after) if "(" in after else after
    topic = _NEXT_TOPIC.search(after)
    scope = after[: topic.start()] + "|" if topic else after
    if subject := _NEW_SUBJECT.search(after):
        scope = scope[: subject.start() + 1]
    if _is_aside(before, after, scope):
        return Value(start, mention.end, NOT_STATED, WORD)
    value = (
        _denied_value(text, mention)
        or _corrected_value(mention, scope)
        or (_leading_value(mention, lead, scope) if lead else _following_value(mention, scope))
        or clause_value(text, mention.start, mention.end, floor, ceiling)
    )
    if value is None:
        return Value(start, mention.end, NOT_STATED, WORD if _NO_RESULT.search(before[-30:] + after) else UNREAD)
    if _is_general(before, after, value.end - mention.end):
        return Value(start, mention.end, NOT_STATED, UNREAD)
    return value


def _denied_value(text: str, mention: Mention) -> Value | None:
    """A result that is negated before the name: “not ER positive”. “Not triple negative” states none."""
    word = _AFFIRMATION.match(text, mention.end)
    denial = word and _DENIAL.search(text, max(0, mention.start - 45), mention.start)
    # In a form, “no” answers the line before, and “positive:” asks a question.
    if not (word and denial) or denial[0] == "no\n" or text.startswith(":", word.end()):
        return None
    if not word["negative"]:
        return Value(denial.start(), word.end(), NEGATIVE, NUMBER)
    return Value(denial.start(), word.end(), POSITIVE if len(mention.markers) == 1 else NOT_STATED, HINT)


def _corrected_value(mention: Mention, scope: str) -> Value | None:
    """The value that replaces one just before it: “was reported as negative; the correct result is positive”."""
    turn = _CORRECTION.search(scope)
    if not turn or (turn["to"] and not _CHANGED.search(scope, 0, turn.start())):
        turn = _FORMER_VALUE.search(scope, 0, NEAR)
    if not turn:
        return None
    value = _following_value(mention, scope[turn.end() :])
    if value is None:
        return None
    return Value(mention.start, value.end + turn.end(), value.status, min(value.trust, SIGN), mention.end + turn.end())


def _leading_value(mention: Mention, lead: Value, scope: str) -> Value:
    score = her2_score(scope[:32]) if mention.markers == (HER2,) and not mention.ish else None
    return lead._replace(status=EQUIVOCAL) if score and score.status == EQUIVOCAL else lead


def _following_value(mention: Mention, scope: str) -> Value | None:
    value = her2_value(scope, ish=mention.ish) if mention.markers == (HER2,) else receptor_value(scope)
    if value is None:
        return None
    if (mention.ish or len(mention.markers) > 1) and value.start > NEAR * 2 // 3 and ":" not in scope[: value.start]:
        return None
    if len(mention.markers) > 1 and _verdicts_differ(scope):
        return Value(mention.start, mention.end + value.end, value.status, TOSS_UP)
    trust = HINT if _GENE_SCORE.match(scope) else value.trust * (FROM_AFAR if value.start > NEAR else 1)
    return value._replace(start=mention.start, end=mention.end + value.end, trust=trust)


def _verdicts_differ(scope: str) -> bool:
    """Whether different results follow in a row, as in “ER and PR: positive and negative”, or in a table."""
    found = verdicts(scope)
    runs = takewhile(lambda pair: _JOINT.fullmatch(scope, pair[0].end, pair[1].start), pairwise(found))
    return any(first.status != second.status for first, second in runs)


def _is_general(before: str, after: str, value_end: int) -> bool:
    """Whether the sentence is about patients or tests at large. A name with a colon after it opens a result."""
    if _FROM_A_CUT_OFF.match(after, value_end):
        return True
    if ":" in after[: min(value_end, NEAR // 3)]:
        return False
    earlier = _SENTENCE_START.match(before)
    sentence = before[earlier.end() if earlier else 0 :] + after[:value_end]
    return bool(_IN_GENERAL.search(sentence) or _OF_OTHERS.match(after, value_end))


def _is_aside(before: str, after: str, scope: str) -> bool:
    """Whether the mention is of a control, a definition or a reference range."""
    if (_ASIDE_BEFORE.search(before) and not _CONTROL_DONE.search(before)) or _ASIDE_AFTER.match(after):
        return True
    found = verdicts(scope)
    if found and "defined" in after[found[0].end : found[0].end + 14]:
        return True
    if len(found) < 2 or found[0].status == found[1].status or any(map(str.isdigit, scope[: found[0].start])):
        return False
    between = scope[found[0].end : found[1].start]
    return "(" not in between and len(between) < 24 and all(_WITH_LIMIT.match(scope, word.end) for word in found[:2])
