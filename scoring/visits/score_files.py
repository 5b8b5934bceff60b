"""From files of visits to a ranked table."""

import numpy as np
import pandas as pd

from scoring.kinds import Request
from scoring.messages import Message
from scoring.progress import Progress, Tell, part_of
from scoring.ranked import made, ranked
from scoring.values import cells
from scoring.visits.base import flagged_count
from scoring.visits.columns import ROLES
from scoring.visits.detectors import DEFAULT, DETECTORS
from scoring.visits.loading import read_visits
from scoring.visits.table import hashed

NAMING = ["patient", "visit", "type", "code"]


def score_files(request: Request, progress: Progress, tell: Tell) -> pd.DataFrame:
    chosen, parameters = ROLES.parted(request.parameters)
    detector = made(DETECTORS, request.method or DEFAULT, parameters, request.seed)
    with_id = chosen | ({"id": request.id_column} if request.id_column else {})
    data = training = read_visits(request.files, request.options, with_id, part_of(progress, 0, 0.1), tell)
    if request.train:
        training = read_visits(request.train, request.options, chosen, part_of(progress, 0.1, 0.15), tell)
    detector.fit(training, progress=part_of(progress, 0.15, 0.7))
    assessment = detector.assess(data)
    result = pd.DataFrame(
        {
            "id": data.column("id" if request.id_column else "number"),
            "score": assessment.scores,
            "reason": cells.categories(assessment.explanation_of, [str(each) for _, each in assessment.explanations]),
            **{name: data.column(name) for name in [*NAMING, "label"]},
        }
    )
    keys = sum(hashed(result[name]) * np.uint64(2 * place + 1) for place, name in enumerate(NAMING))
    result, flagged = ranked(result, np.asarray(keys), request.seed), flagged_count(len(result), detector.contamination)
    result.insert(4, "flagged", (result["rank"] <= flagged).astype(int))
    tell(Message("Diagnoses and medications flagged: %(flagged)s of %(all)s.", flagged=flagged, all=len(result)))
    return result
