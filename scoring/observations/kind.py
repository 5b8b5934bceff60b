"""Lab and vital values: an item is one value of a long table."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from scoring.dataset import NOTES, UPLOADED, ColumnsDataset, ColumnSettings, Tables, notes_frame, notes_in
from scoring.delivery import Frames, Merged, Naming
from scoring.detector import Detector, with_plugins
from scoring.messages import Message, translatable
from scoring.observations.columns import ROLES
from scoring.observations.items import SHOWN, Windows, observation_items, own_fingerprints, source_ids
from scoring.observations.obstacles import obstacle_in
from scoring.observations.robust import RobustDetector
from scoring.observations.super_encoder import SuperEncoder
from scoring.observations.table import Observations, parse_observations, table_notes
from scoring.omop import Cdm
from scoring.reading import Table
from scoring.values.respelling import in_earlier_codes, in_earlier_spelling
from scoring.values.roles import Columns

TEXTS, NUMBERS = "texts", "numbers"
_AGE_BANDS = {0: "0–17", 18: "18–39", 40: "40–59", 60: "60–79", 80: "80+"}


class ObservationSettings(ColumnSettings, frozen=True):
    sites: dict[str, list[str]] = {}
    """The codes that each site reviews, by its slug. A code that ends in * stands for all that begin so."""


class ObservationDataset(ColumnsDataset[ObservationSettings]):
    name = "observations"
    label = translatable("Lab and vital values")
    roles = ROLES
    settings_type = ObservationSettings
    detectors = with_plugins("scoring.observations.plugins", RobustDetector, SuperEncoder)
    default_detector = RobustDetector.name
    output = ("reason", "flagged", "basis", "source_id", "code", "value", "unit")
    omop_tables = ("measurement", "observation")

    @classmethod
    def from_omop(cls, cdm: Cdm) -> dict[str, Table]:
        """Most of `observation` is answers in words. Beside `measurement`, only its numbers are items."""

        def has_use(table: str, entries: pd.DataFrame) -> np.ndarray:
            return (entries["value"] != "").to_numpy() | (table == "measurement" or "measurement" not in cdm.tables)

        return {"OMOP": cdm.entries(cls.omop_tables, has_use)}

    @classmethod
    def parse(cls, tables: Tables, columns: Columns) -> tuple[Frames, list[Message]]:
        (texts, numbers), notes = parse_observations(tables[UPLOADED], columns)
        return {TEXTS: texts, NUMBERS: numbers}, notes

    @classmethod
    def naming(cls, settings: ObservationSettings) -> Naming | None:
        """A value's own id, or else its patient, code and time."""
        names = ["id"] if cls.has_ids(settings) else ["patient", "code", "time"]
        if not settings.columns.keys() >= set(names):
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

    def detector_data(self, detector: Detector) -> pd.DataFrame:
        return self.measurements

    def complete_output(self, results: pd.DataFrame, detector: Detector) -> pd.DataFrame:
        texts = self.frames[TEXTS]
        results = results.assign(**texts.filter(["code", "value", "unit"]))
        return results.assign(source_id=source_ids(texts)) if "id" in texts else results

    def describe_results(self, output: pd.DataFrame, detector: Detector) -> Iterator[Message]:
        if "flagged" in output:
            yield Message("Values flagged: %(count)s.", count=int(output["flagged"].sum()))


DATASET = ObservationDataset
