"""The files through which workers that share no disk score one ranking. A part's worker reads only its part."""

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from reviewapp.extracts.storage import read_table, write_table
from scoring.detector import Detector
from scoring.progress import Progress
from scoring.ranker import Ranker
from scoring.storing import code_digest, dump_fitted, load_fitted

PART_ITEMS = 250_000
MOST_IN_ONE_JOB = 500_000


def write_parts(ranker: Ranker, folder: str, progress: Progress) -> list[dict[str, str]]:
    """For each part, the paths of the fitted `model`, of its `inputs`, and of its items' `positions`."""
    model = default_storage.save(f"{folder}/{_model_name()}", ContentFile(dump_fitted(ranker.detector)))
    return [
        {
            "model": model,
            "inputs": write_table(f"{folder}/{number}-inputs.parquet", ranker.inputs(batch)),
            "positions": write_table(f"{folder}/{number}-positions.parquet", pd.DataFrame({"position": batch})),
        }
        for number, batch in enumerate(ranker.batches(PART_ITEMS, progress))
    ]


def is_readable(model: str) -> bool:
    """Whether this very code fitted the model. After an upgrade, the ranking starts afresh."""
    return model.endswith(f"/{_model_name()}")


def _model_name() -> str:
    return f"model-{code_digest()}.safetensors"


def read_model(path: str) -> Detector:
    with default_storage.open(path) as file:
        return load_fitted(file.read())


def scored(model: str, inputs: str, positions: str) -> pd.DataFrame:
    return read_table(positions).assign(score=read_model(model).anomaly_score(read_table(inputs)))


def merged(paths: list[str], item_count: int) -> np.ndarray:
    scores = np.empty(item_count)
    for part in map(read_table, paths):
        scores[part["position"].to_numpy()] = part["score"].to_numpy()
    return scores
