"""Legends and reference ranges, which explain values and state none."""

import re
from collections import defaultdict
from collections.abc import Iterator

from scoring.reports import vocabulary as words
from scoring.reports.draft import Edit
from scoring.reports.mentions import NAME, Mention
from scoring.reports.spelling import folded, regex
from scoring.reports.statuses import NEGATIVE, POSITIVE
from scoring.reports.values import verdicts

REACH = 260
"""How far after a marker's name a legend is looked for."""

_FROM = r"(?:≥|>/?=?|=>|at\sleast|ab|[uü]e?ber|над|от)"
_IF = r"(?:if|when|from|below|under|above|over|wenn|falls|bei|ab|unter|[uü]e?ber|при|ако|над|под)\b"
_BRACKET = regex(r"[(\[](?:[^()\[\]]|\([^()]{1,20}\)){5,220}[)\]]")
_REFERENCE = regex(r"""\b(?:cut-?\s?off|threshold|ref(?:erence|erenz\w*)?\b|normal(?:\srange|:)|scale|key\b|legend
    |grenzwert\b|schwelle|norm(?:wert|bereich)|референт|праг|норма\b)""")
_OPENS_WITH_RESULT = regex(rf".\s?{words.VERDICT}(?:[,;]|\s(?:by|at\sa|per|nach|bei\seinem)\b)")
_CONDITION = regex(rf"(?:{words.VERDICT}|{words.AMPLIFIED})[\s:]{{1,2}}{_IF}[^\d,;]{{0,20}}\d")
_LIMIT_SIGN = regex(r"[<>≥≤=]|\d\+?\s?[-/]\s?\d")
_LABEL_END = regex(r"\s{0,3}[:=]")
_AFTER_NUMBER = regex(r"\d\s?%\s*$")
_CUT_OFF = rf"{_FROM}\s?(?:1|5|10)\s?%"
_HAS_CUT_OFF = regex(rf"{_CUT_OFF}|\b3\s?-\s?(?:8|12)\b|=.*=")

_WORD = r"""(?:(?:low|weakly|strongly|schwach|stark|слабо)\s)?(?:pos|neg|equiv|borderl|grenzw|unklar|zweifel|fraglich
    |позит|полож|негат|отриц|гранич|съмнит)\w*"""
_NUMBER = r"\d{1,3}(?:\.\d)?(?:\s?%|\+)?"
_LIMIT = rf"""(?:(?:scores?|irs|ihc|allred)\s)?(?:(?:{_FROM}|<=?|≤|unter|под)\s?)?{_NUMBER}
    (?:\s?(?:[-/]|,(?=\s?1\+)|or|and|to|und|oder|bis|или|и)\s?{_NUMBER})?"""
_LINK = r"[ ]?[-=:(]?[ ]{0,3}"
_STEPS = [
    regex(rf"(?<![\w.])(?:her2\s)?{_LIMIT}{_LINK}(?:(?:is|are)\s)?{_WORD}\)?"),
    regex(rf"\b{_WORD}{_LINK}(?:(?:if|bei|при)\s)?{_LIMIT}\)?"),
]
"""One step of a scale, with its limit first or last."""
_ONLY_CUT_OFF = regex(rf".{_WORD}{_LINK}(?:<\s?1\s?%|{_CUT_OFF}).")
_BETWEEN_STEPS = regex(r"[\s,;./|]{1,6}")
_STEP_WORDS = [folded("pos поз полож").split(), folded("neg нег отриц").split()]
_REFERENCE_COLUMN = regex(rf"""%(?P<range>[ \t|]+
    (?:{_CUT_OFF}{_LINK}{_WORD}|{_WORD}[ ]?[:=]?[ ]?{_CUT_OFF}|<\s?1\s?%{_LINK}{_WORD}))""")
_CONDITION_AS_LABEL = regex(rf"[, ]{{1,2}}{words.VERDICT}\s{_IF}[^:;\n\d]{{0,20}}\d[^:;.\n]{{0,30}}(?=:)")
_TITLE = regex(rf"[\s:-]{{1,3}}(?:\w+\s)?(?:{words.TEACHING}|key\b|legend|scale|guide|bewertungs)")
_RESULT_LINE = regex(rf"""[\n.;]\s*(?:\w+(?:['’]s)?[ ]){{0,2}}(?:result|score|ergebnis|befund|резултат)
    (?:[ ]\w+){{0,3}}:(?=\s?(?:{words.VERDICT}|[<>]?\d))""")
