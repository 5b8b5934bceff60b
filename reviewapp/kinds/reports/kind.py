from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from django.conf import settings as configuration
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex, read_fields
from reviewapp.extracts.kinds import Answer, Demo, Kind, Objection, Prepared, Shown, register
from reviewapp.extracts.models import SourceSettings
from reviewapp.kinds.common.importer import ColumnsImporter
from reviewapp.kinds.reports.templatetags.reports import marked_mentions
from scoring.detector import Detector
from scoring.reports.detector import ReportDetector
from scoring.reports.kind import REPORTS_TABLE, ReportDataset
from scoring.reports.rule_reader import RuleReader
from scoring.reports.statuses import EQUIVOCAL, MARKERS, NEGATIVE, NOT_STATED, POSITIVE, contradicts
from scoring.reports.trained import NetworkDetector
from scoring.simulate.reports import simulate_reports


class ReportsImporter(ColumnsImporter):
    advice = _(
        "Each report gives three items: ER, PR and HER2. They go to the site that has the code C50. "
        "The text is stored, and shown to experts, with any names that it holds."
    )
    overview_template = "reports/_overview.html"

    def profile(self, data: ExtractData) -> dict[str, Any]:
        reports = data.tables[REPORTS_TABLE]
        return {"reports": len(reports), "coded": {marker: int((reports[marker] != "").sum()) for marker in MARKERS}}


class ReportsKind(Kind):
    def show(self, data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
        """The text is wrapped, which keeps it out of lists and tables."""
        reports, markers = np.divmod(rows, len(MARKERS))
        texts = data.rows_of(REPORTS_TABLE, reports, ["text"])["text"]
        return [
            [Shown(name="marker", value=MARKERS[marker].upper()), Shown(name="report", value={"text": text})]
            for marker, text in zip(markers, texts, strict=True)
        ]

    def gist(self, values: Mapping[str, Any], reason: str) -> list[str]:
        """The words around every mention of the marker."""
        excerpts = marked_mentions(values["report"]["text"], values["marker"])["excerpts"]
        return [format_html("…{}<mark>{}</mark>{}…", *excerpt) for excerpt in excerpts]

    def conceal(self, data: ExtractData, rows: np.ndarray) -> list[Any]:
        """What a verdict is compared with: the `coded` status or, if the extract has none, the one that is `read`."""
        if (data.variables["coded"] != "").any():
            return [{"coded": status} for status in data.variables["coded"].iloc[rows]]
        reports, markers = np.divmod(rows, len(MARKERS))
        distinct, places = np.unique(reports, return_inverse=True)
        read = RuleReader().statuses(data.tables[REPORTS_TABLE]["text"].iloc[distinct].tolist())
        return [{"read": read[place][MARKERS[marker]]} for place, marker in zip(places, markers, strict=True)]

    def outcome(self, answer: Answer, concealed: Any) -> str:
        differs = (
            answer.code != concealed["read"] if "read" in concealed else contradicts(answer.code, concealed["coded"])
        )
        return "finding" if differs else "clear"

    def recoded(self, concealed: Any, coded: str) -> Any:
        return {"coded": coded} if coded or "coded" in concealed else concealed

    def concerned_fields(self, named: Sequence[str]) -> list[str]:
        return ["report"]

    def written(self, index: StoredIndex, rows: np.ndarray, fields: Collection[str] | None) -> pd.DataFrame:
        """The text's hash stands for it."""
        reports, markers = np.divmod(rows, len(MARKERS))
        keys = read_fields(index.extract.tables[REPORTS_TABLE], reports, ["key"])["key"]
        table = pd.DataFrame({"marker": np.array(MARKERS)[markers], "report": [f"#{key:x}" for key in keys.tolist()]})
        return table if fields is None else table.filter(fields)

    def correction(self, answer: str, concealed: Any) -> dict[str, str]:
        return concealed | {"report": answer}

    def objection(self, answer: Answer, concealed: Any, details: Mapping[str, str]) -> Objection:
        why = gettext("An expert has read the report. Its status for this marker: %(status)s.")
        return Objection({"coded": concealed.get("coded", "")}, why % {"status": answer.label}, {"coded": answer.code})

    def locators(self, index: StoredIndex, rows: np.ndarray) -> pd.DataFrame:
        reports, markers = np.divmod(rows, len(MARKERS))
        named = read_fields(index.extract.tables[REPORTS_TABLE], reports, ["id", "patient"])
        return named.rename(columns={"id": "report"}).assign(marker=[MARKERS[marker].upper() for marker in markers])

    def patient_ids(self, index: StoredIndex) -> pd.Series | None:
        reports = np.arange(index.extract.item_count) // len(MARKERS)
        return read_fields(index.extract.tables[REPORTS_TABLE], reports, ["patient"]).get("patient")

    def prepare(self, name: str, parameters: Mapping[str, Any], settings: SourceSettings, seed: int) -> Prepared:
        prepared = super().prepare(name, parameters, settings, seed)
        if not (isinstance(prepared.detector, NetworkDetector) and configuration.REPORT_EMBEDDINGS):
            return prepared
        prepared.detector.embeddings = configuration.REPORT_EMBEDDINGS
        return prepared._replace(recorded={"embeddings": configuration.REPORT_EMBEDDINGS})

    def with_results(self, scores: pd.DataFrame, detector: Detector, data: ExtractData) -> pd.DataFrame:
        if not isinstance(detector, ReportDetector):
            return scores
        items = data.dataset.take(data.dataset.detector_data(detector), scores["row"].to_numpy())
        return scores.join(items[["marker", "coded", "fingerprint"]]).assign(**detector.assess(items).details)


def _demo() -> Demo:
    table, truth = simulate_reports()
    answers = {f"{row['report_id']}/{marker}": row[marker] for row in truth.to_dict("records") for marker in MARKERS}
    return Demo({"reports.csv": table}, answers)


REPORTS = ReportsKind(
    dataset_type=ReportDataset,
    question=_("What does the report say of this marker?"),
    answers=[
        Answer(POSITIVE, _("Positive"), "1", "clear"),
        Answer(NEGATIVE, _("Negative"), "2", "clear"),
        Answer(EQUIVOCAL, _("Equivocal"), "3", "clear"),
        Answer(NOT_STATED, _("Not stated"), "4", "clear"),
    ],
    finding_is=_(
        "A finding is a status that the report states and that differs from the coded one. "
        "In an extract without coded statuses, it is one that the patterns misread."
    ),
    coded_field="coded",
    importer_type=ReportsImporter,
    item_template="reports/_item.html",
    stylesheet="reports.css",
    tabs=[(_("Statuses"), "reports:statuses")],
    demo=_demo,
)
register(REPORTS)
