"""Lab and vital values: an item is one value."""

from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
from msgspec import structs

from scoring.dataset import (
    NOTES,
    OTHER_COLUMNS,
    UPLOADED,
    Choices,
    ColumnsDataset,
    ColumnSettings,
    Tables,
    notes_frame,
    notes_in,
    require_same_columns,
)
from scoring.delivery import Frames, Merged, Naming
from scoring.detector import Detector, with_plugins
from scoring.learning.traits import Traits, joint
from scoring.messages import InputError, Message, translatable
from scoring.observations.columns import ROLES
from scoring.observations.dictionaries import with_names
from scoring.observations.items import SHOWN, Windows, observation_items, own_fingerprints, source_ids
from scoring.observations.obstacles import obstacle_in
from scoring.observations.patients import with_patients
from scoring.observations.ranges import read_ranges
from scoring.observations.robust import RobustDetector
from scoring.observations.sdtm import with_sdtm_roles
from scoring.observations.super_encoder import SuperEncoder
from scoring.observations.table import ROW, Observations, parse_observations, table_notes
from scoring.observations.wide import WIDE_ROLES, as_long, measure_columns, proposed_wide
from scoring.omop import Cdm
from scoring.reading import Table
from scoring.values.respelling import in_earlier_codes, in_earlier_spelling
from scoring.values.roles import Columns, Roles

TEXTS, NUMBERS = "texts", "numbers"
_AGE_BANDS = {0: "0–17", 18: "18–39", 40: "40–59", 60: "60–79", 80: "80+"}


class ObservationSettings(ColumnSettings, frozen=True):
    sites: dict[str, list[str]] = {}
    """The codes that each site reviews, by its slug. A code that ends in * stands for all that begin so."""
    wide: dict[str, bool] = {}
    """For a table with a column for each code: its columns of numbers, and whether each is read."""

    @property
    def measures(self) -> list[str]:
        return [name for name, is_read in self.wide.items() if is_read]


