"""Care events: an item is one patient, from a table of patients and one of events."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from msgspec import structs

from scoring.care_events import notes, omop, proposal
from scoring.care_events.account import describe_trees
from scoring.care_events.additions import in_common_notation
from scoring.care_events.arranging import arranged
from scoring.care_events.cart import Cart, can_learn
from scoring.care_events.cells import UNKNOWN, iso_dates
from scoring.care_events.cohort import Cohort
from scoring.care_events.detector import DISPUTED, EXCLUDED, RECORDED, RECURRENCE, SIGNS, TreeDetector
from scoring.care_events.indicators import indicator_table
from scoring.care_events.items import facts, patient_fingerprints
from scoring.care_events.published import PublishedTree
from scoring.care_events.settings import EVENTS_TABLE, PATIENTS_TABLE, ROLES, CareSettings
from scoring.dataset import OTHER_COLUMNS, Choices, Dataset, Tables, require_same_columns
from scoring.delivery import Frames, Merged, Naming, merge
from scoring.detector import Detector, with_plugins
from scoring.learning.traits import Traits
from scoring.messages import Message, translatable
from scoring.omop import Cdm
from scoring.oncology.sites import breast_site
from scoring.reading import Limits, Table
from scoring.values.cells import as_text
from scoring.values.roles import Columns, described, only_from

_COUNTING_SETTINGS = ("anchor", "rows", "exclusions")
_NEW_CODES_NAMED = 20


class CareEventDataset(Dataset[CareSettings]):
    """It keeps the chosen columns as written, since settings that may change later say how they are read."""

    name = "care-events"
    label = translatable("Care events")
    settings_type = CareSettings
    detectors = with_plugins("scoring.care_events.plugins", PublishedTree, Cart)
    default_detector = ""
    output = ("reason", "flagged", "status", "combined", "estimated_day", "estimated_date", "anchor", "recorded")
    omop_tables = omop.TABLES
    limits = Limits(rows=100_000_000)
    """A row of events is three short cells, so far more of them fit in memory than of records."""

    @classmethod
    def from_omop(cls, cdm: Cdm) -> dict[str, Table]:
        return omop.care_tables(cdm)

    @classmethod
    def arrange(cls, files: Tables) -> dict[str, Table]:
        return arranged(files)

    @classmethod
    def is_setting(cls, name: str) -> bool:
        """The names with a dot are `code.<local code>` and `<table>.<role>`."""
        return name in _COUNTING_SETTINGS or "." in name

    @classmethod
    def propose(cls, tables: Tables, choices: Choices) -> CareSettings:
        return cls._with_proposed_settings(tables, choices).settings

    @classmethod
    def with_id_column(cls, settings: CareSettings, name: str) -> CareSettings:
        """The events keep their own column, since they may call the patients' id otherwise."""
        patients = {table: {**roles, "id": name} for table, roles in settings.columns.items() if table != EVENTS_TABLE}
        return structs.replace(settings, columns=settings.columns | patients)

    @classmethod
    def load(cls, files: Tables, choices: Choices, given: CareSettings | None = None) -> Self:
        if given is not None:
            return super().load(files, choices, given)
        return cls._with_proposed_settings(cls.arrange(files), choices)

    @classmethod
    def _with_proposed_settings(cls, tables: Tables, choices: Choices) -> Self:
        """Propose the settings on the data set itself, since how to count shows only once the events are read."""
        only_from([name.partition(".")[0] for name in choices if "." in name], ["code", *ROLES])
        frames = proposal.frames_of(tables)
        chosen = {table: _choices_for(table, choices) for table in ROLES}
        for table in ROLES:
            # The events may call the patients' id otherwise.
            if choices.get("id") and (table != EVENTS_TABLE or choices["id"] in frames[table]):
                chosen[table].setdefault("id", choices["id"])
        columns = proposal.propose_columns(frames, _settled(tables, chosen))
        reading = proposal.propose_reading(frames, columns, tables[EVENTS_TABLE].options.day_order)
        reading = structs.replace(reading, codes=reading.codes | _choices_for("code", choices))
        dataset = cls(cls.keep(tables, reading), reading)
        counting = {name: choices[name] for name in _COUNTING_SETTINGS if name in choices}
        settings = CareSettings.from_json(proposal.propose_counting(dataset.cohort).to_json() | counting)
        dataset.settings = dataset.cohort.settings = settings
        return dataset

    def load_new(self, files: Tables, choices: Choices, *, same_settings: bool = False) -> Self:
        return super().load_new(files, {"rows": self.settings.rows, **choices}, same_settings=same_settings)

    @classmethod
    def carry_over(cls, tables: Tables, previous: CareSettings) -> tuple[CareSettings, list[Message]]:
        frames = proposal.frames_of(tables)
        fits = all(name in frames[table] for table, columns in previous.columns.items() for name in columns.values())
        columns = previous.columns if fits else proposal.propose_columns(frames, _settled(tables, {}))
        fresh = proposal.propose_reading(frames, columns, tables[EVENTS_TABLE].options.day_order)
        changes = [] if fits else [OTHER_COLUMNS]
        new = {code: event for code, event in fresh.codes.items() if not previous.event_of(code)}
        if named := [f"{code} = {event}" for code, event in new.items() if event != "other"][:_NEW_CODES_NAMED]:
            changes.append(Message("Check the events proposed for these codes: %(codes)s.", codes=named))
        reading = {"columns": columns, "day_order": fresh.day_order, "version": fresh.version}
        return structs.replace(previous, codes=previous.codes | new, **reading), changes

    @classmethod
    def check_change(cls, new: CareSettings, current: CareSettings, *, imported: bool) -> None:
        new.check({table: new.columns.get(table, {}).values() for table in ROLES})
        if imported:
            require_same_columns(new.columns, current.columns)

    @classmethod
    def keep(cls, tables: Tables, settings: CareSettings) -> dict[str, pd.DataFrame]:
        settings.check({name: list(table.frame) for name, table in tables.items()})
        kept = {name: tables[name].frame[sorted(set(columns.values()))] for name, columns in settings.columns.items()}
        return kept | {f"{name}_lines": pd.DataFrame({"line": tables[name].lines.astype("int32")}) for name in ROLES}

    @classmethod
    def naming(cls, settings: CareSettings) -> Naming:
        """A patient's events come whole. Either table may leave out a patient who has not changed in it."""
        ids = {table: settings.columns[table]["id"] for table in ROLES}
        patients = settings.columns[PATIENTS_TABLE]
        return Naming(
            {table: [name] for table, name in ids.items()},
            ids=[list(ids.items())],
            beside={f"{table}_lines": table for table in ROLES},
            traits=[patients[role] for role in ("age", "stage", "diagnosis", "surgery") if role in patients],
        )

    def with_additions(self, additions: Frames, settings: CareSettings, lacking: Collection[str] = ()) -> Merged:
        return merge(self.naming(settings), *in_common_notation(self.frames, self.settings, additions, settings))

    @cached_property
    def cohort(self) -> Cohort:
        frames = {table: self.frames[table].set_axis(self.frames[f"{table}_lines"]["line"]) for table in ROLES}
        return Cohort(frames, self.settings)

    @cached_property
    def facts(self) -> pd.DataFrame:
        return facts(self.cohort)

    @cached_property
    def indicators(self) -> pd.DataFrame:
        return indicator_table(self.cohort)

    def describe_reading(self) -> Iterable[Message]:
        columns = {
            f"{table}.{role}": name for table, roles in self.settings.columns.items() for role, name in roles.items()
        }
        return [described(columns), *notes.mappings(self.cohort)]

    def notes(self) -> list[Message]:
        return notes.notes(self.cohort)

    def obstacle(self) -> Message | None:
        return notes.obstacle(self.cohort, len(self.frames[EVENTS_TABLE]))

    def list_items(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "source_id": self.facts["id"].astype(str),
                "site": breast_site(len(self.cohort), self.sites),
                "group": np.arange(len(self.cohort), dtype=np.uint64),
                "fingerprint": patient_fingerprints(self.cohort, self.facts),
            }
        )

    def fingerprints_without_id(self) -> np.ndarray:
        return patient_fingerprints(self.cohort, self.facts.drop(columns="id"))

    @classmethod
    def id_columns(cls, settings: CareSettings) -> tuple[str, ...]:
        return (settings.columns[PATIENTS_TABLE]["id"],)

    def tie_keys(self) -> np.ndarray:
        """The hash of the id, which spares hashing every event for the items' fingerprints."""
        return self.indicators["key"].to_numpy()

    def variables(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "age": as_text(self.cohort.age // 10 * 10, lambda decade: f"{decade:.0f}–{decade + 9:.0f}"),
                "stage": as_text(self.cohort.stage, "{:.0f}".format),
                "anchor": self.cohort.anchors[1],
            }
        )

    def attributes(self) -> pd.DataFrame:
        recorded = as_text(np.where(self.cohort.known < 0, np.nan, self.cohort.known), "{:.0f}".format)
        shown = self.facts.filter(["age", "sex", "stage", "surgery", "anchor"])
        return shown.assign(exclusion=self.cohort.exclusion, known_recurrence=recorded)

    @classmethod
    def reporter_column(cls, settings: CareSettings) -> str:
        return settings.columns[PATIENTS_TABLE].get("reporter", "")

    def reporters(self) -> pd.Series:
        return self.cohort.written("reporter")

    def best_detector(self) -> str:
        outcomes = np.where(self.cohort.excluded, UNKNOWN, self.cohort.known)
        return Cart.name if can_learn(outcomes) else PublishedTree.name

    def detector_data(self, detector: Detector) -> pd.DataFrame:
        return self.indicators

    def traits(self, pool: pd.DataFrame) -> Traits:
        """The charts that the combined method needs come first."""
        rows = pool["row"].to_numpy()
        signs = self.indicators[SIGNS].iloc[rows].notna()
        table = signs.where(signs).assign(stage=self.cohort.stage[rows], recorded=self.cohort.known[rows] == 1)
        return Traits(table, np.array([DISPUTED in fields for fields in pool["fields"]], bool))

    def item_names(self, *, by_id: bool) -> pd.DataFrame:
        return pd.DataFrame({"id": self.cohort.written("id").array})

    def complete_output(self, results: pd.DataFrame, detector: Detector) -> pd.DataFrame:
        results = results.assign(id=self.cohort.written("id").array, anchor=self.cohort.anchors[1])
        recorded = self.cohort.known == 1
        results["recorded"] = recorded.astype(np.int8)
        if not isinstance(detector, TreeDetector):
            return results
        flagged = results["status"] == RECURRENCE
        day = results["day"].where(flagged | (results["combined"] == RECURRENCE))
        results = results.assign(flagged=flagged.astype(np.int8), estimated_day=day.astype("Int32"))
        if self.cohort.dated:
            results["estimated_date"] = iso_dates(day.to_numpy() + self.cohort.anchor)
        for name in ("status", "combined") if detector.recorded_last else ():
            missed = recorded & ~results[name].isin([RECURRENCE, EXCLUDED])
            results[name] = results[name].cat.add_categories(RECORDED).mask(missed, RECORDED)
        return results if isinstance(detector, Cart) else results.drop(columns="combined")

    def describe_results(self, output: pd.DataFrame, detector: Detector) -> Iterator[Message]:
        yield Message("Scored by: %(detector)s.", detector=detector.name)
        if isinstance(detector, TreeDetector):
            yield from describe_trees(detector, output)


def _settled(tables: Tables, chosen: Mapping[str, Columns]) -> dict[str, Columns]:
    return {name: roles.settled(tables[name].known.roles, chosen.get(name, {})) for name, roles in ROLES.items()}


def _choices_for(prefix: str, choices: Choices) -> Columns:
    return {name.partition(".")[2]: value for name, value in choices.items() if name.startswith(f"{prefix}.")}


DATASET = CareEventDataset
