"""From files of observations to a ranked table."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from scoring.kinds import Request
from scoring.messages import Message
from scoring.observations.columns import ROLES, propose_columns
from scoring.observations.detectors import DEFAULT, DETECTORS
from scoring.observations.items import own_fingerprints, source_ids
from scoring.observations.table import Observations, loaded
from scoring.progress import Progress, Tell, part_of
from scoring.ranked import made, ranked
from scoring.reading import ReadOptions
from scoring.reading.several import joined, read_tables
from scoring.values import cells
from scoring.values.roles import Columns, described, with_chosen


def score_files(request: Request, progress: Progress, tell: Tell) -> pd.DataFrame:
    chosen, parameters = ROLES.parted(request.parameters)
    detector = made(DETECTORS, request.method or DEFAULT, parameters, request.seed)
    read = training = _load(request.files, request.options, chosen, request.id_column, part_of(progress, 0, 0.3), tell)
    if request.train:
        training = _load(request.train, request.options, chosen, "", part_of(progress, 0.3, 0.4), tell)
    texts = read.texts
    assessment = detector.fit(training.data, progress=part_of(progress, 0.4, 0.7)).assess(read.data)
    flagged = assessment.details["flagged"]
    tell(Message("Values flagged: %(count)s.", count=int(flagged.sum())))
    result = pd.DataFrame(
        {
            "id": texts["id"] if request.id_column else np.arange(1, len(texts) + 1),
            "score": assessment.scores,
            "reason": cells.categories(assessment.explanation_of, [str(each) for _, each in assessment.explanations]),
            **assessment.details,
            **({"source_id": source_ids(texts)} if "id" in texts and not request.id_column else {}),
            **{name: texts[name] for name in ("code", "value", "unit") if name in texts},
        }
    )
    return ranked(result, own_fingerprints(texts, list(texts)), request.seed)


def _load(
    paths: Sequence[Path], options: ReadOptions, chosen: Columns, id_column: str, progress: Progress, tell: Tell
) -> Observations:
    table = joined(read_tables(paths, options, progress, tell), paths)
    columns = with_chosen(propose_columns(table), chosen) | ({"id": id_column} if id_column else {})
    read, notes = loaded(table, columns)
    for sentence in (described(columns), *notes):
        tell(sentence)
    return read
