from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex, read_fields
from reviewapp.extracts.kinds import Demo, Kind, Prepared, Preset, Shown, register
from reviewapp.extracts.models import SourceSettings
from reviewapp.kinds.observations.importer import ObservationsImporter
from reviewapp.kinds.observations.models import AcceptedRange
from reviewapp.kinds.observations.showing import SERIES, show_observations
from reviewapp.review.models import Item
from scoring.observations.items import SHOWN
from scoring.observations.kind import TEXTS, ObservationDataset
from scoring.observations.robust import RobustDetector
from scoring.simulate.observations import simulate_observations


class ObservationsKind(Kind):
    def show(self, data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
        return show_observations(data, rows)

    def gist(self, values: Mapping[str, Any], reason: str) -> list[str]:
        """The patient's values of the code, with this one in brackets."""
        series = values[SERIES]
        return [" · ".join(f"[{value}]" if at == series["own"] else value for at, value in enumerate(series["values"]))]

    def prepare(self, name: str, parameters: Mapping[str, Any], settings: SourceSettings, seed: int) -> Prepared:
        rows = list(AcceptedRange.objects.filter(source=settings.source_id)) if name == RobustDetector.name else []
        ranges = tuple(row.range for row in rows)
        detector = ObservationDataset.build_detector(
            name, parameters, self.importer.parse(settings.values), seed, ranges=ranges
        )
        judged = Item.objects.only("fingerprint").in_bulk({pk for row in rows for pk in row.shaped_by})
        worded = [{"message": one.code, "severity": "error", "conditions": [one.worded().to_json()]} for one in ranges]
        return Prepared(detector, sorted({item.fingerprint for item in judged.values()}), worded)

    def concerned_fields(self, named: Sequence[str]) -> list[str]:
        return [name for name in named if name in SHOWN] or ["value", "unit"]

    def naming_fields(self, settings: SourceSettings) -> set[str]:
        naming = None if self.has_ids(settings) else ObservationDataset.naming(self.importer.parse(settings.values))
        return set(naming.columns[TEXTS]) if naming else set()

    def locators(self, index: StoredIndex, rows: np.ndarray) -> pd.DataFrame:
        return read_fields(index.extract.tables[TEXTS], rows, ("patient", "code", "name", "time"))

    def patient_ids(self, index: StoredIndex) -> pd.Series | None:
        return self.written(index, np.arange(index.extract.item_count), ["patient"]).get("patient")

    def written(self, index: StoredIndex, rows: np.ndarray, fields: Collection[str] | None) -> pd.DataFrame:
        """The patient tells equal values apart where they have no id."""
        return read_fields(index.extract.tables[TEXTS], rows, (*SHOWN, "patient") if fields is None else fields)


def _demo() -> Demo:
    table, truth = simulate_observations()
    answers = np.where(truth["implausible"] == "1", "implausible", "plausible").tolist()
    return Demo({"lab-and-vital-values.csv": table}, dict(zip(truth["id"], answers, strict=True)))


OBSERVATIONS = ObservationsKind(
    dataset_type=ObservationDataset,
    question=_("Is this value plausible?"),
    importer_type=ObservationsImporter,
    item_template="observations/_item.html",
    stylesheet="observations.css",
    tabs=[(_("Ranges"), "observations:ranges"), (_("Experiment"), "observations:experiment")],
    demo=_demo,
    presets={
        "paper": Preset(
            _("Estiri’s best encoder beside robust limits"),
            _("Ranks with both detectors at their defaults, and draws the top 100 of each and 100 at random."),
            {"super-encoder": {}, "robust": {}},
            size=100,
            distinct=False,
        )
    },
)
register(OBSERVATIONS)
