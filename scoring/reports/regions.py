"""The words around a mention, cleaned as by Zhao (2019). They are all that a trained model sees."""

import re
from typing import NamedTuple

from scoring.reports.mentions import Mention, Report
from scoring.reports.statuses import HER2

BEFORE = 30
AFTER = 55
"""A region has so many characters on either side of its mention."""
NAMES = frozenset({"ER", "PR", "ER/PR", "HER2", "ISH", "ALL"})

_DELIMITING_DASH = re.compile(r"-\s*(?=/[^/]{1,12}/)|(?<=[\w.+]/)\s*-(?=\s*\w)")
_SIGN_BEFORE_NUMBER = re.compile(r"(?<![\d+])[-+](?=\d+\s?%|0\b)")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)?(?:\s?%|\+)?|[^\W\d_]+|\+{1,3}|[<>]=?|[-≤≥=:;,.()/\n]")


class Region(NamedTuple):
    before: tuple[str, ...]
    name: str
    after: tuple[str, ...]

    @property
    def words(self) -> tuple[str, ...]:
        return (*self.before, self.name, *self.after)


def region_of(report: Report, index: int) -> Region:
    mention = report.mentions[index]
    near = report.mentions[max(0, index - BEFORE // 2) : index + AFTER // 2]
    before = _words(report.text, max(0, mention.start - BEFORE), mention.start, near)
    return Region(before, _name(mention), _words(report.text, mention.end, mention.end + AFTER, near))


def _words(text: str, start: int, end: int, mentions: list[Mention]) -> tuple[str, ...]:
    words = []
    for other in mentions:
        if other.end > start and other.start < end:
            words += [*_tokens(text[start : other.start]), _name(other)]
            start = other.end
    return (*words, *_tokens(text[start:end]))


def _tokens(text: str) -> list[str]:
    text = _SIGN_BEFORE_NUMBER.sub(" ", _DELIMITING_DASH.sub(" ", text))
    return [token.replace(" ", "").replace("\n", ".") for token in _TOKEN.findall(text)]


def _name(mention: Mention) -> str:
    if HER2 not in mention.markers:
        return "/".join(mention.markers).upper()
    return "ALL" if len(mention.markers) > 1 else "ISH" if mention.ish else "HER2"
