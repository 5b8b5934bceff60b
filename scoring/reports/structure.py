"""Resolves a report's markup, tick boxes, tables, legends and lists, and then reads each mention that is left."""

from collections.abc import Iterator
from typing import NamedTuple

from scoring.reports.doubts import is_doubtful
from scoring.reports.draft import Draft, Edit
from scoring.reports.grids import grid_edits, method_edits
from scoring.reports.hybridisation import unnamed_results
from scoring.reports.languages import is_foreign
from scoring.reports.legends import legend_edits, result_edits
from scoring.reports.lists import list_edits, reversed_row_edits
from scoring.reports.markup import markup_edits
from scoring.reports.mentions import Mention, Report, find_names, grouped
from scoring.reports.panels import panel_edits
from scoring.reports.rules import read_mentions
from scoring.reports.standing import Standing, standings
from scoring.reports.statuses import NOT_STATED
from scoring.reports.tick_boxes import open_choice_edits, tick_box_edits
from scoring.reports.values import Value


class Structured(NamedTuple):
    original: str
    draft: Draft
    report: Report
    """The draft's mentions. The next three fields have an entry for each."""
    values: list[Value]
    standings: list[Standing]
    doubtful: list[bool]
    foreign: bool


def structured(original: str) -> Structured:
    draft = Draft.of(original)
    draft = draft.edited(markup_edits(draft.folded))
    draft = draft.edited(tick_box_edits(draft.folded))
    names = find_names(draft.text, draft.folded)
    for edits in _AROUND_NAMES:
        edited = draft.edited(edits(draft.folded, names))
        if edited is not draft:
            draft, names = edited, find_names(edited.text, edited.folded)
    report = grouped(draft.folded, names)
    values = read_mentions(report)
    doubtful = [is_doubtful(report, values, index) for index in range(len(values))]
    with_a_result = [
        mention
        for mention, value, doubt in zip(report.mentions, values, doubtful, strict=True)
        if doubt or value.status != NOT_STATED
    ]
    standing_of = dict(zip(with_a_result, standings(report.text, with_a_result), strict=True))
    all_standings = [standing_of.get(mention, Standing.OWN) for mention in report.mentions]
    return Structured(original, draft, report, values, all_standings, doubtful, is_foreign(original))


def _ish_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    return (Edit(start, start, (" ISH: ",)) for start in unnamed_results(text, names))


_AROUND_NAMES = (
    grid_edits,
    method_edits,
    reversed_row_edits,
    legend_edits,
    result_edits,
    panel_edits,
    list_edits,
    open_choice_edits,
    _ish_edits,
)
"""The edits that need the markers' names. Each works on the text that the one before leaves."""
