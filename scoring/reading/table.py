"""What every reader returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.reading.options import ReadOptions, about_file

LINES_NAMED = 10
LONG_TEXT_BYTES = 200
"""A column whose average cell is longer holds prose, and no codes."""
EARLIER_LINE = -1
"""The line of a row that came with an earlier delivery."""


def named_lines(lines: Sequence[int] | np.ndarray, most: int = LINES_NAMED) -> str:
    """The first line numbers, for a message."""
    return ", ".join(map(str, lines[:most])) + (", …" if len(lines) > most else "")


class Doubt(NamedTuple):
    """A sign that an option which was named does not fit the file. It matters when the option was named for another."""

    option: str
    message: Message
    extent: float = 1
    """A share or a count, to compare with that of an earlier file."""
    disproves: bool = False
    """Whether the file is better read without the option."""


@dataclass
class Report:
    """Accounts for every row of the file but the header: each is kept, or counted in one of the notes."""

    format: str
    details: dict[str, str] = field(default_factory=dict)
    """What was told from the file, by the name of its option."""
    kept: int = 0
    left_out: list[tuple[int, Message]] = field(default_factory=list)
    remarks: list[Message] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def reported(self) -> int:
        return sum(count for count, _ in self.left_out)

    @property
    def read(self) -> int:
        return self.kept + self.reported

    @property
    def notes(self) -> list[Message]:
        return [note for _, note in self.left_out] + self.remarks

    def leave_out(self, key: str, lines: Sequence[int] | np.ndarray) -> None:
        if len(lines):
            self.left_out.append((len(lines), Message(key, count=len(lines), lines=named_lines(lines))))

    def copy(self) -> "Report":
        return replace(self, left_out=[*self.left_out], remarks=[*self.remarks], doubts=[*self.doubts])

    def take_in(self, other: "Report", file: str) -> None:
        """Add the notes and doubts about another file, whose rows have become part of this table."""
        self.left_out += [(count, about_file(file, note)) for count, note in other.left_out]
        self.remarks += [about_file(file, note) for note in other.remarks]
        self.doubts += other.doubts


@dataclass(frozen=True)
class KnownColumn:
    """What a file says about one column. Each field is proposed for the field of that name in the column's settings."""

    meaning: str = ""
    staging: Literal["", "clinical", "pathological"] = ""
    part: Literal["", "year", "month", "day", "precision"] = ""
    codes: dict[str, str] = field(default_factory=dict)
    unknown: tuple[str, ...] = ()
    label: str = ""
    """The variable's label in SPSS, Stata or SAS, which can tell its meaning as a header does."""
    value_labels: dict[str, str] = field(default_factory=dict)
    """The label of each code as it is read, such as "1": "Male", which can tell the column's coding."""


@dataclass(frozen=True)
class Known:
    """What a file says about its own columns."""

    columns: dict[str, KnownColumn] = field(default_factory=dict)
    coding: str = ""
    """Set by a registry format alone, whose `columns` then hold every meaning that there is."""
    id_column: str = ""
    patient_column: str = ""
    site_column: str = ""
    identifiers: tuple[str, ...] = ()
    omits_empty_columns: bool = False
    """A column that no record fills is absent, which is no change of shape."""
    display_formats: dict[str, str] = field(default_factory=dict)
    """By column, the name under which a SAS catalogue has its value labels."""
    roles: dict[str, str] = field(default_factory=dict)
    """The columns whose role a data model such as OMOP settles, by their role."""

    @property
    def meanings(self) -> dict[str, str]:
        """The first column of each meaning."""
        return {
            known.meaning: name for name, known in reversed(self.columns.items()) if known.meaning and not known.part
        }


@dataclass
class Table:
    frame: pd.DataFrame
    """Text exactly as written, with "" for an empty cell."""
    lines: np.ndarray
    """The line, or the sheet's row, on which each row begins."""
    report: Report
    known: Known = field(default_factory=Known)
    options: ReadOptions = field(default_factory=ReadOptions)
    events: "Table | None" = None
    """What oBDS tumours were merged from, which is merged anew with the reports of other files."""
