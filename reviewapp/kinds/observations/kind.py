import numpy as np
import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import PLAUSIBILITY, Demo, Kind, Preset, Shown, register
from reviewapp.extracts.models import SourceSettings
from reviewapp.kinds.observations.importer import ObservationsImporter
from reviewapp.kinds.observations.showing import show_observations
from reviewapp.kinds.observations.stored import NUMBERS, TEXTS, detector_frame, windows_of
from scoring.detector import Detector
from scoring.observations.detectors import DEFAULT, DETECTORS
from scoring.observations.items import SHOWN, observation_items
from scoring.simulate.observations import simulate_observations

_AGE_BANDS = {0: "0–17", 18: "18–39", 40: "40–59", 60: "60–79", 80: "80+"}


class ObservationsKind(Kind):
    def items(self, data: ExtractData) -> pd.DataFrame:
        return observation_items(data.tables[TEXTS], windows_of(data), data.settings.values["sites"])

    def has_ids(self, settings: SourceSettings) -> bool:
        return "id" in settings.values["columns"]

    def variables(self, data: ExtractData) -> pd.DataFrame:
        variables, numbers = data.tables[TEXTS].filter(["code", "unit", "sex", "race"]), data.tables[NUMBERS]
        if "age" not in numbers:
            return variables
        bands = pd.cut(numbers["age"], [*_AGE_BANDS, np.inf], right=False, labels=list(_AGE_BANDS.values()))
        return variables.assign(age=bands.cat.add_categories("").fillna(""))

    def attributes(self, data: ExtractData) -> pd.DataFrame:
        return data.tables[TEXTS].filter(SHOWN)

    def show(self, data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
        return show_observations(data, rows)

    def detector_data(self, detector: Detector, data: ExtractData) -> pd.DataFrame:
        return detector_frame(data)


def _demo() -> Demo:
    table, truth = simulate_observations()
    answers = np.where(truth["implausible"] == "1", "implausible", "plausible").tolist()
    return Demo({"lab-and-vital-values.csv": table}, dict(zip(truth["id"], answers, strict=True)))


OBSERVATIONS = ObservationsKind(
    name="observations",
    label=_("Lab and vital values"),
    question=_("Is this value plausible?"),
    answers=PLAUSIBILITY,
    detectors=DETECTORS,
    default_detector=DEFAULT,
    importer=ObservationsImporter(),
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
        )
    },
)
register(OBSERVATIONS)
