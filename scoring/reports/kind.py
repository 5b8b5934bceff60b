"""Breast pathology reports: an item is one marker of one report."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from scoring.dataset import UPLOADED, Choices, ColumnsDataset, ColumnSettings, Tables
from scoring.delivery import Frames, Naming
from scoring.detector import Detector, with_plugins
from scoring.hashing import hash_texts
from scoring.learning.traits import Traits, joint
from scoring.messages import InputError, Message, translatable
from scoring.oncology.sites import breast_site
from scoring.progress import Progress
from scoring.reading import ReadOptions, Table
from scoring.reports.columns import ROLES
from scoring.reports.detector import ReportDetector
from scoring.reports.evidence import Evidence
from scoring.reports.files import read_reports
from scoring.reports.mentions import scanned
from scoring.reports.rule_reader import RuleReader
from scoring.reports.statuses import MARKERS
from scoring.reports.table import detector_items, item_table, parse_reports, per_item
from scoring.reports.trained import BiGru, Cnn, Svm
from scoring.values.roles import Columns

REPORTS_TABLE = "reports"
_FEWEST_SILENT = 20
"""Fewer reports may all lack a marker by chance, as those of benign biopsies do."""
_TEMPLATE_LENGTH = 40
_SHORTEST_OF_LENGTH = {"under 1,000": 0, "1,000 to 4,999": 1_000, "5,000 or more": 5_000}


class ReportDataset(ColumnsDataset[ColumnSettings]):
    name = "reports"
    label = translatable("Breast pathology reports")
    roles = ROLES
    detectors = with_plugins("scoring.reports.plugins", RuleReader, Cnn, BiGru, Svm)
    default_detector = RuleReader.name
    output = ("reason", "marker", "status", "confidence", "coded", *Evidence._fields)
    assessed_at_once = 30_000
    """Reading takes most of the time, so the batches are small enough to show its progress."""

    named_by_id = False
    """Whether reports came as text files or over several rows. The output then has their ids, and not their numbers."""

    @classmethod
    def read_file(cls, name: str, path: Path, options: ReadOptions, progress: Progress) -> Table:
        return read_reports(path, options, progress=progress, name=name)

    @classmethod
    def parse(cls, tables: Tables, columns: Columns) -> tuple[Frames, list[Message]]:
        reports, notes = parse_reports(tables[UPLOADED], columns)
        return {REPORTS_TABLE: reports}, notes

    @classmethod
    def load(cls, files: Tables, choices: Choices, given: ColumnSettings | None = None) -> Self:
        dataset = super().load(files, choices, given)
        were_joined = len(dataset.frames[REPORTS_TABLE]) < sum(len(table.frame) for table in files.values())
        dataset.named_by_id = were_joined or all(table.known.id_column for table in files.values())
        return dataset

    def obstacle(self) -> Message | None:
        texts = self.frames[REPORTS_TABLE]["text"]
        if len(texts) < _FEWEST_SILENT or any(scanned(text).mentions for text in texts):
            return None
        return Message(
            "None of the %(count)s reports names ER, PR or HER2. "
            "Check which column holds the text, and that these are reports of breast pathology.",
            count=len(texts),
        )

    @classmethod
    def naming(cls, settings: ColumnSettings) -> Naming | None:
        ids = [[(REPORTS_TABLE, "id")], [(REPORTS_TABLE, "patient")]]
        return Naming({REPORTS_TABLE: ["id"]}, ids, patient="patient") if cls.has_ids(settings) else None

    @cached_property
    def markers(self) -> pd.DataFrame:
        """The `item_table`: each item's marker, coded status and fingerprint."""
        return item_table(self.frames[REPORTS_TABLE])

    def list_items(self) -> pd.DataFrame:
        reports = self.frames[REPORTS_TABLE]
        return pd.DataFrame(
            {
                "source_id": self._report_ids() + "/" + self.markers["marker"].astype("str"),
                "site": breast_site(len(self.markers), self.sites),
                "group": per_item(reports["key"].mask(reports["patient"] != "", hash_texts(reports["patient"]))),
                "fingerprint": self.markers["fingerprint"],
            }
        )

    def _report_ids(self) -> pd.Series:
        return pd.Series(per_item(self.frames[REPORTS_TABLE]["id"]), dtype="str")

    def tie_keys(self) -> np.ndarray:
        return self.markers["fingerprint"].to_numpy() ^ hash_texts(self._report_ids())

    def variables(self) -> pd.DataFrame:
        lengths = per_item(self.frames[REPORTS_TABLE]["text"].str.len())
        bins = np.digitize(lengths, list(_SHORTEST_OF_LENGTH.values())) - 1
        variables = self.markers[["marker", "coded"]].astype("category")
        return variables.assign(characters=pd.Categorical.from_codes(bins, list(_SHORTEST_OF_LENGTH)))

    def reporters(self) -> pd.Series:
        return pd.Series(per_item(self.frames[REPORTS_TABLE]["reporter"]), dtype="str")

    def detector_data(self, detector: Detector) -> pd.DataFrame:
        return detector_items(self.frames[REPORTS_TABLE])

    def training_labels(self) -> pd.Series:
        if (self.markers["label"] == "").all():
            raise InputError("The training files hold no statuses. Give them columns called er, pr and her2.")
        return self.markers["label"]

    def traits(self, pool: pd.DataFrame) -> Traits:
        """Reports that begin with the same letters are taken to come from one template."""
        texts, marker, coded = self.frames[REPORTS_TABLE]["text"], self.markers["marker"], self.markers["coded"]
        template = per_item(
            texts.str[:_TEMPLATE_LENGTH].str.replace(r"\d", "", regex=True).str[: _TEMPLATE_LENGTH // 2]
        )
        traits = {
            "report": per_item(self.frames[REPORTS_TABLE]["key"]),
            "coded": coded,
            "marker as coded": joint(marker, coded),
            "marker in template": joint(marker, template),
        }
        return Traits(pd.DataFrame(traits).iloc[pool["row"]])

    def item_names(self, *, by_id: bool) -> pd.DataFrame:
        ids = self._report_ids() if by_id or self.named_by_id else self.markers.index // len(MARKERS) + 1
        return pd.DataFrame({"id": ids, "marker": self.markers["marker"]})

    def complete_output(self, results: pd.DataFrame, detector: Detector) -> pd.DataFrame:
        return results.assign(**self.item_names(by_id=False), source_id=self._report_ids(), coded=self.markers["coded"])

    def describe_results(self, output: pd.DataFrame, detector: Detector) -> Iterator[Message]:
        if isinstance(detector, ReportDetector):
            yield Message("Statuses that contradict the coded one: %(count)s.", count=int((output["score"] > 1).sum()))


DATASET = ReportDataset
