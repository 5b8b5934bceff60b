from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.kinds import Answer, Demo, Kind, Objection, Shown, register
from reviewapp.extracts.models import Extract
from reviewapp.kinds.care_events.details import DETAIL_FIELDS, FROM_CHART
from reviewapp.kinds.care_events.importer import CareEventsImporter
from reviewapp.kinds.care_events.templatetags.care_events import runs_of
from reviewapp.kinds.care_events.when import TIMELINE, checked_when
from reviewapp.rankings.computing import stored_form
from scoring.care_events.cart import Cart
from scoring.care_events.detector import CHART_REVIEW, NO_RECURRENCE, RECURRENCE, SIGNS, TreeDetector
from scoring.care_events.indicators import INDICATORS
from scoring.care_events.items import timelines
from scoring.care_events.kind import CareEventDataset
from scoring.care_events.published import PublishedTree
from scoring.detector import Detector
from scoring.simulate.care_events import simulate_care_events


class CareEventsKind(Kind):
    def show(self, data: ExtractData, rows: np.ndarray) -> list[list[Shown]]:
        patients = data.dataset.facts.iloc[rows].to_dict("records")
        return [
            [*(Shown(name=str(name), value=value) for name, value in facts.items()), Shown(name=TIMELINE, value=events)]
            for facts, events in zip(patients, timelines(data.dataset.cohort, rows), strict=True)
        ]

    def gist(self, values: Mapping[str, Any], reason: str) -> list[str]:
        return ["; ".join(map(str, runs_of(values[TIMELINE], "")))]

    def fitted_details(self, details: dict[str, str], answer: str, shown: Sequence[Shown]) -> dict[str, str]:
        others = {name: text for name, text in details.items() if name != "when"}
        if "when" not in details or answer == NO_RECURRENCE:
            return others
        patient = {entry["name"]: entry["value"] for entry in shown}
        return {
            "when": checked_when(details["when"], patient, from_chart=details.get("answered_from") == FROM_CHART),
            **others,
        }

    def conceal(self, data: ExtractData, rows: np.ndarray) -> list[Any]:
        """Whether a recurrence is already recorded."""
        return (data.dataset.cohort.known[rows] == 1).tolist()

    def outcome(self, answer: Answer, concealed: Any) -> str:
        return "clear" if concealed and answer.code == RECURRENCE else answer.outcome

    def recoded(self, concealed: Any, coded: str) -> bool:
        return coded == "1"

    def written(self, index: StoredIndex, rows: np.ndarray, fields: Collection[str] | None) -> pd.DataFrame:
        """An answer is about the patient, so no change of a value ends it."""
        return pd.DataFrame(index=rows)

    def keys_without_id(self, index: StoredIndex) -> np.ndarray:
        return ExtractData.of(index.extract, index.settings).dataset.fingerprints_without_id()

    def has_grown(self, answer: str, then: list[Shown], now: list[Shown], fields: Collection[str]) -> bool:
        """A cancer can recur after it was found not to have. Codes are counted, so a new mapping adds no event."""
        before, after = (next(each["value"] for each in shown if each["name"] == TIMELINE) for shown in (then, now))
        suspect = Counter(code for code, event in zip(after["codes"], after["events"], strict=True) if event in fields)
        return answer == NO_RECURRENCE and bool(suspect - Counter(before["codes"]))

    def correction(self, answer: str, concealed: Any) -> dict[str, str]:
        return {"recurrence": "yes"}

    def objection(self, answer: Answer, concealed: Any, details: Mapping[str, str]) -> Objection:
        when = details.get("when", "")
        proposed = {"recurrence": "yes"} | ({"day" if when.isdecimal() else "date": when} if when else {})
        return Objection(
            {"recurrence": ""}, gettext("An expert has found a recurrence that is not recorded."), proposed
        )

    def locators(self, index: StoredIndex, rows: np.ndarray) -> pd.DataFrame:
        return index.attribute_fields(rows, ["age", "stage", "surgery"])

    def best_detector(self, extract: Extract) -> str:
        return Cart.name if extract.profile and extract.profile["has_labels"] else PublishedTree.name

    def with_results(self, scores: pd.DataFrame, detector: Detector, data: ExtractData) -> pd.DataFrame:
        if not isinstance(detector, TreeDetector):
            return scores
        cohort = data.dataset.cohort
        rows = scores["row"].to_numpy()
        assessment = detector.assess(data.dataset.indicators.iloc[rows])
        results = scores.assign(
            **assessment.details,
            fingerprint=data.items["fingerprint"].to_numpy()[rows],
            anchor=cohort.anchor[rows] if cohort.dated else np.nan,
        )
        # A worklist asks only for items with a reason, and must have each disputed patient, however low their rank.
        unexplained = np.flatnonzero((results["combined"] == CHART_REVIEW) & results["reason"].isna())
        explanations = [assessment.explanations[position] for position in assessment.explanation_of[unexplained]]
        for name, column in stored_form(explanations).set_axis(unexplained).items():
            results[name] = results[name].fillna(column.astype(results[name].dtype))
        results.attrs["account"] = msgspec.json.encode(detector.account_).decode()
        return results


def _demo() -> Demo:
    patients, events, truth = simulate_care_events()
    answers = np.where(truth["recurrence"] == 1, RECURRENCE, NO_RECURRENCE).tolist()
    return Demo(
        {"patients.csv": patients, "events.csv": events},
        dict(zip(truth["id"], answers, strict=True)),
        {
            name: {"when": when, "answered_from": FROM_CHART}
            for name, when in zip(truth["id"], truth["date"], strict=True)
        },
    )


CARE_EVENTS = CareEventsKind(
    dataset_type=CareEventDataset,
    question=_("Did the cancer recur, and when?"),
    answers=[
        Answer(NO_RECURRENCE, _("No recurrence"), "1", "clear"),
        Answer(RECURRENCE, _("Recurrence"), "2", "finding"),
        Answer("unsure", _("Unsure"), "3", "unsure"),
    ],
    coded_field="known_recurrence",
    growing_fields={INDICATORS[name].event for name in SIGNS},
    importer_type=CareEventsImporter,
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
    is_known_by_values=False,
    demo=_demo,
)
register(CARE_EVENTS)
