import numpy as np
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import Demo, Kind, Preset, Shown, register
from reviewapp.kinds.observations.importer import ObservationsImporter
from reviewapp.kinds.observations.showing import show_observations
from scoring.observations.kind import ObservationDataset
from scoring.simulate.observations import simulate_observations


class ObservationsKind(Kind):
    def show(self, data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
        return show_observations(data, rows)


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
        )
    },
)
register(OBSERVATIONS)