_BOTH_LIMITS = regex(r"(?=.*[>≥]=?\s?\d)(?=.*[<≤]=?\s?\d)")
_AMPLIFIED = regex(words.AMPLIFIED)
_SECTION = regex(rf"""(?:^|(?<=\n))(?:[\w/-]+[ ]){{0,4}}(?:{words.TEACHING}s?|key|legend|scale|guide|bewertung\w*)
    (?:[ ][\w/()-]+){{0,4}}:?[ ]*\n(?:(?!\W*(?:\w+[ ])?(?:result|ergebnis|резултат))[^\n]+\n?){{2,8}}""")
_DIGITS = re.compile(r"\d+")


def legend_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    yield from (Edit(*label.span()) for name in names if (label := _CONDITION_AS_LABEL.match(text, name.end)))
    if len(names) > 1 and "\n" in text:
        yield from (Edit(*section.span()) for section in _SECTION.finditer(text) if _defines_a_scale(section[0]))
    for start, end in _passages(names):
        yield from (Edit(*each.span()) for each in _BRACKET.finditer(text, start, end) if _is_legend(text, each))
        yield from (Edit(*each.span("range")) for each in _REFERENCE_COLUMN.finditer(text, start, end))
        passage = text[start:end]
        if all(any(word in passage for word in either) for either in _STEP_WORDS):
            for step in _STEPS:
                yield from _scales(text, list(step.finditer(text, start, end)))


def result_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    """Repeat the name in a legend's title before the result that follows it, as in “Patient's score: 2+”."""
    for name, following in zip(names, [*names[1:], None], strict=False):
        ceiling = min(name.end + REACH, following.start if following else len(text))
        if _TITLE.match(text, name.end) and (line := _RESULT_LINE.search(text, name.end, ceiling)):
            yield Edit(*line.span(), (". Result: ", slice(name.start, name.end), ":"))


def _passages(names: list[Mention]) -> list[list[int]]:
    passages: list[list[int]] = []
    for name in names:
        if not passages or name.end > passages[-1][1]:
            passages.append([name.end, 0])
        passages[-1][1] = name.end + REACH
    return passages


def _defines_a_scale(section: str) -> bool:
    """Whether the lines below a legend's heading call each marker that they name both positive and negative."""
    statuses = defaultdict[str | None, set[str]](set)
    for line in section.splitlines()[1:]:
        for name in NAME.finditer(line):
            statuses[name.lastgroup] |= {word.status for word in verdicts(line[name.end() :])[:1]}
    return bool(statuses) and all({POSITIVE, NEGATIVE} <= found for found in statuses.values())


def _is_legend(text: str, bracket: re.Match[str]) -> bool:
    inside = bracket[0]
    if not _DIGITS.search(inside):
        return False
    is_label = _LABEL_END.match(text, bracket.end())
    if _REFERENCE.search(inside):
        return bool(is_label or not _OPENS_WITH_RESULT.match(inside))
    statuses = {word.status for word in verdicts(inside)}
    if len(statuses) == 3:
        return True
    if NAME.search(inside):
        return False
    follows_number = _AFTER_NUMBER.search(text, max(0, bracket.start() - 8), bracket.start())
    if _BOTH_LIMITS.match(inside) and (follows_number or len(_AMPLIFIED.findall(inside)) > 1):
        return True
    if _CONDITION.search(inside):
        return bool(is_label or follows_number)
    explains = is_label or len(statuses) > 1 or (follows_number and _ONLY_CUT_OFF.fullmatch(inside))
    return bool(statuses and _LIMIT_SIGN.search(inside) and explains)


def _scales(text: str, steps: list[re.Match[str]]) -> Iterator[Edit]:
    """Runs of steps that span a scale, such as “0 or 1+ negative, 2+ equivocal, 3+ positive”."""
    runs: list[list[re.Match[str]]] = []
    for step in steps:
        if not (runs and _BETWEEN_STEPS.fullmatch(text, runs[-1][-1].end(), step.start())):
            runs.append([])
        runs[-1].append(step)
    for run in runs:
        if len(run) < 2:
            continue
        statuses = [next((word.status for word in verdicts(step[0])), "") for step in run]
        if _opens_with_result(run, statuses):
            run, statuses = run[1:], statuses[1:]
        start, end = run[0].start(), run[-1].end()
        if {POSITIVE, NEGATIVE} <= set(statuses) and (len(set(statuses)) > 2 or _HAS_CUT_OFF.search(text, start, end)):
            yield Edit(start, end)


def _opens_with_result(run: list[re.Match[str]], statuses: list[str]) -> bool:
    """A scale names no score twice, and does not come back to a status."""
    first, *later = (set(_DIGITS.findall(step[0].removeprefix("her2"))) for step in run)
    repeated = any(
        first & numbers for numbers, status in zip(later, statuses[1:], strict=True) if status == statuses[0]
    )
    return repeated or (statuses[0] != statuses[1] and statuses[0] in statuses[2:])
