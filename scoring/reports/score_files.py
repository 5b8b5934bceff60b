"""From files of reports to a ranked table of statuses."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from scoring.hashing import hash_texts
from scoring.kinds import Request
from scoring.messages import InputError, Message
from scoring.progress import Progress, Tell, part_of
from scoring.ranked import made, ranked
from scoring.reading import ReadOptions
from scoring.reading.several import joined, read_tables
from scoring.reports.columns import ROLES, propose_columns
from scoring.reports.detector import ReportDetector
from scoring.reports.detectors import DEFAULT, DETECTORS
from scoring.reports.files import read_reports
from scoring.reports.table import detector_items, loaded, per_item
from scoring.reports.trained import NetworkDetector
from scoring.values.roles import Columns, described


def score_files(request: Request, progress: Progress, tell: Tell) -> pd.DataFrame:
    settled, parameters = ROLES.parted(request.parameters)
    detector = _detector(request.method or DEFAULT, parameters, request.seed)
    with_id = settled | {"id": request.id_column}
    reports = load_reports(request.files, request.options, with_id, part_of(progress, 0, 0.1), tell)
    items = detector_items(reports)
    if request.train:
        training = detector_items(
            load_reports(request.train, request.options, settled, part_of(progress, 0.1, 0.15), tell)
        )
        if (training["label"] == "").all():
            raise InputError("The training files hold no statuses. Give them columns called er, pr and her2.")
        detector.fit(training, training["label"], progress=part_of(progress, 0.15, 0.5))
    else:
        detector.fit(items, progress=part_of(progress, 0.1, 0.5))
    read = detector.extract(items, part_of(progress, 0.5, 0.95))
    scores, reasons = detector.anomaly_score(items), [reason for _, reason in detector.explain(items)]
    texts = {key: reason.render() for key, reason in {id(reason): reason for reason in reasons}.items()}
    result = pd.DataFrame(
        {"id": per_item(reports["id"]), "score": scores, "reason": [texts[id(reason)] for reason in reasons]}
    ).join([items["marker"], read[["status", "confidence"]], items["coded"]])
    tell(Message("Statuses that contradict the coded one: %(count)s.", count=int((scores > 1).sum())))
    return ranked(result, items["fingerprint"].to_numpy() ^ hash_texts(result["id"]), request.seed)


def load_reports(
    paths: Sequence[Path], options: ReadOptions, settled: Columns, progress: Progress, tell: Tell
) -> pd.DataFrame:
    table = joined(read_tables(paths, options, progress, tell, read=read_reports), paths)
    columns = propose_columns(table, settled)
    if table.known.id_column:
        columns.setdefault("id", table.known.id_column)
    reports, notes = loaded(table, columns)
    for sentence in (described(columns), *notes):
        tell(sentence)
    return reports


def _detector(method: str, parameters: dict[str, str], seed: int) -> ReportDetector:
    takes_embeddings = issubclass(DETECTORS.get(method, ReportDetector), NetworkDetector)
    local = {"embeddings": parameters.pop("embeddings", "")} if takes_embeddings else {}
    return made(DETECTORS, method, parameters, seed).set_params(**local)
