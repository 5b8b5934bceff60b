"""What an admin confirms about a source's columns. Stored as JSON, in versions."""

from functools import cached_property
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct, structs

Use = Literal["variable", "number", "unscored", "dropped"]
"""A variable is scored as a category, a number in bins or by its order. A dropped column is stored nowhere."""

Why = Literal["", "identifier", "date", "free_text", "constant", "personal"]
"""Why a column is not scored. Experts see unscored columns too, but never identifiers."""

Role = Literal["clinical", "context", "derived"]
"""A clinical column can be at fault. Context, such as the hospital, and a derived column, which follows from others,
are at fault only by a rule or relation. Context still explains other values; a derived column is left out of that."""

Staging = Literal["", "clinical", "pathological"]
"""The TNM classification that a column belongs to. Where it is "", each value's own prefix tells, if it has one."""

DatePart = Literal["", "year", "month", "day", "precision"]
"""`precision` is a flag that marks the date, or a part of it, as estimated."""


class Column(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    use: Use = "variable"
    why: Why = ""
    meaning: str = ""
    """A key of `scoring.oncology.meanings.MEANINGS`, or empty. Several columns may have the same."""
    code_list: str = ""
    """The name of the list that labels this column's codes, or empty."""
    staging: Staging = ""
    part: DatePart = ""
    """Which part the column is of the date that its meaning names."""
    codes: dict[str, str] = {}
    """The column's own coding, which comes before the source's: a word of `STANDARD_WORDS` for each code.

    A code is a value as written, in any letter case. The word "" marks a code that is known, and says nothing.
    """
    unknown: tuple[str, ...] = ()
    """The column's own codes for unknown, which are read as missing."""
    label: str = ""
    """The variable's label in a file of SPSS, Stata or SAS."""
    value_labels: dict[str, str] = {}
    """The labels that such a file has for the codes. Experts see them, unless a `code_list` is chosen."""
    role: Role = "clinical"

    @property
    def is_date_part(self) -> bool:
        return bool(self.part) and self.meaning.endswith("_date")

    @property
    def holds_dates(self) -> bool:
        """Whether each cell is a whole date."""
        return not self.is_date_part and (self.why == "date" or self.meaning.endswith("_date"))


class DerivedAge(Struct, frozen=True, forbid_unknown_fields=True):
    """A number column of whole years between two date columns. It also has its entry in `columns`.

    A date that is split over columns is named by the column of its year.
    """

    name: str
    born: str
    at: str
    from_any_notation: bool = False
    """Whether dates such as 19709999 and 12.06.19 give an age too.

    The age is part of a record's fingerprint, so a source that began without this stays without.
    """


class RecordSettings(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    columns: tuple[Column, ...]
    id_column: str = ""
    patient_column: str = ""
    site_column: str = ""
    missing_markers: tuple[str, ...] = ()
    bins: Annotated[int, Meta(ge=2, le=100)] = 5
    coding: str = ""
    """A key of `scoring.oncology.meanings.CODINGS`, or empty."""
    derived_ages: tuple[DerivedAge, ...] = ()
    day_order: Literal["", "day-first", "month-first"] = ""
    """Used only for a column whose own dates leave the order open."""
    decimal_mark: Literal["", "point", "comma"] = ""
    """Used only for a column whose own numbers leave the mark open."""
    layout: str = ""
    """The name of the layout that was recognised, or empty."""
    tumour_number_column: str = ""
    """Counts each patient's tumours. With the patient's number, it names a record that has no id of its own."""
    named_by_patient: bool = False
    """Whether the patient's number alone names a record that has no other name.

    Statuses of findings are kept by a record's name, so a source that began with row numbers stays with them.
    """

    @property
    def naming_columns(self) -> tuple[str, ...]:
        """The columns whose values name a record in every export. Without any, its row does."""
        if self.patient_column and self.tumour_number_column and self.id_column in ("", self.patient_column):
            return self.patient_column, self.tumour_number_column
        if self.id_column:
            return (self.id_column,)
        return (self.patient_column,) if self.patient_column and self.named_by_patient else ()

    def with_id(self, name: str) -> Self:
        """These settings with records named by this column alone."""
        return structs.replace(self, id_column=name, tumour_number_column="")

    def column(self, name: str) -> Column:
        return self.by_name[name]

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def named(self, *uses: Use) -> list[str]:
        return [column.name for column in self.columns if column.use in uses]

    def with_role(self, role: Role) -> list[str]:
        return [column.name for column in self.columns if column.role == role and column.use != "dropped"]

    @property
    def in_file(self) -> list[str]:
        """The columns that a file has: all but the derived ages."""
        derived = {age.name for age in self.derived_ages}
        return [column.name for column in self.columns if column.name not in derived]

    @property
    def shown(self) -> list[Column]:
        """What an expert sees. Records that are equal in these are twins."""
        hidden = {self.id_column, self.patient_column}
        return [c for c in self.columns if c.use != "dropped" and c.why != "identifier" and c.name not in hidden]

    def for_rules(self) -> Self:
        """These settings with the shown columns alone, since rules see what experts see."""
        return structs.replace(self, columns=tuple(self.shown))

    @property
    def meanings(self) -> dict[str, str]:
        """The first column of each meaning, with clinical ones last. A split date is named by its year's column."""
        in_order = sorted(self.columns, key=lambda column: column.staging == "clinical")
        return {
            column.meaning: column.name
            for column in reversed(in_order)
            if column.meaning and column.use != "dropped" and (column.part == "year" or not column.is_date_part)
        }

    @property
    def with_any_meaning(self) -> list[str]:
        return [column.name for column in self.columns if column.meaning and column.use != "dropped"]

    @property
    def core(self) -> set[str]:
        """The columns that describe the tumour and its patient: those with a meaning, unless they are context."""
        return set(self.with_any_meaning).difference(self.with_role("context"))

    def with_meaning(self, meaning: str) -> list[Column]:
        """Every column of a meaning that is kept."""
        return [column for column in self.columns if column.meaning == meaning and column.use != "dropped"]
