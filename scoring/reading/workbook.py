"""XLSX, XLS and ODS."""

import json
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO, Any

from scoring.messages import InputError, Message
from scoring.reading.builder import TableBuilder
from scoring.reading.layout import HEAD_ROWS, Row, find_layout, mendable_by_rows, without_footer
from scoring.reading.limits import Limits
from scoring.reading.options import Ambiguous, ReadOptions, mendable_by
from scoring.reading.table import Doubt, Report, Table

ROWS_AT_ONCE = 10_000


def read_workbook(
    file: IO[bytes], options: ReadOptions, report: Report, limits: Limits, tick: Callable[[], None]
) -> Table:
    content = file.read(limits.workbook_bytes + 1)
    limits.check("workbook_bytes", len(content))
    with closing(_answers(content, options.sheet, limits)) as answers:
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


def _answers(content: bytes, sheet: str | None, limits: Limits) -> Generator[dict[str, Any], None, None]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook_process.py"))]
    request = json.dumps({"sheet": sheet, "memory": limits.workbook_memory}).encode() + b"\n"
    # What calamine says about a damaged file can quote its cells, so it is not kept.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert child.stdin is not None
        assert child.stdout is not None
        try:
            with suppress(BrokenPipeError), child.stdin:
                child.stdin.writelines([request, content])
            yield from (json.loads(line) for line in child.stdout if line.endswith(b"\n"))
            failed = child.wait()
        finally:
            child.kill()
    if failed:
        raise InputError(
            "The file is no workbook, is damaged, or has a sheet too large to read. Save the table as CSV."
        )
