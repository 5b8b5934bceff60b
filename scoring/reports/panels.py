"""A panel of stains that is listed after its result: “Positive: GATA3, ER. Negative for p63 and PR.”"""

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
    (?:(?P<label>(?:[ ](?:markers?|stains?|immunostains?|{words.FOR}))?:\s{{1,3}})|[ ]{words.FOR}[ ])
    (?P<stains>{_STAIN}(?:{_AND}{_STAIN}){{0,20}})
    (?=[ ]?(?:[.;\n]|$)|,?[ ](?:but|while|aber)\b|{_AND}(?:are[ ]|is[ ])?{words.VERDICT}[ ]{words.FOR}\b)""")
_OPENS_SENTENCE = regex(r"(?:^|[.;\n])[ ]*$")
_DENIED = regex(rf"\b{words.NEGATION}[ ]$")


def panel_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    """Put the result after each marker of its list. Markers that directly follow “positive for” need no help."""
    starts = {name.start for name in names}
    for panel in _PANEL.finditer(text) if names else ():
        before = max(0, panel.start() - 10), panel.start()
        listed = [name for name in names if panel.start("stains") <= name.start < panel.end()]
        is_panel = _OPENS_SENTENCE.search(text, *before) if panel["label"] else panel.start("stains") not in starts
        if listed and is_panel and not _DENIED.search(text, *before):
            result = slice(*panel.span("result"))
            pieces = [piece for name in listed for piece in (slice(name.start, name.end), ": ", result, "; ")]
            yield Edit(*panel.span(), tuple(pieces))
