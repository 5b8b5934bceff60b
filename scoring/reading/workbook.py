"""XLSX, XLS and ODS."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, islice, pairwise
from typing import IO, Any

from scoring.messages import InputError, Message, translatable
from scoring.reading.apart import answers_of
from scoring.reading.builder import TableBuilder
from scoring.reading.layout import HEAD_ROWS, Row, find_layout, mendable_by_rows, without_footer
from scoring.reading.limits import Limits
from scoring.reading.options import Ambiguous, ReadOptions, mendable_by
from scoring.reading.table import Doubt, Report, Table

ROWS_AT_ONCE = 10_000

_DAMAGED = translatable("The file is no workbook, is damaged, or has a sheet too large to read. Save the table as CSV.")


def read_workbook(
    file: IO[bytes], options: ReadOptions, report: Report, limits: Limits, tick: Callable[[], None]
) -> Table:
    request = {"sheet": options.sheet}
    answers = answers_of(
        "print_workbook.py", file, request, size_limit="workbook_bytes", limits=limits, refusal=_DAMAGED
    )
    with closing(answers):
        answer = next(answers)
        report.details["sheet"] = name = _sheet(answer, options.sheet)
        count = answer["count"]
        if count > 1:
            choice = Message("Of the workbook’s %(count)s sheets, “%(name)s” is read.", count=count, name=name)
            report.doubts.append(Doubt("sheet", choice, extent=count))
        with mendable_by("sheet", applies=bool(options.sheet) and count > 1):
            return _table(_rows(answers, limits, tick), options, report, limits)


def _table(rows: Iterator[Row], options: ReadOptions, report: Report, limits: Limits) -> Table:
    head = list(islice(rows, HEAD_ROWS))
    layout = find_layout(head, options, report)
    body, builder = chain(head[layout.start :], rows), TableBuilder(report, limits)
    with mendable_by_rows(options):
        for batch, following in pairwise(chain(iter(lambda: list(islice(body, ROWS_AT_ONCE)), []), [[]])):
            kept = batch if following else without_footer(batch, len(layout.names), report)
            builder.add_rows([row.cells for row in kept], [row.line for row in kept])
        return builder.finish(layout.names)


def _sheet(answer: dict[str, Any], wanted: str | None) -> str:
    if answer.get("password"):
        raise InputError("The workbook has a password. Save a copy without one.")
    names = answer["sheets"]
    if not names:
        raise InputError("The file is empty. Export it again with its records.")
    choices = {name: name for name in names}
    if wanted and wanted not in names:
        raise Ambiguous("The workbook has no sheet “%(name)s”.", option="sheet", choices=choices, name=wanted)
    if len(names) > 1:
        raise Ambiguous("The workbook has several sheets. Which one is the table?", option="sheet", choices=choices)
    return names[0]


def _rows(answers: Iterator[dict[str, Any]], limits: Limits, tick: Callable[[], None]) -> Iterator[Row]:
    line = 0
    for answer in answers:
        tick()
        for cells in answer["rows"]:
            line += 1
            limits.check("columns", len(cells))
            yield Row(line, cells)
