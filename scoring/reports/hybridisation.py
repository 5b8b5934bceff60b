"""Results of in-situ hybridisation that follow HER2 without a name of their own."""

from collections.abc import Iterator

from scoring.reports import vocabulary as words
from scoring.reports.mentions import Mention
from scoring.reports.spelling import regex
from scoring.reports.statuses import HER2

REACH = 200
_AFTER_SCORE = regex(rf"""(?:\b2\s?\+|score\s2\b|equivocal)[^.;,\n]{{0,40}}[.;,\n]\s*
    (?=(?P<clause>(?:[^\W\d]+[ ]){{0,5}}{words.AMPLIFIED}[^.;\n]{{0,60}}))""")

_NAMED_LAST = regex(rf"""(?:\b2\s?\+|score\s2\b|equivocal)[^.;,\n]{{0,40}}?(?:[.;,\n]\s*|\s(?=(?:and|but)\s))
    (?:(?:and|but)\s)?(?:(?:is|was)\s)?
    (?=(?:{words.POSITIVE}|{words.NEGATIVE}|(?:not\s|non-?)?amplified)(?:\s{words.FOR}\s(?:gene\s)?{words.AMPLIFIED})?
        \s(?:by|on)\s(?:{words.ISH}))""")
"""As in “HER2 2+, but negative by FISH”."""


def unnamed_results(text: str, names: list[Mention]) -> Iterator[int]:
    """Where a clause on amplification starts that follows a score of 2+, as in “HER2 2+. Amplification: no”."""
    for name, following in zip(names, [*names[1:], None], strict=False):
        if name.markers == (HER2,) and not name.ish:
            ceiling = min(name.end + REACH, following.end if following else len(text))
            found = _AFTER_SCORE.search(text, name.end, ceiling)
            if not found or (following and following.start < found.end("clause")):
                found = _NAMED_LAST.search(text, name.end, ceiling)
            if found:
                yield found.end()
