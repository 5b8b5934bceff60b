"""A panel of stains that share a result: “Positive: GATA3, ER”, or “PR and p63 are negative”."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from scoring.reports import vocabulary as words
from scoring.reports.draft import Edit
from scoring.reports.mentions import Mention
from scoring.reports.spelling import regex

_STAIN = rf"""(?!{words.VERDICT}|{words.NEGATION}\b)
    (?:[a-z][a-z-]{{0,12}}[ ]?\d[\w/-]{{0,8}}|[a-z]{{2,4}}|[\w-]{{3,20}}in|\w+[ ]receptors?)\b"""
"""Stains have short names, numbered ones, or those of proteins."""
_AND = r"(?:,?[ ](?:and|und|и)[ ]|,[ ]?)"
_PANEL = regex(rf"""\b(?={words.VERDICT_INITIAL})(?P<result>{words.POSITIVE}|{words.NEGATIVE})
    (?:(?P<label>(?:[ ](?:markers?|stains?|immunostains?|{words.FOR}))?:\s{{1,3}})
        |[ ](?P<link>{words.FOR}|with|(?:markers|stains)[ ](?:include|are))[ ])
    (?P<stains>{_STAIN}(?:{_AND}{_STAIN}){{0,20}})
    (?=[ ]?(?:[.;\n]|$)|,?[ ](?:but|while|aber)\b|{_AND}(?:are[ ]|is[ ])?{words.VERDICT}[ ]{words.FOR}\b)""")
_PANEL_FIRST = regex(rf"""(?:^|[.;:\n][ ]*|\b(?:while|whereas|but|{words.VERDICT},)[ ])
    (?P<stains>{_STAIN}(?:{_AND}{_STAIN}){{1,20}})
    [ ](?:(?:are|were|sind)[ ])?(?:all[ ]|both[ ])?(?P<result>{words.POSITIVE}|{words.NEGATIVE})(?=[ ]?(?:[.;\n]|$))""")
_OPENS_SENTENCE = regex(r"(?:^|[.;\n]|\b(?:stains|markers|following)\s(?:are|were))[ ]*$")
_OTHER_TOPIC_NEXT = regex(rf"(?:{_AND}{_STAIN}){{0,20}}?{_AND}{words.OTHER_TOPIC}")
"""Only such a stain in its list keeps a marker from the result at the end."""
_FOR = regex(words.FOR)
_DENIED = regex(rf"\b{words.NEGATION}[ ]$")


def panel_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    """Put the result after each marker of its list. Markers that directly follow “positive for” need no help."""
    starts = {name.start for name in names}
    for panel in _PANEL.finditer(text) if names else ():
        before = max(0, panel.start() - 20), panel.start()
        is_plain_lead = panel["link"] and _FOR.fullmatch(panel["link"]) and panel.start("stains") in starts
        is_panel = _OPENS_SENTENCE.search(text, *before) if panel["label"] else not is_plain_lead
        if is_panel and not _DENIED.search(text, *before):
            yield from _each_with_result(panel, panel.start(), names)
    if any(_OTHER_TOPIC_NEXT.match(text, name.end) for name in names):
        for panel in _PANEL_FIRST.finditer(text):
            yield from _each_with_result(panel, panel.start("stains"), names)


def _each_with_result(panel: re.Match[str], start: int, names: list[Mention]) -> Iterator[Edit]:
    result = slice(*panel.span("result"))
    first, last = (bisect_left(names, place, key=lambda name: name.start) for place in panel.span("stains"))
    if listed := names[first:last]:
        pieces = [piece for name in listed for piece in (slice(name.start, name.end), ": ", result, "; ")]
        yield Edit(start, panel.end(), tuple(pieces))
