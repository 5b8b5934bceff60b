"""What a status rests on: the report's own words, the percentage of stained nuclei and the HER2 score."""

from typing import NamedTuple

from scoring.reports import vocabulary as words
from scoring.reports.doubts import CLEAR_SHARE
from scoring.reports.spelling import folded, regex
from scoring.reports.standing import Standing
from scoring.reports.statuses import HER2, NEGATIVE, NOT_STATED, POSITIVE
from scoring.reports.structure import Structured
from scoring.reports.tick_boxes import length_of_tick
from scoring.reports.values import NEAR, her2_points, share_of

LONGEST_QUOTE = 200

_ORDER = [Standing.CORRECTED, Standing.ADDED, Standing.OWN, Standing.QUOTED, Standing.HEARSAY]
_END_OF_DETAILS = regex(rf"""\b(?:{words.OTHER_TOPIC}|{words.CONTROL}|{words.TEACHING}|previous|instead|not\s\d|statt\b)
    |\n\s*\n|$""")
_END_OF_QUOTE = regex(r"[^()\n;.]{0,12}\([^()\n]{1,50}\)|[^()\n;.]{0,30}\)|")
_LOW = regex(r"(?:[-\s:(]|status|\bis\b){0,12}(?P<ultra>ultra[-\s]?)?low\b")
_FAINT = regex(r"(?<!\d)0\s?\+|ultra[-\s]?low|\bwith\s(?:faint\s|incomplete\s){0,2}membran")


class Evidence(NamedTuple):
    """Each is empty where the report does not give it."""

    percent: str = ""
    """As it is written, such as “90”, “<1” or “10-20”."""
    her2_score: str = ""
    her2_low: str = ""
    """“low” for 1+, or 2+ without amplification; “ultralow” for 0 with faint staining; else “no”."""
    words: str = ""


def evidence(read: Structured, marker: str, status: str) -> Evidence:
    """The evidence for a status, from the mentions that count most."""
    own = [
        index
        for index, mention in enumerate(read.report.mentions)
        if marker in mention.markers and read.standings[index] in _ORDER
    ]
    if status == NOT_STATED or not own:
        return Evidence()
    own.sort(key=lambda index: (_ORDER.index(read.standings[index]), -read.values[index].trust))
    agreeing = [index for index in own if read.values[index].status == status]
    if marker != HER2:
        shares = [(index, share) for index in agreeing if (share := share_of(_details(read, index)))]
        # Beside “negative”, a high percentage counts the unstained cells, or another stain's.
        shares = [(index, share) for index, share in shares if status != NEGATIVE or share.percent <= CLEAR_SHARE]
        if not shares:
            return Evidence(words=_quote(read, (agreeing or own)[0]))
        index, share = shares[0]
        return Evidence(share.written, words=_quote(read, index, share.end))
    stains = [index for index in own if not read.report.mentions[index].ish and read.values[index].status != NOT_STATED]
    by_ish = [index for index in agreeing if read.report.mentions[index].ish]
    scores = [
        (index, points)
        for index in stains
        if (by_ish or index in agreeing) and (points := her2_points(_details(read, index)))
    ]
    quotes = [_quote(read, index, end) for index, (_, end) in scores[:1]] + [_quote(read, at) for at in by_ish[:1]]
    score = scores[0][1][0] if scores else ""
    low = _her2_low(status, score, [_details(read, index) for index in stains if index in agreeing])
    return Evidence("", score, low, " … ".join(quotes) or _quote(read, (agreeing or own)[0]))


def _her2_low(status: str, score: str, details: list[str]) -> str:
    if status != NEGATIVE:
        return "no" if status == POSITIVE else ""
    if score in ("1+", "2+"):
        return "low"
    if named := next(filter(None, map(_LOW.match, details)), None):
        return "ultralow" if named["ultra"] else "low"
    if score != "0":
        return ""
    return "ultralow" if any(map(_FAINT.search, details)) else "no"


def _details_start(read: Structured, index: int) -> int:
    details_at = read.values[index].details_at
    return read.report.mentions[index].end if details_at is None else details_at


def _details(read: Structured, index: int) -> str:
    """The text after a name that belongs to its result."""
    text, start = read.report.text, _details_start(read, index)
    following = read.values[index + 1].start if index + 1 < len(read.values) else len(text)
    end = _END_OF_DETAILS.search(text, start, max(start, min(following, read.values[index].end + NEAR)))
    return text[start : end.start() if end else start]


def _quote(read: Structured, index: int, details_end: int = 0) -> str:
    value, text = read.values[index], read.report.text
    end = max(value.end, _details_start(read, index) + details_end)
    following = read.values[index + 1].start if index + 1 < len(read.values) else len(text)
    closing = _END_OF_QUOTE.match(text, end, max(end, following))
    source = read.draft.source_of(value.start, closing.end() if closing else end)
    tick = length_of_tick(folded(read.original[source.stop : source.stop + NEAR]))
    quote = " ".join(read.original[source.start : source.stop + tick].split())
    half = LONGEST_QUOTE // 2
    return quote if len(quote) <= LONGEST_QUOTE else f"{quote[:half]} … {quote[-half:]}"
