"""CSV and its relatives. Arrow parses the regular stretches; the first, last and ragged rows are read one by one."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from scoring.messages import InputError, Message, translatable
from scoring.reading.builder import TableBuilder
from scoring.reading.layout import HEAD_ROWS, TOTAL, Row, find_layout, mendable_by_rows, without_footer
from scoring.reading.limits import Limits
from scoring.reading.options import SEPARATORS, Ambiguous, ReadOptions, mendable_by
from scoring.reading.separator import EXCEL_HINT, better_separator, separator_of
from scoring.reading.table import Doubt, Report, Table
from scoring.reading.text import line_breaks

_ROWS_AT_ONCE = 20_000

csv.field_size_limit(2**30)


class _Block(NamedTuple):
    """Whole rows, each with its line ending."""

    data: bytes
    line: int


def read_delimited(blocks: Iterator[bytes], options: ReadOptions, report: Report, limits: Limits) -> Table:
    first = next(blocks, b"").removeprefix(codecs.BOM_UTF8)
    report.details["separator"] = name = options.separator or separator_of(first)
    if options.separator and (other := better_separator(first, name)):
        report.doubts.append(
            Doubt("separator", Message("Another separator fits this file: %(name)s.", name=other), disproves=True)
        )
    line = 1
    if hint := EXCEL_HINT.match(first):
        first, line = first[hint.end() :], 2
        report.left_out.append((1, Message("Line 1 names the separator.")))
    separator = SEPARATORS[name]
    whole = _whole_rows(chain([first], blocks), line, separator, limits)
    with mendable_by("separator", applies=bool(options.separator)), mendable_by_rows(options):
        return _Reader(separator, options, report, limits).read(whole)


def _whole_rows(blocks: Iterator[bytes], line: int, separator: str, limits: Limits) -> Iterator[_Block]:
    """Cut at the ends of rows. Arrow lets a stray quote swallow the rows after it, so quotes are checked here."""
    cell = rf'(?:"[^"]*+(?:""[^"]*+)*+"|(?!")[^{separator}\r\n]*+)'
    rows = re.compile(rf"(?:{cell}(?:[{separator}]{cell})*+(?:\r?\n|\r(?!\Z)))*+".encode())
    rest = b""
    for block, following in pairwise(chain(blocks, [b""])):
        data = rest + block
        if not following and not data.endswith(b"\n"):
            data += b"\n"
        quoted = rows.match(data) if b'"' in data else None
        end = quoted.end() if quoted else max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
        whole, rest = data[:end], data[end:]
        if whole:
            yield _Block(whole, line)
        line += whole.count(b"\n") + (whole.count(b"\r") - whole.count(b"\r\n") if b"\r" in whole else 0)
        if b'"' in rest and (not following or len(rest) > limits.row_bytes):
            raise InputError(
                "Line %(line)s has a quotation mark that does not close at the end of its cell. "
                "Close it or remove it, and double any quotation mark inside a quoted cell.",
                line=str(line),
            )
        limits.check("row_bytes", len(rest), line)
        limits.check("rows", line - 1 - HEAD_ROWS)


class _Reader:
    def __init__(self, separator: str, options: ReadOptions, report: Report, limits: Limits) -> None:
        self.separator, self.options, self.report, self.limits = separator, options, report, limits
        self.builder = TableBuilder(report, limits)
        self.names: list[str] = []
        self.named_width = 0
        self.skipped: list[int] = []
        self.padded = 0

    def read(self, blocks: Iterator[_Block]) -> Table:
        body = self._below_header(next(blocks, _Block(b"", 1)))
        for block, following in pairwise(chain([body], blocks, [_Block(b"", 0)])):
            if not following.data and self._may_have_footer(block):
                self._add_rows(without_footer(list(self._rows(block)), self.named_width, self.report))
            elif not self._add_regular(block):
                rows = self._rows(block)
                while batch := list(islice(rows, _ROWS_AT_ONCE)):
                    self._add_rows(batch)
        self.report.leave_out(
            translatable("Rows with too few or too many cells: %(count)s (line %(lines)s)."), self.skipped
        )
        if self.padded:
            self.report.remarks.append(Message("Short rows padded with empty cells: %(count)s.", count=self.padded))
        with mendable_by("ragged", applies=bool(self.skipped)):
            table = self.builder.finish(self.names)
        if ragged := len(self.skipped) + self.padded:
            total = len(self.skipped) + self.report.kept
            doubt = Message("%(count)s of %(rows)s rows have too few or too many cells.", count=ragged, rows=total)
            self.report.doubts.append(Doubt("ragged", doubt, extent=ragged / total))
        return table

    def _rows(self, block: _Block) -> Iterator[Row]:
        reader = csv.reader(io.StringIO(block.data.decode(), newline=""), delimiter=self.separator)
        line = block.line
        for cells in reader:
            self.limits.check("columns", len(cells), line)
            yield Row(line, cells)
            line = block.line + reader.line_num

    def _below_header(self, block: _Block) -> _Block:
        head = list(islice(self._rows(block), HEAD_ROWS))
        layout = find_layout(head, self.options, self.report)
        self.names = layout.names
        self.named_width = max((n for n, name in enumerate(self.names, 1) if name.strip()), default=len(self.names))
        if layout.start == len(head):
            return _Block(b"", 0)
        line = head[layout.start].line
        return _Block(b"".join(block.data.splitlines(keepends=True)[line - block.line :]), line)

    def _may_have_footer(self, block: _Block) -> bool:
        lines = [line.decode().strip(f' "{self.separator}') for line in block.data.splitlines()[-20:]]
        return any(not line.strip() or TOTAL.match(line) for line in lines)

    def _add_regular(self, block: _Block) -> bool:
        names = [str(position) for position in range(len(self.names))]
        try:
            table = pyarrow.csv.read_csv(
                # Arrow would take a byte-order mark off the start of every block.
                pa.BufferReader(b"\n" + block.data),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block.data) + 2),
                pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=True, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
            ).slice(1)
        except pa.ArrowInvalid:
            return False
        columns = [column.combine_chunks() for column in table.columns]
        heights = np.ones(len(table), np.int64)
        if b'"' in block.data and len(block.data.splitlines()) > len(table):
            heights += sum(map(line_breaks, columns))
        self.builder.add_columns(columns, block.line + np.cumsum(heights) - heights)
        return True

    def _add_rows(self, rows: list[Row]) -> None:
        kept = [row for row in rows if len(row.cells) == len(self.names) or self._keeps_ragged(row)]
        self.builder.add_rows([row.cells[: len(self.names)] for row in kept], [row.line for row in kept])

    def _keeps_ragged(self, row: Row) -> bool:
        too_long = any(cell.strip() for cell in row.cells[len(self.names) :])
        if not too_long and (len(row.cells) >= self.named_width or not row.filled):
            return True
        if self.options.ragged is None:
            choices = {"skip": Message("Leave such rows out and report them")}
            if not too_long:
                choices["pad"] = Message("Pad short rows with empty cells, and leave long ones out")
            raise Ambiguous(
                "The header has %(expected)s cells, but line %(line)s has %(found)s. "
                "Look for a missing or stray separator there.",
                option="ragged",
                choices=choices,
                line=str(row.line),
                found=len(row.cells),
                expected=len(self.names),
            )
        if too_long or self.options.ragged == "skip":
            self.skipped.append(row.line)
            return False
        self.padded += 1
        return True
