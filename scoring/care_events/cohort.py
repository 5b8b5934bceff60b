"""Patients and their events as numbers, with days counted from each patient's anchor."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from scoring.care_events import cells
from scoring.care_events.events import DEATHS, NUMBER_OF, SURGERIES
from scoring.care_events.settings import ANCHORS, EVENTS_TABLE, PATIENTS_TABLE, CareSettings
from scoring.messages import InputError, translatable
from scoring.reading.table import named_lines
from scoring.values.cells import Reader, blank, read_each, texts
from scoring.values.distinct import distinct_values
from scoring.values.numbers import ages

YEAR = 365
NOBODY = -1
_LIKE_A_SERIAL_DATE = 25_000
"""Nobody is followed for so many days, but spreadsheets write dates since 1968 as larger numbers."""
EXCLUSIONS = {
    "no_id": translatable("no id"),
    "stage_iv": translatable("stage IV"),
    "other_primary": translatable("a primary tumour of another type"),
    "emigrated": translatable("emigrated within a year"),
}

Frames = Mapping[str, pd.DataFrame]
"""The two tables as text. Each is indexed by the lines of its file."""


class Cohort:
    """`events` has a `patient` (a position), a `time` as the file counts it, an `event` (a number) and a local `code`.

    The anchor in `settings` may be replaced until `anchors` is first read, which spares reading the events twice.
    `faults` holds the lines whose cells could not be used, by the table and the role at fault.
    `rows_used` counts the other rows of events, which come first in `events`.
    """

    def __init__(self, frames: Frames, settings: CareSettings) -> None:
        self.settings = settings
        self._reading = cells.READINGS[settings.version]
        self._written = {
            table: {role: frames[table][name] for role, name in columns.items()}
            for table, columns in settings.columns.items()
        }
        self.faults: dict[tuple[str, str], np.ndarray] = {}
        self.ids = self._unique_ids()
        self.dated = self._holds_dates(EVENTS_TABLE, "time")
        self._cancer_caused = self._are_cancer(self.written("cause"))
        self.events = self._linked_events()
        if "death" in self._written[PATIENTS_TABLE]:
            self.events = self._with_stated_deaths()
        self.age = self._read(PATIENTS_TABLE, "age", ages)
        self.stage = self._read(PATIENTS_TABLE, "stage", cells.stages)
        self.known = np.nan_to_num(self._read(PATIENTS_TABLE, "recurrence", cells.outcomes), nan=cells.UNKNOWN)

    def __len__(self) -> int:
        return len(self.ids)

    def written(self, role: str) -> pd.Series:
        """A column of the patients' table, empty if it has none for the role."""
        return self._column(PATIENTS_TABLE, role)

    def of(self, *events: str) -> tuple[np.ndarray, np.ndarray]:
        """The patient and the time of each such event."""
        chosen = np.isin(np.arange(len(NUMBER_OF)), [NUMBER_OF[event] for event in events])[self.events["event"]]
        return self.events["patient"].to_numpy()[chosen], self.events["time"].to_numpy()[chosen]

    def earliest(self, patient: np.ndarray, time: np.ndarray) -> np.ndarray:
        """The earliest of each patient's times, or NaN."""
        first = np.full(len(self), np.inf, np.float32)
        np.minimum.at(first, patient, time.astype(np.float32, copy=False))
        return np.where(np.isinf(first), np.nan, first)

    @cached_property
    def diagnosis(self) -> np.ndarray:
        """Each patient's time of diagnosis. Day numbers count from it, unless the data says otherwise."""
        stated, coded = self._time(PATIENTS_TABLE, "diagnosis"), self.earliest(*self.of("diagnosis"))
        if self.settings.version > 1:
            # The code of a diagnosis may first be billed at the discharge, or only when the cancer is back.
            operated = self.earliest(*self.of(*SURGERIES))
            coded = np.where(operated < coded, operated, coded)
        stated = np.where(np.isnan(stated), coded, stated)
        return stated if self.dated else np.nan_to_num(stated)

    @cached_property
    def first_surgery(self) -> np.ndarray:
        """Each patient's first surgery within a year of the diagnosis. A later one is no primary treatment."""
        patient, time = self.of(*SURGERIES)
        since = time - self.diagnosis[patient]
        primary = ~((since < 0) | (since >= YEAR))
        return self.earliest(patient[primary], time[primary])

    @cached_property
    def primary_treatment(self) -> np.ndarray:
        stated = self._time(PATIENTS_TABLE, "primary_treatment")
        return np.where(np.isnan(stated), self.earliest(*self.of("primary_treatment")), stated)

    @cached_property
    def first_event(self) -> np.ndarray:
        return self.earliest(self.events["patient"].to_numpy(), self.events["time"].to_numpy())

    @cached_property
    def anchors(self) -> tuple[np.ndarray, pd.Categorical]:
        """Each patient's anchor as a time, and which of the `ANCHORS` it is. NaN and "" where nothing is dated."""
        names = list(ANCHORS)
        time, which = np.full(len(self), np.nan, np.float32), np.full(len(self), len(names), np.int8)
        for place in range(names.index(self.settings.anchor), len(names)):
            if np.isnan(time).any():
                found = np.isnan(time) & ~np.isnan(candidate := getattr(self, names[place]))
                time[found], which[found] = candidate[found], place
        return time, pd.Categorical.from_codes(which, pd.Index([*names, ""]))

    @property
    def anchor(self) -> np.ndarray:
        return self.anchors[0]

    def days_of(self, *events: str) -> tuple[np.ndarray, np.ndarray]:
        """The patient and the day of each such event that does not precede the diagnosis."""
        patient, time = self.of(*events)
        counts = ~(time < self.diagnosis[patient])
        return patient[counts], (time - self.anchor[patient])[counts]

    @cached_property
    def follow_up(self) -> np.ndarray:
        """Days from the anchor to the stated end of follow-up or the last event, whichever is later."""
        last = -self.earliest(self.events["patient"].to_numpy(), -self.events["time"].to_numpy())
        return np.fmax(np.fmax(last, self._time(PATIENTS_TABLE, "follow_up")) - self.anchor, 0)

    @cached_property
    def exclusion(self) -> pd.Categorical:
        """The first of the paper's `EXCLUSIONS` that each patient meets, or ""."""
        met = [
            self.ids == "",
            self.stage == 4,
            ~np.isnan(self.earliest(*self.of("other_primary"))),
            self.earliest(*self.days_of("emigration")) < YEAR,
        ]
        return pd.Categorical.from_codes(np.select(met, range(len(met)), len(met)), pd.Index([*EXCLUSIONS, ""]))

    @property
    def excluded(self) -> np.ndarray:
        """Whether each patient is left out, which takes an exclusion and the setting that applies them."""
        return (self.exclusion != "") & self.settings.exclusions

    @cached_property
    def causes(self) -> dict[str, bool | None]:
        """Whether each cause of death in the tables is a cancer, or None if it is not understood."""
        columns = [texts(self._column(table, "cause")) for table in (PATIENTS_TABLE, EVENTS_TABLE)]
        return {cause: self._is_cancer(cause) for column in columns for cause in column.categories if cause}

    def _column(self, table: str, role: str) -> pd.Series:
        columns = self._written[table]
        if role in columns:
            return columns[role]
        return pd.Series(blank(len(columns["id"])), columns["id"].index)

    def _read(self, table: str, role: str, read: Reader) -> np.ndarray:
        """A column as numbers. The lines of filled cells that can't be read go to `faults`."""
        column = self._column(table, role)
        found = cells.each(column, read)
        unread = column[np.isnan(found)]
        self.faults[table, role] = unread.index[texts(pd.Series(cells.text(unread))) != ""].to_numpy()
        return found

    def _holds_dates(self, table: str, role: str) -> bool:
        header = self.settings.columns[table].get(role, "")
        return self._reading.holds_dates(distinct_values(self._column(table, role))[1], header)

    def _time(self, table: str, role: str) -> np.ndarray:
        """A column of dates or day numbers, on the scale of the events' times."""
        if self._holds_dates(table, role):
            if not self.dated:
                raise InputError(
                    "The column “%(name)s” holds dates, but the events have day numbers. Use one of the two in both.",
                    name=self.settings.columns[table][role],
                )
            return self._read(table, role, lambda values: self._reading.calendar_days(values, self.settings.day_order))
        days = self._read(table, role, self._reading.days)
        if not self.dated or np.isnan(days).all():
            return days
        if role == "diagnosis" or np.nanmedian(days) > _LIKE_A_SERIAL_DATE:
            raise InputError(
                "The events have dates, so the column “%(name)s” needs dates too.",
                name=self.settings.columns[table][role],
            )
        # Beside dates, a day number counts from the diagnosis. A length of follow-up can do without one.
        return days + (np.fmin(self.diagnosis, self.anchor) if role == "follow_up" else self.diagnosis)

    def _is_cancer(self, cause: str) -> bool | None:
        if self.settings.version > 1 and (event := self.settings.event_of(cause)) in DEATHS:
            return event == "death_cancer"
        return self._reading.is_cancer(cause)

    def _are_cancer(self, causes: pd.Series) -> np.ndarray:
        return read_each(causes, lambda values: [bool(self._is_cancer(cause)) for cause in values])

    def _linked_events(self) -> pd.DataFrame:
        written = self._written[EVENTS_TABLE]
        patient, time = self._patients_of(written["id"]), self._time(EVENTS_TABLE, "time")
        code = cells.text(written["code"])
        known = [NUMBER_OF[self.settings.event_of(name) or "other"] for name in code.categories]
        event = np.array(known, np.int8)[code.codes]
        deaths = np.flatnonzero(event == NUMBER_OF["death_other"])
        by_cause = self._cancer_caused[patient[deaths]] | self._are_cancer(self._column(EVENTS_TABLE, "cause"))[deaths]
        event[deaths[by_cause]] = NUMBER_OF["death_cancer"]
        self.faults[EVENTS_TABLE, "id"] = written["id"].index[patient == NOBODY].to_numpy()
        self.faults[EVENTS_TABLE, "time"] = written["id"].index[np.isnan(time)].to_numpy()
        events = pd.DataFrame({"patient": patient, "time": time, "event": event, "code": code}, copy=False)
        usable = (patient != NOBODY) & ~np.isnan(time)
        self.rows_used = int(usable.sum())
        if not usable.any():
            raise InputError("No event has both a readable date or day and an id that the table of patients has too.")
        return events if usable.all() else events[usable]

    def _with_stated_deaths(self) -> pd.DataFrame:
        time = self._time(PATIENTS_TABLE, "death")
        dead = np.flatnonzero(~np.isnan(time)).astype(np.int32)
        event = np.where(self._cancer_caused[dead], NUMBER_OF["death_cancer"], NUMBER_OF["death_other"]).astype(np.int8)
        codes = self.events["code"].cat
        events = self.events.assign(code=codes.set_categories(codes.categories.union([""])))
        code = pd.Categorical([""] * len(dead), dtype=events["code"].dtype)
        deaths = pd.DataFrame({"patient": dead, "time": time[dead], "event": event, "code": code})
        return pd.concat([events, deaths], ignore_index=True)

    def _patients_of(self, ids: pd.Series) -> np.ndarray:
        codes, values = distinct_values(ids)
        named = np.flatnonzero(self.ids != "")
        places = self.ids[named].get_indexer(pd.Index(self._reading.ids(values), dtype="str"))
        return np.append(named, NOBODY).astype(np.int32)[places][codes]

    def _unique_ids(self) -> pd.Index:
        column = self.written("id")
        ids = pd.Index(self._reading.ids(column.tolist()), dtype="str")
        if (repeated := ids.duplicated() & (ids != "")).any():
            raise InputError(
                "The table of patients needs one row for each patient, but an id is repeated in line %(lines)s.",
                lines=named_lines(column.index[repeated].to_numpy()),
            )
        return ids
