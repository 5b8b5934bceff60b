"""OMOP's clinical tables as one long table, with what the other tables know of each row's concept and person."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import Self

import numpy as np
import pandas as pd

from scoring.messages import InputError, Message
from scoring.omop.columns import Cells, Vocabulary
from scoring.omop.export import Export, lacking_tables
from scoring.omop.tables import CLINICAL, CONCEPT, DEATH, PERSON, table_with
from scoring.reading import Known, Report, Table
from scoring.reading.bundles import left_out_note
from scoring.reading.several import joined
from scoring.values import cells
from scoring.values.births import years_between
from scoring.values.cells import first_filled, looked_up
from scoring.values.frames import stack
from scoring.values.numbers import as_floats
from scoring.values.times import DAY

_SEXES = {"8507": "M", "8532": "F"}
_MID_YEAR, _MID_MONTH = 7, 15
"""Stand in for the parts of a birth date that are withheld."""
_RESULTS = ("measurement", "observation")

RowChoice = Callable[[str, pd.DataFrame], np.ndarray]
"""Takes a table's name and its entries, and says which of them to keep."""


class Cdm:
    """The CDM's tables among a user's files."""

    def __init__(self, export: Export) -> None:
        self._export = export
        parts: dict[str, dict[str, Table]] = {}
        for file, table in export.tables.items():
            parts.setdefault(table_with(table.frame), {})[file] = table
        self._parts = parts
        self.tables = {name: Cells(joined(own)) for name, own in parts.items() if name}
        self.vocabulary = Vocabulary(self.tables[CONCEPT].table if CONCEPT in self.tables else None)

    @classmethod
    def among(cls, export: Export, wanted: Collection[str]) -> Self | None:
        """The CDM in these files, or None if none is a clinical table of OMOP and not all are its other tables."""
        names = {file: table_with(table.frame) for file, table in export.tables.items()}
        if CLINICAL.keys().isdisjoint(names.values()) and not (len(names) > 1 and all(names.values())):
            return None
        if strangers := [PurePath(file).name for file, name in names.items() if not name]:
            raise InputError(
                "Some files are tables of OMOP, and these are not: %(files)s. Give each sort by itself.",
                files=strangers,
            )
        if not any(name in CLINICAL and name in wanted for name in names.values()):
            raise lacking_tables(wanted)
        return cls(export)

    @cached_property
    def persons(self) -> pd.DataFrame:
        """A row of text for each person: `patient`, `sex`, `race`, and `birth` as an ISO date. Empty without them."""
        if PERSON not in self.tables:
            return pd.DataFrame(columns=["patient", "sex", "race", "birth"], dtype="str")
        person = self.tables[PERSON]
        sexes, races = person.concepts("gender_concept_id"), person.concepts("race_concept_id")
        race_names = self.vocabulary.of(races, "concept_name")
        persons = {
            "patient": person.ids("person_id"),
            "sex": first_filled(looked_up(sexes, _SEXES), person.text("gender_source_value")),
            "race": first_filled(race_names, person.text("race_source_value"), races),
            "birth": _births(person),
        }
        return pd.DataFrame(persons).astype("str").query("patient != ''").drop_duplicates("patient")

    @cached_property
    def deaths(self) -> pd.DataFrame:
        """A row of text for each dead person: `patient`, `death` (the date), `cause` and `cause_name`."""
        if DEATH not in self.tables:
            return pd.DataFrame(columns=["patient", "death", "cause", "cause_name"], dtype="str")
        death = self.tables[DEATH]
        causes = death.concepts("cause_concept_id")
        deaths = {
            "patient": death.ids("person_id"),
            "death": death.text("death_date"),
            "cause": first_filled(death.source_values("cause_source_value"), causes),
            "cause_name": self.vocabulary.of(causes, "concept_name"),
        }
        return pd.DataFrame(deaths).astype("str").drop_duplicates("patient")

    def entries(self, wanted: Sequence[str], choose: RowChoice | None = None) -> Table:
        """The rows of the `wanted` clinical tables one after the other, with the report on all files.

        Its `known.roles` are its columns:

        - `id`: the row's own. Outside the first wanted table it begins with its table's name, to keep it unique.
        - `table`, `patient`, `visit`, `time`
        - `code`: the concept's id, or for concept 0 the source value. `name`: its name, or else the source value.
        - `source_code`: the source value. `concept_code` and `vocabulary`: as the vocabulary has the concept.
        - `value`, `text`, `operator`, `unit`: empty outside `measurement` and `observation`
        - `age` (whole years at the time), `sex`, `race`: where `person` is given

        A single table keeps its own columns too. Where it lacks the CDM's for a result or the time, that role is left
        for one of its own to take.
        """
        names = [name for name in wanted if name in self.tables and name in CLINICAL]
        report = self._report([*wanted, PERSON, CONCEPT])
        frames, lines = {}, []
        for name in names:
            frame = self._entries(name, is_first=name == wanted[0])
            kept = choose(name, frame) if choose else np.ones(len(frame), bool)
            if not kept.all():
                unused = Message(
                    "Rows of %(table)s that this kind of data has no use for: %(count)s.",
                    table=name,
                    count=int((~kept).sum()),
                )
                report.left_out.append((int((~kept).sum()), unused))
            if kept.any() or len(names) == 1:
                frames[name] = frame[kept]
                lines.append(self.tables[name].table.lines[kept])
                report.remarks += self._remarks(name, frames[name])
        if not frames:
            raise lacking_tables(wanted)
        entries, first = stack(list(frames.values())), self.tables[next(iter(frames))]
        if not all(f"{name}_id" in self.tables[name].headers for name in frames):
            entries = entries.drop(columns="id")
        own = pd.DataFrame()
        if len(frames) == 1:
            [(name, frame)] = frames.items()
            entries = entries.drop(columns=_without_source(name, first))
            own = first.table.frame.iloc[frame.index].drop(columns=list(entries), errors="ignore")
        roles = {str(name): str(name) for name in entries}
        entries = pd.concat([own.reset_index(drop=True), entries], axis=1)
        report.kept = len(entries)
        return replace(first.table, frame=entries, lines=np.concatenate(lines), report=report, known=Known(roles=roles))

    def _entries(self, name: str, *, is_first: bool) -> pd.DataFrame:
        table, (prefix, times) = self.tables[name], CLINICAL[name]
        concepts = table.concepts(f"{prefix}_concept_id")
        source_concepts = table.concepts(f"{prefix}_source_concept_id")
        written = table.source_values(f"{prefix}_source_value")
        described = first_filled(concepts, source_concepts)
        ids = table.written(f"{name}_id").astype("str")
        entries = {
            "id": ids if is_first else (f"{name}/" + ids).where(ids != "", ""),
            "table": cells.blank(len(table), name),
            "patient": table.ids("person_id"),
            "visit": table.ids("visit_occurrence_id"),
            "time": first_filled(*map(table.text, times)),
            "code": first_filled(concepts, written, source_concepts),
            "name": first_filled(self.vocabulary.of(described, "concept_name"), table.text("concept_name"), written),
            "source_code": written,
            "concept_code": self.vocabulary.of(described, "concept_code"),
            "vocabulary": self.vocabulary.of(described, "vocabulary_id"),
            "value": table.text("value_as_number"),
            "text": first_filled(table.text("value_as_string"), table.text("value_source_value")),
            "operator": table.concepts("operator_concept_id"),
            "unit": self.vocabulary.units(table.concepts("unit_concept_id"), table.text("unit_source_value")),
        }
        frame = pd.DataFrame(entries)
        return frame.assign(**self._of_persons(frame, table.table, times[-1])) if PERSON in self.tables else frame

    def _of_persons(self, entries: pd.DataFrame, table: Table, time_header: str) -> dict[str, pd.Categorical]:
        persons = self.persons.set_index("patient")
        known = {name: looked_up(entries["patient"].array, persons[name].to_dict()) for name in persons}
        days = np.floor(cells.times(entries["time"], time_header, table, DAY)[0])
        births = known.pop("birth")
        born, days = np.array(births.categories, "datetime64[D]")[births.codes], days.astype("datetime64[D]")
        # The day of birth may be a stand-in, and so lie after an entry of its year.
        ages = np.where(born.astype("datetime64[Y]") == days.astype("datetime64[Y]"), 0, years_between(born, days))
        return {"age": cells.as_text(ages, "{:.0f}".format), **known}

    def _report(self, used: Collection[str]) -> Report:
        first = next(iter(self._export.tables.values())).report
        report = Report(first.format, first.details, remarks=[*self._export.remarks])
        for file, table in self._export.tables.items():
            report.take_in(table.report, PurePath(file).name)
        counts = [f"{name} ({len(table)})" for name, table in self.tables.items() if name in used]
        report.remarks.append(Message("Tables of OMOP that are used, with their rows: %(tables)s.", tables=counts))
        if unused := [PurePath(file).name for name, own in self._parts.items() if name not in used for file in own]:
            report.remarks.append(left_out_note(unused))
        return report

    def _remarks(self, name: str, entries: pd.DataFrame) -> list[Message]:
        prefix = CLINICAL[name].prefix
        remarks = [
            Message(
                "In %(table)s the code is %(concept)s, or where that is 0 or empty, %(source)s.",
                table=name,
                concept=f"{prefix}_concept_id",
                source=f"{prefix}_source_value",
            )
        ]
        if name in _RESULTS:
            remarks.append(
                Message("Its results are value_as_number, and its units unit_concept_id or else unit_source_value.")
            )
        if PERSON in self.tables and (unknown := int((~entries["patient"].isin(self.persons["patient"])).sum())):
            remarks.append(
                Message("Rows of %(table)s whose patient is not in person: %(count)s.", table=name, count=unknown)
            )
        return remarks


def _without_source(name: str, table: Cells) -> list[str]:
    sources = {
        "time": CLINICAL[name].times,
        "value": ("value_as_number",),
        "text": ("value_as_string", "value_source_value"),
        "operator": ("operator_concept_id",),
        "unit": ("unit_concept_id", "unit_source_value"),
    }
    return [role for role, columns in sources.items() if table.headers.keys().isdisjoint(columns)]


def _births(person: Cells) -> np.ndarray:
    year, month, day = (
        cells.read_each(person.written(f"{part}_of_birth"), as_floats) for part in ("year", "month", "day")
    )
    has_month = (month >= 1) & (month <= 12)
    day = np.where(has_month, np.where((day >= 1) & (day <= 31), day, _MID_MONTH), 1)
    is_known = (year >= 1000) & (year <= 9999)
    months = np.where(is_known, (year - 1970) * 12 + np.where(has_month, month, _MID_YEAR) - 1, 0)
    dates = months.astype(int).astype("datetime64[M]").astype("datetime64[D]") + (day.astype(int) - 1)
    return np.where(is_known, dates.astype(str), "")
