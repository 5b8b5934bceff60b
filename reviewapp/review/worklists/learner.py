"""A worklist's learner in storage: named arrays, whose format is the end of the file's name."""

from functools import partial

import pandas as pd
from django.core.files.storage import default_storage
from django.db import transaction

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.storage import read_arrays, write_arrays
from reviewapp.jobs.running import Run
from reviewapp.rankings.selectors import read_explained, without_partners
from reviewapp.review.models import Worklist
from scoring.learning import Learner

_FILE_NAME = f"learner-{Learner.stored_format}.safetensors"


def write_learner(run: Run, worklist: Worklist, data: ExtractData, ranked: pd.DataFrame) -> Learner:
    """Build the learner of the ranking's listed items, and store it in place of the worklist's last."""
    learner, replaced = data.dataset.learner(ranked, worklist.seed), worklist.learner_path
    worklist.learner_path = write_arrays(f"{worklist.prefix}/{run.token}/{_FILE_NAME}", learner.to_arrays())
    with run.writing():
        worklist.save(update_fields=["learner_path"])
        if replaced:
            transaction.on_commit(partial(default_storage.delete, replaced))
    return learner


def current_learner(run: Run, worklist: Worklist) -> Learner:
    """The stored learner. One in another format is built again, since it follows from the extract and the ranking."""
    if worklist.learner_path.endswith(f"/{_FILE_NAME}"):
        return Learner.from_arrays(read_arrays(worklist.learner_path))
    data = ExtractData.of(worklist.extract, worklist.settings)
    return write_learner(run, worklist, data, without_partners(read_explained(worklist.ranking)))
