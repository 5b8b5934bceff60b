"""A table is described once. Pages and the report show its cells; CSV, XLSX and the API flatten them to numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

import pandas as pd
from django.utils.translation import gettext as _

from reviewapp.dashboard.phrases import (
    Format,
    count_of,
    hundredths,
    interval,
    percent,
    points,
    tenths,
    thousandths,
    value_name,
    whole,
)
from scoring.evaluation.intervals import Share

MOST_SHOWN_ROWS = 200
FEWEST_IN_A_SECTION = 10
_NUMBER_FORMATS: dict[Format, str] = {
    whole: "#,##0",
    tenths: "0.0",
    hundredths: "0.00",
    thousandths: "0.000",
    points: "0.0",
    percent: "[=0]0.0%;[<0.001]0.000%;0.0%",
}
"""The spreadsheet's number format that shows a figure as the pages do."""


class Hidden(Enum):
    MASKED = "masked"


MASKED = Hidden.MASKED


class Cell(NamedTuple):
    text: str
    details: tuple[str, ...] = ()
    style: str = ""


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    group: str = ""
    """A heading above neighbouring columns."""
    style: ClassVar[str] = ""

    def show(self, value: Any) -> Cell:
        return Cell(value)

    def parts(self) -> dict[str, str]:
        """The attributes of a cell that each get a flat column, with their labels."""
        return {}

    def cell(self, value: Any) -> Cell:
        if value is MASKED:
            return Cell(_("masked"), style=f"{self.style} missing")
        cell = Cell("–") if value is None else self.show(value)
        return cell._replace(style=f"{self.style} {cell.style}")

    def flat_headings(self, label: str = "") -> dict[str, str]:
        """The heading of each flat column, by its key."""
        label = label or self.label
        label = f"{self.group}: {label}" if self.group else label
        headings = {
            self.key if part == "value" else f"{self.key}_{part}": f"{label}, {name}" if name else label
            for part, name in self.parts().items()
        }
        return headings or {self.key: label}

    def flat(self, value: Any) -> list[Any]:
        if value is MASKED:
            return [_("masked")] * len(self.flat_headings())
        return [getattr(value, part, None) for part in self.parts()] or [value]

    def api_headings(self) -> dict[str, str]:
        return self.flat_headings()

    def sheet_cells(self, value: Any) -> list[Any]:
        return self.flat(value)

    def number_formats(self) -> list[str]:
        return ["General"]


class Value(Column):
    """A column of a variable's values, in which a missing one looks missing."""

    def show(self, value: str) -> Cell:
        return Cell(value_name(value), style="" if value else "missing")


@dataclass(frozen=True)
class Number(Column):
    format: Format = whole
    style = "number"

    def show(self, value: Any) -> Cell:
        return Cell(self.format(value))

    def number_formats(self) -> list[str]:
        own = _NUMBER_FORMATS.get(self.format, "General")
        return [_NUMBER_FORMATS[whole] if part in ("count", "total") else own for part in self.parts()] or [own]


@dataclass(frozen=True)
class Interval(Number):
    """A column of `Estimate`s, each with its interval."""

    format: Format = percent

    def show(self, value: Any) -> Cell:
        limits = interval(value, self.format)
        return Cell(self.format(value.value), (limits,) if limits else ())

    def parts(self) -> dict[str, str]:
        return {"value": "", "low": _("lower limit"), "high": _("upper limit")}


@dataclass(frozen=True)
class Points(Number):
    """A difference of two shares. People read it in percentage points; CSV and the API keep it as a share."""

    format: Format = points
    share_label: str = field(kw_only=True)
    """The heading where the figure is a share."""

    def api_headings(self) -> dict[str, str]:
        return self.flat_headings(self.share_label)

    def sheet_cells(self, value: Any) -> list[Any]:
        return [100 * part if isinstance(part, float) else part for part in self.flat(value)]


@dataclass(frozen=True)
class PointsInterval(Points, Interval):
    """An `Estimate` of a difference of two shares."""


