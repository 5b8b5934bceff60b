"""From files of records to a ranked table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from scoring.detector import Detector, Explanation, detector_named
from scoring.kinds import Request
from scoring.messages import Message
from scoring.order import item_keys
from scoring.progress import Progress, Tell, part_of
from scoring.ranked import ranked
from scoring.reading.several import check_same_columns, joined, read_tables
from scoring.records import prepare
from scoring.records.detectors import DEFAULT, DETECTORS, detector_data, make_detector
from scoring.records.items import record_items
from scoring.records.loading import load_records
from scoring.records.new_records import like_training
from scoring.records.rules import RuleBook
from scoring.records.settings import RecordSettings

RECORDS_AT_ONCE = 200_000


def score_files(request: Request, progress: Progress, tell: Tell) -> pd.DataFrame:
    method = request.method or DEFAULT
    parameters = detector_named(DETECTORS, method).checked_parameters(request.parameters)
    fitted_on = request.train or request.files
    frame, settings = load_records(fitted_on, request.options, request.id_column, part_of(progress, 0, 0.15), tell)
    detector: Any = make_detector(method, parameters, settings, seed=request.seed)
    data = detector_data(detector, frame, settings)
    if request.train:
        training_frame, frame = frame, _new_records(request, settings, part_of(progress, 0.15, 0.2), tell)
    detector.fit(data, progress=part_of(progress, 0.2, 0.6))
    if detector.takes == "record":
        tell(_rules_run(settings))
    if request.train:
        data = like_training(frame, training_frame, data, settings, binned=detector.takes == "bins")
    items = record_items(frame, settings, {})
    result = _scored(detector, data, part_of(progress, 0.6, 1))
    result.insert(0, "id", items["source_id"] if request.id_column else np.arange(1, len(frame) + 1))
    if settings.id_column and not request.id_column:
        result["source_id"] = items["source_id"]
    return ranked(result, item_keys(items), request.seed)


def _new_records(request: Request, settings: RecordSettings, progress: Progress, tell: Tell) -> pd.DataFrame:
    table = joined(read_tables(request.files, request.options, progress, tell), request.files)
    if not table.known.coding:
        check_same_columns(settings.in_file, list(table.frame), request.files[0])
    return prepare.stored(table.frame.reindex(columns=settings.in_file, fill_value=""), settings)


def _rules_run(settings: RecordSettings) -> Message:
    book = RuleBook(settings)
    return Message(
        "Built-in rules run: %(run)s of %(all)s. Columns read as: %(meanings)s. Coding system: %(coding)s.",
        run=len(book.built_in),
        all=len(book.built_in) + len(book.blocked),
        meanings=[name if name == meaning else f"{name} ({meaning})" for meaning, name in settings.meanings.items()]
        or "–",
        coding=settings.coding or "–",
    )


def _scored(detector: Detector, data: pd.DataFrame, progress: Progress) -> pd.DataFrame:
    scores, fields, reasons = [], [], []
    for start in range(0, len(data), RECORDS_AT_ONCE):
        part = data.iloc[start : start + RECORDS_AT_ONCE].reset_index(drop=True)
        scored, explanations = detector.scored_and_explained(part)
        scores.append(scored)
        texts = list(_as_text(explanations))
        fields.append(pd.Categorical([named for named, _ in texts]))
        reasons.append(pd.Categorical([reason for _, reason in texts]))
        progress((start + len(part)) / len(data))
    return pd.DataFrame(
        {"score": np.concatenate(scores), "fields": union_categoricals(fields), "reason": union_categoricals(reasons)}
    )


def _as_text(explanations: list[Explanation]) -> Iterator[tuple[str, str]]:
    """Detectors give many records the same message object, which is worded once."""
    worded: dict[int, str] = {}
    for fields, reason in explanations:
        if id(reason) not in worded:
            worded[id(reason)] = reason.render()
        yield "|".join(fields), worded[id(reason)]
