from typing import Any

import msgspec
import numpy as np
import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import Answer, Demo, Kind, Shown, register
from reviewapp.extracts.models import Extract
from reviewapp.kinds.care_events.forms import CHART, DETAIL_FIELDS
from reviewapp.kinds.care_events.importer import CareEventsImporter
from reviewapp.kinds.care_events.stored import cohort_of, facts_of, indicators_of
from reviewapp.kinds.common.sites import breast_site
from reviewapp.rankings.computing import stored_form
from scoring.care_events.detector import CHART_REVIEW, NO_RECURRENCE, RECURRENCE, TreeDetector
from scoring.care_events.detectors import DETECTORS, best_detector
from scoring.care_events.items import patient_fingerprints, timelines
from scoring.detector import Detector
from scoring.order import FixedOrder
from scoring.simulate.care_events import simulate_care_events
from scoring.values.cells import as_text

TIMELINE = "timeline"


class CareEventsKind(Kind):
    def items(self, data: ExtractData) -> pd.DataFrame:
        cohort = cohort_of(data)
        return pd.DataFrame(
            {
                "source_id": facts_of(data)["id"].astype(str),
                "site": breast_site(len(cohort), data.settings),
                "group": np.arange(len(cohort), dtype=np.uint64),
                "fingerprint": patient_fingerprints(cohort, facts_of(data)),
            }
        )

    def variables(self, data: ExtractData) -> pd.DataFrame:
        cohort = cohort_of(data)
        return pd.DataFrame(
            {
                "age": as_text(cohort.age // 10 * 10, lambda decade: f"{decade:.0f}–{decade + 9:.0f}"),
                "stage": as_text(cohort.stage, "{:.0f}".format),
                "anchor": cohort.anchors[1],
            }
        )

    def attributes(self, data: ExtractData) -> pd.DataFrame:
        cohort = cohort_of(data)
        recorded = as_text(np.where(cohort.known < 0, np.nan, cohort.known), "{:.0f}".format)
        shown = facts_of(data).filter(["age", "stage", "surgery", "anchor"])
        return shown.assign(exclusion=cohort.exclusion, known_recurrence=recorded)

    def show(self, data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
        cohort = cohort_of(data)
        return [
            [*(Shown(name=str(name), value=value) for name, value in facts.items()), Shown(name=TIMELINE, value=events)]
            for facts, events in zip(facts_of(data).iloc[rows].to_dict("records"), timelines(cohort, rows), strict=True)
        ]

    def conceal(self, data: ExtractData, rows: np.ndarray) -> list[Any]:
        """Whether a recurrence is already recorded."""
        return (cohort_of(data).known[rows] == 1).tolist()

    def outcome(self, answer: Answer, concealed: Any) -> str:
        return "clear" if concealed and answer.code == RECURRENCE else answer.outcome

    def correction(self, answer: str, concealed: Any) -> dict[str, str]:
        return {"recurrence": "yes"}

    def best_detector(self, extract: Extract) -> str:
        return best_detector(has_labels=bool(extract.profile and extract.profile["has_labels"]))

    def detector_data(self, detector: Detector, data: ExtractData) -> pd.DataFrame:
        return indicators_of(data)

    def with_results(self, scores: pd.DataFrame, detector: Detector, data: ExtractData) -> pd.DataFrame:
        assert isinstance(detector, TreeDetector)
        cohort, rows = cohort_of(data), scores["row"].to_numpy()
        assessment = detector.assess(indicators_of(data).iloc[rows])
        judged = pd.DataFrame({"explanation": assessment.explanation_of, **assessment.details})
        explanations = assessment.explanations
        # A worklist asks only for items with a reason, and must have each disputed patient, however low their rank.
        unexplained = judged["explanation"][(judged["combined"] == CHART_REVIEW) & scores["reason"].isna()]
        late = stored_form([explanations[place] for place in unexplained]).set_axis(unexplained.index)
        results = scores.join(judged[["status", "combined", "day"]]).assign(
            **{str(name): scores[name].fillna(column.astype(scores[name].dtype)) for name, column in late.items()},
            fingerprint=data.items["fingerprint"].to_numpy()[rows],
            anchor=cohort.anchor[rows] if cohort.dated else np.nan,
        )
        results.attrs["account"] = msgspec.json.encode(detector.account_).decode()
        return results

    def learner(self, data: ExtractData, pool: pd.DataFrame, seed: int) -> FixedOrder:
        """First the charts that the combined method needs."""
        return FixedOrder((pool["score"] + (pool["combined"] == CHART_REVIEW)).to_numpy())


def _demo() -> Demo:
    patients, events, truth = simulate_care_events()
    answers = np.where(truth["recurrence"] == 1, RECURRENCE, NO_RECURRENCE).tolist()
    return Demo(
        {"patients.csv": patients, "events.csv": events},
        dict(zip(truth["id"], answers, strict=True)),
        {name: {"when": when, "answered_from": CHART} for name, when in zip(truth["id"], truth["date"], strict=True)},
    )


CARE_EVENTS = CareEventsKind(
    name="care-events",
    label=_("Care events"),
    question=_("Did the cancer recur, and when?"),
    answers=[
        Answer(NO_RECURRENCE, _("No recurrence"), "1", "clear"),
        Answer(RECURRENCE, _("Recurrence"), "2", "finding"),
        Answer("unsure", _("Unsure"), "3", "unsure"),
    ],
    detectors=DETECTORS,
    default_detector=best_detector(has_labels=False),
    importer=CareEventsImporter(),
    detail_fields=DETAIL_FIELDS,
    finding_is=_(
        "A finding is a recurrence that the table of patients does not record. Verdicts from the timeline alone "
        "measure agreement, not validity; the extract’s Validity tab keeps the two apart."
    ),
    item_template="care_events/_item.html",
    stylesheet="care-events.css",
    tabs=[
        (_("Trees"), "care_events:trees"),
        (_("Validity"), "care_events:validity"),
        (_("Recurrences"), "care_events:recurrences"),
    ],
    demo=_demo,
)
register(CARE_EVENTS)