class Counted(Interval):
    """A column of `Share`s, each shown with its counts."""

    def show(self, value: Any) -> Cell:
        cell = super().show(value)
        return cell._replace(text=f"{cell.text} ({count_of(value)})") if value.total else cell

    def parts(self) -> dict[str, str]:
        return {**super().parts(), "count": _("count"), "total": _("out of")}


class Portion(Interval):
    """A column of `Share`s of one total. They have no interval when the whole population was counted."""

    def show(self, value: Any) -> Cell:
        cell = super().show(value)
        return Cell(f"{whole(value.count)} ({cell.text})", cell.details) if value.total else Cell("–")

    def parts(self) -> dict[str, str]:
        return {"count": _("count"), **super().parts()}


def census(count: int, total: int) -> Share:
    """A share of everything there is, which needs no interval."""
    return Share(count / total if total else None, count=count, total=total)


class Span(Number):
    """A column of `Estimate`s that have only limits."""

    def show(self, value: Any) -> Cell:
        return Cell(percent(value.low) if value.low == value.high else interval(value))

    def parts(self) -> dict[str, str]:
        return {"low": _("at least"), "high": _("at most")}


class Section(NamedTuple):
    heading: str
    rows: list[list[Cell]]


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    sectioned: bool = False
    """The first column is shown as headings between the rows."""

    @property
    def shown_columns(self) -> Sequence[Column]:
        return self.columns[self.sectioned :]

    def groups(self) -> list[tuple[str, int]]:
        spans = [(group, len(list(run))) for group, run in groupby(column.group for column in self.shown_columns)]
        return spans if any(group for group, _span in spans) else []

    @property
    def is_dense(self) -> bool:
        return len(self.shown_columns) > 10

    @property
    def is_cut(self) -> bool:
        return len(self.rows) > MOST_SHOWN_ROWS

    def sections(self) -> Iterator[Section]:
        """The rows that a page shows, by heading. A cut table shares them out, so that late sections appear too."""
        runs = [(key, list(rows)) for key, rows in groupby(self.rows, key=lambda row: row[0] if self.sectioned else "")]
        each = max(MOST_SHOWN_ROWS // len(runs), FEWEST_IN_A_SECTION) if self.is_cut else MOST_SHOWN_ROWS
        left = MOST_SHOWN_ROWS
        for heading, rows in runs:
            if shown := rows[: min(each, left)]:
                yield Section(heading, [self._cells(row) for row in shown])
                left -= len(shown)

    def _cells(self, row: Sequence[Any]) -> list[Cell]:
        return [column.cell(value) for column, value in zip(self.columns, row, strict=True)][self.sectioned :]

    def headings(self) -> dict[str, str]:
        """What each column of `records` and `frame` holds, by its key."""
        return {key: label for column in self.columns for key, label in column.api_headings().items()}

    def flat_rows(self) -> list[list[Any]]:
        return [
            [part for column, value in zip(self.columns, row, strict=True) for part in column.flat(value)]
            for row in self.rows
        ]

    def records(self) -> list[dict[str, Any]]:
        keys = list(self.headings())
        return [dict(zip(keys, row, strict=True)) for row in self.flat_rows()]

    def frame(self) -> pd.DataFrame:
        """The table for programs: keys as headers, and shares from 0 to 1."""
        return pd.DataFrame(self.flat_rows(), columns=list(self.headings()), dtype=object)

    def sheet(self) -> pd.DataFrame:
        """The table for a workbook: the pages' headings, and each figure in the unit that its heading names."""
        headings = [heading for column in self.columns for heading in column.flat_headings().values()]
        rows = [
            [cell for column, value in zip(self.columns, row, strict=True) for cell in column.sheet_cells(value)]
            for row in self.rows
        ]
        return pd.DataFrame(rows, columns=headings, dtype=object)

    def number_formats(self) -> list[str]:
        """The number format of each column of `sheet`."""
        return [code for column in self.columns for code in column.number_formats()]
