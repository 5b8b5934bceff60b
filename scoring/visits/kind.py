"""Visits: an item is one diagnosis or medication, from a long table or from the tables of OMOP or MIMIC."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from scoring.dataset import UPLOADED, ColumnsDataset, ColumnSettings, Tables, notes_frame, notes_in
from scoring.delivery import Frames, Merged, Naming
from scoring.detector import Detector, with_plugins
from scoring.learning.traits import Traits, joint
from scoring.messages import InputError, Message, translatable
from scoring.omop import Cdm
from scoring.reading import Limits, Table
from scoring.values import cells
from scoring.values.respelling import in_earlier_codes
from scoring.values.roles import Columns
from scoring.visits.base import VisitDetector, flagged_count
from scoring.visits.codes import KEYS
from scoring.visits.columns import ROLES
from scoring.visits.contradictions import misread_sexes
from scoring.visits.cooccurrence import Cooccurrence
from scoring.visits.gnn import Blend, GraphNetwork
from scoring.visits.graph import NOBODY
from scoring.visits.items import Charts
from scoring.visits.long_table import long_rows, mappings, with_one_label
from scoring.visits.losses import OBSTACLES, Losses, nothing_to_compare
from scoring.visits.mimic import mimic_name, mimic_rows, mimic_rows_left_out, mimic_tables
from scoring.visits.omop import OMOP_TABLES, omop_table
from scoring.visits.table import NOTHING_TO_SCORE, Visits, hashed
from scoring.visits.typed_files import with_types_of_files

ROWS, MAPPINGS = "rows", "mappings"
_NAMING_COLUMNS = ("patient", "visit", "type", "code")


class VisitDataset(ColumnsDataset[ColumnSettings]):
    name = "visits"
    label = translatable("Diagnoses and medications of visits")
    roles = ROLES
    detectors = with_plugins("scoring.visits.plugins", Cooccurrence, GraphNetwork, Blend)
    default_detector = Cooccurrence.name
    output = ("reason", "flagged", *_NAMING_COLUMNS, "label")
    limits = Limits(rows=40_000_000)
    """MIMIC-III has 28 million lab results."""
    omop_tables = OMOP_TABLES
    obstacles = (*OBSTACLES, *ColumnsDataset.obstacles)

    @classmethod
    def from_omop(cls, cdm: Cdm) -> dict[str, Table]:
        return {"OMOP": omop_table(cdm)}

    @classmethod
    def combine_files(cls, files: Tables) -> dict[str, Table]:
        return dict(files) if any(map(mimic_name, files, files.values())) else with_types_of_files(files)

    @classmethod
    def arrange(cls, files: Tables) -> dict[str, Table]:
        return mimic_tables(files) or super().arrange(files)

    @classmethod
    def propose_columns(cls, tables: Tables, chosen: Columns) -> Columns:
        """The tables of MIMIC need no columns."""
        if UPLOADED not in tables:
            return {role: name for role, name in chosen.items() if role == "id"}
        columns = super().propose_columns(tables, chosen)
        # The type is told by its values, so no column that an admin could choose would stand in for it.
        if "type" not in columns:
            ROLES.check(columns, tables[UPLOADED].frame.columns)
        return columns

    @classmethod
    def parse(cls, tables: Tables, columns: Columns) -> tuple[Frames, list[Message]]:
        is_long = UPLOADED in tables
        rows, notes = long_rows(tables[UPLOADED], columns) if is_long else mimic_rows(tables, columns.get("id", ""))
        visits = Visits.of(rows)
        if not len(visits) and notes:
            raise InputError(
                "%(text)s", text=[Message(NOTHING_TO_SCORE), *(note for note in notes if note.text not in OBSTACLES)]
            )
        visits.check()
        if misread := list(misread_sexes(visits)):
            rows, notes = rows.assign(sex=cells.blank(len(rows))), [*notes, *misread]
        return {ROWS: rows, MAPPINGS: notes_frame(mappings(tables[UPLOADED], columns) if is_long else [])}, notes

    @classmethod
    def rows_left_out(cls, file: str, table: Table, settings: ColumnSettings) -> int:
        if "type" in settings.columns:
            return int((~Losses(table, settings.columns).kept).sum())
        return mimic_rows_left_out(file, table)

    def describe_reading(self) -> Iterable[Message]:
        return [*super().describe_reading(), *notes_in(self.frames, MAPPINGS)]

    def obstacle(self) -> Message | None:
        return super().obstacle() or nothing_to_compare(self.frames[ROWS])

    @classmethod
    def naming(cls, settings: ColumnSettings) -> Naming:
        """A visit comes whole, since only its first day and its extreme lab results are kept."""
        ids = [[(ROWS, "patient")], [(ROWS, "visit")]]
        return Naming({ROWS: ["patient", "visit"]}, ids, ignored=["number", "label"], counts_rows=False)

    def respelled(self, additions: Frames) -> Frames:
        earlier, rows = self.frames[ROWS], additions[ROWS]
        codes = in_earlier_codes(earlier["code"], rows["code"]).array
        for name, key in KEYS.items():
            respelled = in_earlier_codes(earlier["code"][earlier["type"] == name], rows["code"], key)
            codes = cells.where((rows["type"] == name).to_numpy(), respelled.array, codes)
        return {**additions, ROWS: rows.assign(code=codes)}

    def with_additions(self, additions: Frames, settings: ColumnSettings, lacking: Collection[str] = ()) -> Merged:
        merged = super().with_additions(additions, settings)
        rows = with_one_label(merged.frames[ROWS])
        return merged._replace(frames={**merged.frames, ROWS: rows.assign(number=np.arange(1, len(rows) + 1))})

    @cached_property
    def visits(self) -> Visits:
        return Visits.of(self.frames[ROWS])

    @cached_property
    def charts(self) -> Charts:
        return Charts(self.visits)

    def list_items(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "source_id": self._source_ids(),
                "site": self.charts.sites(self.sites),
                "group": self.charts.patients[self.charts.visits],
                "fingerprint": self.charts.fingerprints(),
            }
        )

    @classmethod
    def has_ids(cls, settings: ColumnSettings) -> bool:
        return True

    def _source_ids(self) -> pd.Series:
        """The id column, or else what finds the entry in the hospital's own system."""
        if "id" in self.settings.columns:
            return self.visits.column("id").astype("str")
        return self.entry_names()

    def entry_names(self) -> pd.Series:
        """Each item's patient, visit and code."""
        patient, visit, code = (self.visits.column(name).astype("str") for name in ("patient", "visit", "code"))
        return patient + "/" + visit + "/" + code

    def tie_keys(self) -> np.ndarray:
        """Hash what names each entry, which spares building every chart for the items' fingerprints."""
        hashes = (hashed(self.visits.column(name)) for name in _NAMING_COLUMNS)
        return np.asarray(sum(keys * np.uint64(2 * place + 1) for place, keys in enumerate(hashes)))

    def variables(self) -> pd.DataFrame:
        variables = {name: self.visits.column(name).cat.remove_unused_categories() for name in ("type", "code")}
        is_later = (self.charts.earlier[self.charts.visits, 0] != NOBODY).astype(int)
        history = pd.Categorical.from_codes(is_later, ["first visit", "later visit"])
        return pd.DataFrame(variables).assign(history=history)

    def reporters(self) -> pd.Series:
        return self.visits.column("reporter")

    def detector_data(self, detector: Detector) -> Visits:
        return self.visits

    def take(self, detector_data: Visits, rows: np.ndarray) -> Visits:
        return detector_data.take(rows)

    def traits(self, pool: pd.DataFrame) -> Traits:
        """Whether a source's wrong codes tend to be rare or common ones is something that only verdicts can tell."""
        types, codes = self.visits.column("type"), joint(self.visits.column("type"), self.visits.column("code"))
        doublings = np.log2(np.bincount(codes)[codes]).astype(int)
        traits = {
            "type": types,
            "code": codes,
            "visit": self.charts.visits,
            **{f"frequency {width}": joint(types, doublings // width) for width in (1, 2, 4)},
        }
        return Traits(pd.DataFrame(traits).iloc[pool["row"]])

    def item_names(self, *, by_id: bool) -> pd.DataFrame:
        return pd.DataFrame({"id": self.visits.column("id" if by_id else "number")})

    def complete_output(self, results: pd.DataFrame, detector: Detector) -> pd.DataFrame:
        if isinstance(detector, VisitDetector):
            is_flagged = results["rank"] <= flagged_count(results["score"].to_numpy(), detector.contamination)
            results = results.assign(flagged=is_flagged.astype(np.int8))
        entry = {name: self.visits.column(name) for name in (*_NAMING_COLUMNS, "label")}
        return results.assign(id=self.visits.column("number"), source_id=self.visits.column("id"), **entry)

    def describe_results(self, output: pd.DataFrame, detector: Detector) -> Iterator[Message]:
        if "flagged" in output:
            flagged = int(output["flagged"].sum())
            yield Message(
                "Diagnoses and medications flagged: %(flagged)s of %(all)s.", flagged=flagged, all=len(output)
            )


DATASET = VisitDataset
