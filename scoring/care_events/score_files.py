"""From a table of patients and one of events to a ranked table."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scoring.care_events.cart import Cart, can_learn, known_outcomes
from scoring.care_events.cells import iso_dates
from scoring.care_events.cohort import Cohort
from scoring.care_events.detector import CHART_REVIEW, RECURRENCE, TreeDetector
from scoring.care_events.detectors import DETECTORS, METHODS, NOT_RANDOM, best_detector
from scoring.care_events.indicators import indicator_table
from scoring.care_events.notes import notes
from scoring.care_events.proposal import LIMITS, arranged, frames_of, propose_columns, propose_counting, propose_reading
from scoring.care_events.settings import ROLES, CareSettings
from scoring.care_events.validity import MEASURES
from scoring.detector import detector_named
from scoring.evaluation.intervals import Share
from scoring.kinds import Request
from scoring.messages import Message
from scoring.progress import Progress, Tell, part_of
from scoring.ranked import made, ranked
from scoring.reading.several import read_tables
from scoring.values.roles import described, only_from, with_chosen

_SETTINGS = ("anchor", "rows", "exclusions")
"""`--set` takes these too, and `code.<local code>` and `<table>.<role>`."""


def score_files(request: Request, progress: Progress, tell: Tell) -> pd.DataFrame:
    given = {name: value for name, value in request.parameters.items() if name in _SETTINGS or "." in name}
    parameters = {name: value for name, value in request.parameters.items() if name not in given}
    if request.method:
        detector_named(DETECTORS, request.method).checked_parameters(parameters)
    training = None
    if request.train:
        cohort = load_cohort(request.train, request, given, part_of(progress, 0, 0.2), tell)
        training, given = indicator_table(cohort), {"rows": cohort.settings.rows} | given
    cohort = load_cohort(request.files, request, given, part_of(progress, 0.2, 0.6), tell)
    data = indicator_table(cohort)
    training = data if training is None else training
    method = request.method or best_detector(has_labels=can_learn(known_outcomes(training)))
    detector = made(DETECTORS, method, parameters, request.seed)
    result = _result(cohort, data, detector.fit(training, progress=part_of(progress, 0.6, 0.9)))
    for sentence in _account(detector, result):
        tell(sentence)
    return ranked(result, data["key"].to_numpy(), request.seed)


def load_cohort(
    paths: Sequence[Path], request: Request, given: Mapping[str, Any], progress: Progress, tell: Tell
) -> Cohort:
    tables = read_tables(paths, request.options, progress, tell, LIMITS)
    frames = frames_of(arranged(dict(zip(map(str, paths), tables, strict=True))))
    only_from([name.partition(".")[0] for name in given if "." in name], ["code", *ROLES])
    columns = {
        table: with_chosen(found, _below(table, given))
        for table, found in propose_columns(frames, request.id_column).items()
    }
    values = propose_reading(frames, columns, request.options.day_order).to_json()
    settings = CareSettings.from_json(values | {"codes": values["codes"] | _below("code", given)})
    settings.check({name: list(frame) for name, frame in frames.items()})
    cohort = Cohort(frames, settings)
    chosen = {name: given[name] for name in _SETTINGS if name in given}
    cohort.settings = CareSettings.from_json(propose_counting(cohort).to_json() | chosen)
    for sentence in (described(*columns.values()), *notes(cohort)):
        tell(sentence)
    return cohort


def _below(prefix: str, given: Mapping[str, Any]) -> dict[str, str]:
    return {name.partition(".")[2]: value for name, value in given.items() if name.startswith(f"{prefix}.")}


def _result(cohort: Cohort, data: pd.DataFrame, detector: TreeDetector) -> pd.DataFrame:
    assessment = detector.assess(data)
    judged = pd.DataFrame({"score": assessment.scores, "explanation": assessment.explanation_of, **assessment.details})
    explanations = assessment.explanations
    flagged = judged["status"] == RECURRENCE
    day = judged["day"].where(flagged | (judged["combined"] == RECURRENCE))
    return pd.DataFrame(
        {
            "id": cohort.written("id").array,
            "score": judged["score"],
            "reason": pd.Categorical([reason.render() for _, reason in explanations]).take(judged["explanation"]),
            "flagged": flagged.astype(np.int8),
            "status": judged["status"],
            **({"combined": judged["combined"]} if isinstance(detector, Cart) else {}),
            "estimated_day": day.astype("Int32"),
            **({"estimated_date": iso_dates(day.to_numpy() + cohort.anchor)} if cohort.dated else {}),
            "anchor": cohort.anchors[1],
        }
    )


def _account(detector: TreeDetector, result: pd.DataFrame) -> Iterator[Message]:
    account = detector.account_
    yield Message("Scored by: %(detector)s.", detector=detector.name)
    if isinstance(detector, Cart):
        for leaf, path in account.trees[detector.aim].tree.leaves():
            if leaf.flags:
                yield Message("A rule that flags: %(steps)s", steps=[step.said for step in path])
        yield Message("Patients for chart review: %(count)s.", count=int((result["combined"] == CHART_REVIEW).sum()))
    for name, counts in account.validity.items():
        shares = [_measured(measure, share) for measure, share in counts.shares().items() if share.total]
        yield Message(
            "%(method)s, on labels that it has not seen: %(shares)s", method=Message(METHODS[name]), shares=shares
        )
    if account.unlike_the_rest:
        yield Message(NOT_RANDOM)
    yield Message("Patients flagged: %(count)s.", count=int(result["flagged"].sum()))


def _measured(measure: str, share: Share) -> Message:
    return Message(
        "%(measure)s %(count)s/%(total)s (%(low)s to %(high)s).",
        measure=Message(MEASURES[measure]),
        count=share.count,
        total=share.total,
        low=f"{share.low:.1%}",
        high=f"{share.high:.1%}",
    )
