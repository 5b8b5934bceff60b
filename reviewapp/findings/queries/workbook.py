"""The workbook that a reporter gets: one row for each query, with three cells to fill in."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import IO, NamedTuple

import xlsxwriter
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.kinds import Text
from reviewapp.extracts.models import Source
from reviewapp.findings.models import ANSWERS, Status
from reviewapp.findings.queries.content import Content, spelled_out
from reviewapp.findings.queries.references import Reference
from reviewapp.findings.queries.selectors import Stage, due_at

HEADER_ROW = 4
HEAD_COLUMNS = 6
"""The title and the advice span so many columns."""
MOST_VALUES = 40
"""A finding that names no field has all of its record's values. A spreadsheet's row can show about this many."""


class Column(NamedTuple):
    header: Text
    width: int
    is_for_reporter: bool = False


COLUMNS = {
    "source_id": Column(_("Record id"), 13),
    "record": Column(_("Which record"), 28),
    "values": Column(_("Values in doubt"), 22),
    "reason": Column(_("Why"), 40),
    "proposed": Column(_("Proposed value"), 20),
    "question": Column(_("Question"), 26),
    "status": Column(_("Status"), 20, is_for_reporter=True),
    "right_value": Column(_("Right value"), 16, is_for_reporter=True),
    "reply": Column(_("Reply"), 30, is_for_reporter=True),
    "due": Column(_("Reply by"), 16),
    "query_reference": Column(_("Query reference"), 36),
}


class Workbook(NamedTuple):
    source: Source
    reporter: str
    made_at: datetime
    contents: Sequence[Content]
    has_ids: bool
    """Whether records have ids.

    If not, one is named by its row in the registry's file, which tells a reporter nothing.
    """

    def write(self, file: IO[bytes]) -> None:
        """Write the workbook. Every cell is text, so that none runs as a formula or loses its zeros."""
        with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
            sheet = book.add_worksheet(gettext("Queries"))
            cell = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#D0D5DD"}
            plain = book.add_format(cell)
            to_fill = book.add_format(cell | {"bg_color": "#FFF8DC", "num_format": "@"})
            header = book.add_format(cell | {"bold": True, "bg_color": "#E8ECF2"})
            self._write_head(sheet, book.add_format)
            for place, column in enumerate(COLUMNS.values()):
                sheet.set_column(place, place, column.width)
                sheet.write_string(HEADER_ROW, place, str(column.header), header)
            for row, content in enumerate(self.contents, HEADER_ROW + 1):
                cells = self._cells(content)
                for place, (name, column) in enumerate(COLUMNS.items()):
                    write = sheet.write_string if cells.get(name) else sheet.write_blank
                    write(row, place, cells.get(name), to_fill if column.is_for_reporter else plain)
            self._arrange(sheet)

    def _write_head(self, sheet: xlsxwriter.worksheet.Worksheet, add_format: Callable[..., object]) -> None:
        title = gettext("Queries for %(reporter)s") if self.reporter else gettext("Queries")
        about = [self.source.name, _day(self.made_at)]
        about += [gettext("Simulated verdicts")] if any(content.simulated for content in self.contents) else []
        advice = gettext(
            "Please fill in the yellow cells, and send this file back. Pick “%(corrected)s” if you have changed the "
            "record in your own system, “%(confirmed)s” if its values are right, and “%(unresolvable)s” if you "
            "cannot tell. Leave the other cells as they are, and write no patient’s name."
        ) % {
            name: status.label for name, status in zip(("corrected", "confirmed", "unresolvable"), ANSWERS, strict=True)
        }
        sheet.write_string(0, 0, title % {"reporter": self.reporter}, add_format({"bold": True, "font_size": 14}))
        sheet.write_string(1, 0, " · ".join(about))
        sheet.merge_range(2, 0, 2, HEAD_COLUMNS - 1, advice, add_format({"text_wrap": True, "valign": "top"}))
        sheet.set_row(2, 48)

    def _arrange(self, sheet: xlsxwriter.worksheet.Worksheet) -> None:
        last, status = HEADER_ROW + len(self.contents), list(COLUMNS).index("status")
        choices = {"validate": "list", "source": [str(answer.label) for answer in ANSWERS]}
        sheet.data_validation(HEADER_ROW + 1, status, last, status, choices)
        sheet.autofilter(HEADER_ROW, 0, last, len(COLUMNS) - 1)
        sheet.freeze_panes(HEADER_ROW + 1, 1)
        sheet.ignore_errors({"number_stored_as_text": f"A1:A{last + 1}"})
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(HEADER_ROW)

    def _cells(self, content: Content) -> dict[str, str]:
        return {
            "source_id": content.source_id if self.has_ids else "",
            "record": spelled_out(content.record, "\n") if content.position else gettext("No single record"),
            "values": _first_values(content.values),
            "reason": "\n".join([*content.reasons, *content.notes]),
            "proposed": spelled_out(content.proposals, "\n"),
            "question": "\n".join(content.questions),
            "due": self._due(content),
            "query_reference": Reference.of(content.query, self.made_at).text(self.source),
        }

    def _due(self, content: Content) -> str:
        stage, follow_up = content.query.stage, content.query.follow_up
        if stage == Stage.OVERDUE and follow_up.status == Status.CORRECTED:
            return gettext("Reported as corrected, but still unchanged")
        day = _day(due_at(follow_up.sent_at if follow_up.sent_at and stage != Stage.NOT_SENT else self.made_at))
        return gettext("%(day)s (overdue)") % {"day": day} if stage == Stage.OVERDUE else day


def _first_values(values: Mapping[str, str]) -> str:
    listed = spelled_out(dict(islice(values.items(), MOST_VALUES)), "\n")
    if (rest := len(values) - MOST_VALUES) <= 0:
        return listed
    return listed + "\n" + gettext("Further fields: %(count)s") % {"count": rest}


def _day(moment: datetime) -> str:
    return timezone.localdate(moment).isoformat()
