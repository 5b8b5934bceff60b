"""Mentions with known statuses, for training."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from scoring.reports.generated import Written
from scoring.reports.mentions import Report, scanned
from scoring.reports.regions import AFTER, BEFORE, Region, region_of
from scoring.reports.rules import read_mentions
from scoring.reports.statuses import NOT_STATED

_BREAK = re.compile(r"[.;]\s|\n")


class Example(NamedTuple):
    report: Report
    mention: int
    status: str

    @property
    def region(self) -> Region:
        return region_of(self.report, self.mention)


def generated_examples(written: Iterable[Written]) -> Iterator[Example]:
    for one in written:
        report = scanned(one.text)
        for index, mention in enumerate(report.mentions):
            yield Example(report, index, one.status_at(mention.start, mention.markers[0]))


def labelled_examples(report: Report, marker: str, status: str) -> list[Example]:
    """The mentions that a report's label is about. The paper takes only a sole one; of several, the rules pick."""
    own = [index for index, mention in enumerate(report.mentions) if marker in mention.markers]
    if len(own) > 1 and status != NOT_STATED:
        values = read_mentions(report)
        own = [index for index in own if values[index].status == status]
    return [Example(report, index, status) for index in own]


def augmented(examples: Sequence[Example], random: Random) -> list[Example]:
    """The paper's balancing: new examples of the rarer statuses, each a result between other examples' text."""
    cut = [pieces for pieces in map(_cut_around_result, examples) if pieces]
    counts = Counter(pieces.status for pieces in cut)
    recombined = []
    for status, count in counts.items():
        own = [pieces for pieces in cut if pieces.status == status]
        for pieces in random.choices(own, k=min(max(counts.values()) - count, 3 * count)):
            before = random.choice(cut).before
            report = scanned(before + pieces.result + random.choice(cut).after)
            starts = [mention.start - len(before) for mention in report.mentions]
            if pieces.name_at in starts:
                recombined.append(Example(report, starts.index(pieces.name_at), status))
    return recombined


class _Pieces(NamedTuple):
    before: str
    result: str
    after: str
    name_at: int
    status: str


def _cut_around_result(example: Example) -> _Pieces | None:
    """Cut an example at the breaks around its result, if the rules find that, so that no part of a value strays."""
    if example.status == NOT_STATED:
        return None
    text = example.report.text
    value = read_mentions(example.report)[example.mention]
    if value.status != example.status:
        return None
    before = text[max(0, value.start - 2 * BEFORE) : value.start]
    opening = max((found.end() for found in _BREAK.finditer(before)), default=0)
    closing = _BREAK.search(text, value.end)
    end = closing.start() if closing else len(text)
    name_at = example.report.mentions[example.mention].start - value.start
    return _Pieces(before[:opening], text[value.start : end], text[end : end + AFTER], name_at, example.status)