class ObservationDataset(ColumnsDataset[ObservationSettings]):
    name = "observations"
    label = translatable("Lab and vital values")
    roles = ROLES
    settings_type = ObservationSettings
    detectors = with_plugins("scoring.observations.plugins", RobustDetector, SuperEncoder)
    default_detector = RobustDetector.name
    output = ("reason", "flagged", "basis", "source_id", "code", "value", "unit", "name")
    omop_tables = ("measurement", "observation")

    @classmethod
    def from_omop(cls, cdm: Cdm) -> dict[str, Table]:
        """Most of `observation` is answers in words. Beside `measurement`, only its numbers are items."""

        def has_use(table: str, entries: pd.DataFrame) -> np.ndarray:
            return (entries["value"] != "").to_numpy() | (table == "measurement" or "measurement" not in cdm.tables)

        return {"OMOP": cdm.entries(cls.omop_tables, has_use)}

    @classmethod
    def combine_files(cls, files: Tables) -> dict[str, Table]:
        return with_patients(with_names(files))

    @classmethod
    def arrange(cls, files: Tables) -> dict[str, Table]:
        return {name: with_sdtm_roles(table) for name, table in super().arrange(files).items()}

    @classmethod
    def roles_under(cls, settings: ObservationSettings) -> Roles:
        return WIDE_ROLES if settings.wide else ROLES

    @classmethod
    def propose(cls, tables: Tables, choices: Choices) -> ObservationSettings:
        long, table = super().propose(tables, choices), tables[UPLOADED]
        if table.known.roles or not (wide := proposed_wide(table.frame, dict(choices), long.columns)):
            return long
        return ObservationSettings(wide[0], wide=dict.fromkeys(wide[1], True))

    @classmethod
    def carry_over(cls, tables: Tables, previous: ObservationSettings) -> tuple[ObservationSettings, list[Message]]:
        """A wide table may lack some of its measures. A new column could hold anything, so an admin confirms it."""
        frame = tables[UPLOADED].frame
        has_results = any(name in frame for name in previous.measures) or "value" in previous.columns
        if not (has_results and all(name in frame for name in previous.columns.values())):
            settings = structs.replace(cls.propose(tables, {}), sites=previous.sites)
            wide = {name: previous.wide.get(name, True) for name in settings.wide}
            settings = structs.replace(settings, wide=wide)
            return settings, [] if settings == previous else [OTHER_COLUMNS]
        numeric = measure_columns(frame, previous.columns) if previous.wide else []
        if not (new := [name for name in numeric if name not in previous.wide]):
            return previous, []
        settings = structs.replace(previous, wide=previous.wide | dict.fromkeys(new, True))
        return settings, [Message("These columns are new, and are read as codes: %(columns)s.", columns=new)]

    @classmethod
    def check_change(cls, new: ObservationSettings, current: ObservationSettings, *, imported: bool) -> None:
        if imported:
            require_same_columns(new.columns, current.columns)
            require_same_columns(new.wide, current.wide)
        else:
            cls.roles_under(new).check(new.columns, new.columns.values())
        if not set(new.measures).isdisjoint(new.columns.values()):
            raise InputError("Each column can serve one purpose only.")

    @classmethod
    def keep(cls, tables: Tables, settings: ObservationSettings) -> dict[str, pd.DataFrame]:
        if not settings.wide:
            return super().keep(tables, settings)
        table = tables[UPLOADED]
        WIDE_ROLES.check(settings.columns, table.frame.columns)
        if not (present := [name for name in settings.measures if name in table.frame]):
            raise InputError("Choose the columns of the code and the value, or else those that each hold a code.")
        long, columns, rows = as_long(table, settings.columns, present)
        frames = super().keep({UPLOADED: long}, ObservationSettings(columns))
        return frames | {NUMBERS: frames[NUMBERS].assign(**{ROW: rows + 1})}

    @classmethod
    def given_rules(cls, file: IO[bytes], detector_name: str) -> dict[str, Any]:
        if detector_name != RobustDetector.name:
            raise InputError("Of the detectors of observations, only robust takes a file of ranges.")
        return {"ranges": tuple(read_ranges(Path(file.name)))}

    @classmethod
    def parse(cls, tables: Tables, columns: Columns) -> tuple[Frames, list[Message]]:
        (texts, numbers), notes = parse_observations(tables[UPLOADED], columns)
        return {TEXTS: texts, NUMBERS: numbers}, notes

    @classmethod
    def naming(cls, settings: ObservationSettings) -> Naming | None:
        """A value's own id, or else its patient, code and time."""
        names = ["id"] if cls.has_ids(settings) else ["patient", "code", "time"]
        if not {"code", *settings.columns} >= set(names):
            return None
        ids = [[(TEXTS, role)] for role in ("id", "patient") if role in settings.columns]
        return Naming({TEXTS: names}, ids, beside={NUMBERS: TEXTS}, patient="patient")

    def respelled(self, additions: Frames) -> Frames:
        earlier, texts = self.frames[TEXTS], additions[TEXTS]
        texts = texts.assign(code=in_earlier_codes(earlier["code"], texts["code"]))
        if "time" in earlier:
            moments = (frames[NUMBERS]["time"] for frames in (self.frames, additions))
            texts["time"] = in_earlier_spelling(earlier["time"], texts["time"], *moments)
        return {**additions, TEXTS: texts}

    def with_additions(self, additions: Frames, settings: ObservationSettings, lacking: Collection[str] = ()) -> Merged:
        merged = super().with_additions(additions, settings)
        on_lines = [note for note in notes_in(additions) if "lines" in note.values]
        on_table = table_notes(Observations(merged.frames[TEXTS], merged.frames[NUMBERS]).data)
        return merged._replace(frames={**merged.frames, NOTES: notes_frame([*on_lines, *on_table])})

    @cached_property
    def measurements(self) -> pd.DataFrame:
        """A row for each item, with its texts and, where a role has them, its numbers."""
        return Observations(self.frames[TEXTS], self.frames[NUMBERS]).data

    def describe_reading(self) -> Iterator[Message]:
        yield from super().describe_reading()
        if self.settings.wide:
            yield Message("Columns that are each read as a code: %(columns)s.", columns=self.settings.measures)

    def obstacle(self) -> Message | None:
        return obstacle_in(Observations(self.frames[TEXTS], self.frames[NUMBERS]), self.settings.columns)

    @cached_property
    def windows(self) -> Windows:
        return Windows.of(self.measurements)

    def list_items(self) -> pd.DataFrame:
        return observation_items(self.frames[TEXTS], self.windows, self.settings.sites)

    def tie_keys(self) -> np.ndarray:
        """Hash each row alone, which spares sorting all series for the items' fingerprints."""
        return own_fingerprints(self.frames[TEXTS], list(self.frames[TEXTS]))

    def variables(self) -> pd.DataFrame:
        variables = self.frames[TEXTS].filter(["code", "unit", "sex", "race"])
        if "age" not in self.frames[NUMBERS]:
            return variables
        ages = self.frames[NUMBERS]["age"]
        bands = pd.cut(ages, [*_AGE_BANDS, np.inf], right=False, labels=list(_AGE_BANDS.values()))
        return variables.assign(age=bands.cat.add_categories("").fillna(""))

    def attributes(self) -> pd.DataFrame:
        return self.frames[TEXTS].filter(SHOWN)

    def reporters(self) -> pd.Series:
        return self.frames[TEXTS]["reporter"]

    def detector_data(self, detector: Detector) -> pd.DataFrame:
        return self.measurements

    def traits(self, pool: pd.DataFrame) -> Traits:
        """A fault may lie in a code, in one of its values, in a patient's series, or in all that a patient has."""
        texts = self.frames[TEXTS].iloc[pool["row"]]
        measure = [texts[name] for name in ("code", "unit") if name in texts]
        traits = {
            "measure": joint(*measure),
            "value": joint(*measure, texts["value"]),
            "basis": pool["fields"].map(len),
        }
        if "patient" in texts:
            traits |= {"patient": joint(texts["patient"]), "series": joint(*measure, texts["patient"])}
        return Traits(pd.DataFrame(traits))

    def item_names(self, *, by_id: bool) -> pd.DataFrame:
        """A row of a wide table has an item for each code."""
        names = super().item_names(by_id=by_id)
        if ROW not in self.frames[NUMBERS]:
            return names
        return names.assign(id=names["id"] if by_id else self.frames[NUMBERS][ROW], code=self.frames[TEXTS]["code"])

    def complete_output(self, results: pd.DataFrame, detector: Detector) -> pd.DataFrame:
        texts = self.frames[TEXTS]
        results = results.assign(**texts.filter(["code", "value", "unit", "name"]))
        if ROW in self.frames[NUMBERS]:
            results["id"] = self.frames[NUMBERS][ROW]
        return results.assign(source_id=source_ids(texts)) if "id" in texts else results

    def describe_results(self, output: pd.DataFrame, detector: Detector) -> Iterator[Message]:
        if "flagged" in output:
            yield Message("Values flagged: %(count)s.", count=int(output["flagged"].sum()))


DATASET = ObservationDataset
