"""Plays a worklist against known answers. The learner sees an answer only after it has asked for it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from scoring.dataset import Dataset
from scoring.learning import Learner
from scoring.messages import InputError
from scoring.progress import Progress, no_progress, part_of
from scoring.ranker import Ranker

POOL = 100_000
VERDICTS_PER_REFIT = 10
ANSWERS = {"1": True, "true": True, "0": False, "false": False}


@dataclass(frozen=True)
class Pool:
    """The top of a ranking, in its order."""

    rows: np.ndarray
    fields: list[tuple[str, ...]]
    twins: np.ndarray
    """Equal for items that are twins."""
    learner: Learner

    @classmethod
    def ranked(cls, dataset: Dataset, method: str, seed: int, progress: Progress = no_progress) -> Self:
        ranker = Ranker(dataset, dataset.build_detector(method, {}, dataset.settings, seed))
        ranker.fit(progress=part_of(progress, 0, 0.9))
        scores = ranker.scores()
        rows = ranker.order(scores)[:POOL]
        explanations = ranker.explanations(rows)
        fields = [explanation.fields for explanation in explanations]
        causes = ranker.cause_numbers(scores[rows], explanations)
        pool = pd.DataFrame({"row": rows, "score": scores[rows], "fields": fields, "cause": causes})
        twins = dataset.items["fingerprint"].to_numpy()[rows]
        return cls(rows, fields, twins, dataset.learner(pool, seed))

    def play(self, answers: np.ndarray, budget: int, progress: Progress = no_progress) -> np.ndarray:
        """The first `budget` rows of the table in the order asked. Twins follow the one that was judged."""
        twins = pd.Series(self.twins).groupby(self.twins).indices
        waiting = ~pd.Index(self.twins).duplicated()
        asked: list[int] = []
        settled: list[int] = []
        while len(settled) < budget and waiting.any():
            order = np.argsort(-self.learner.priorities(self._labels(asked, answers)), kind="stable")
            # After many verdicts, ten more change little.
            batch = order[waiting[order]][: max(VERDICTS_PER_REFIT, len(asked) // 100)]
            waiting[batch] = False
            asked.extend(batch)
            settled.extend(twin for position in batch for twin in twins[self.twins[position]])
            progress(min(len(settled) / budget, 1))
        return self.rows[settled[:budget]]

    def _labels(self, asked: list[int], answers: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"position": asked, "finding": answers[self.rows[asked]], "fields": [()] * len(asked)})


def known_answers(truth: pd.DataFrame, names: pd.DataFrame) -> np.ndarray:
    """Whether each item is a finding, from a table of text with the columns of its `names`, and `implausible`."""
    needed = [*names, "implausible"]
    if absent := [name for name in needed if name not in truth]:
        raise InputError(
            "The answers need the columns %(needed)s. Missing: %(columns)s.", needed=needed, columns=absent
        )
    answers = truth["implausible"].astype(str).str.strip().str.lower().map(ANSWERS)
    if unclear := int(answers.isna().sum()):
        raise InputError("In the answers, implausible must be 0 or 1. Rows where it is not: %(count)s.", count=unclear)
    by_id = answers.astype(bool).groupby([truth[name].astype(str) for name in names]).mean()
    if contradicted := int((by_id % 1 > 0).sum()):
        raise InputError("Give each id one answer. Ids with both 0 and 1: %(count)s.", count=contradicted)
    known = names.astype(str).join(by_id, on=list(names))["implausible"]
    if unanswered := int(known.isna().sum()):
        raise InputError(
            "Every record needs an answer. Records with none: %(count)s. Ids are compared as written, and are row "
            "numbers from 1 unless --id names a column.",
            count=unanswered,
        )
    return known.to_numpy(bool)
