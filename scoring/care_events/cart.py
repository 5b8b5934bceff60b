"""The paper's five trees, grown on one's own labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

from scoring.care_events.cells import UNKNOWN
from scoring.care_events.detector import NO_RECURRENCE, RECURRENCE, Account, TreeDetector, Votes, validity_of
from scoring.care_events.growing import grow_trees
from scoring.care_events.indicators import LEARNED_FROM, feature
from scoring.care_events.published import PublishedTree, figure_1
from scoring.care_events.tree import Tuned
from scoring.care_events.validity import after_review, reading_curve
from scoring.detector import parameter
from scoring.messages import InputError, translatable
from scoring.order import seeded_hash
from scoring.progress import Progress, no_progress

FOLDS = 5
TRAINING_FOLDS = 3
"""The first three of five make the paper's 60%."""
FEWEST_OF_EACH = 10
MOST_GROWN_ON = 10_000
"""Tuning grows hundreds of trees, so each sees at most this many patients."""
COMBINED = "combined"

Trees = dict[str, Tuned]


@dataclass(kw_only=True, eq=False)
class Cart(TreeDetector):
    """Xu et al.'s classification trees, scored as in `TreeDetector`. Each is the pruned tree that minimises

        cost · missed recurrences + false alarms + penalty · leaves

    The trees of `account_` are grown on 60% of the labelled patients and score all unlabelled ones.
    A labelled patient is scored by trees that were grown and tuned on the four folds that do not hold them.
    """

    name = "cart"
    label = translatable("Trees from your labels")
    description = translatable(
        "Grows Xu’s five trees on the known recurrences and the experts’ verdicts. "
        "Where the high-sensitivity and high-PPV trees disagree, the patient goes to chart review."
    )
    counts_sentence = translatable("Recurrences among such patients in training: %(recurrences)s of %(patients)s.")
    learns = True

    aim: Literal["sensitivity-ppv", "sensitivity", "ppv", "accuracy", "specificity-npv"] = parameter(
        "sensitivity-ppv", translatable("Aim of the tree that flags")
    )

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        self.check_parameters()
        outcomes = known_outcomes(data, labels)
        if not can_learn(outcomes):
            raise InputError(
                "Trees need at least %(fewest)s patients known to have a recurrence and as many known to have none. "
                "There are %(recurred)s and %(clear)s. Add labels or verdicts, or use the published tree.",
                fewest=FEWEST_OF_EACH,
                recurred=int((outcomes == 1).sum()),
                clear=int((outcomes == 0).sum()),
            )
        rows = np.flatnonzero(outcomes != UNKNOWN)
        rows = rows[np.argsort(seeded_hash(data["key"].to_numpy()[rows], self.random_state))]
        known = data.iloc[rows]
        recurred = outcomes[rows] == 1
        self.labelled_ = known["key"].to_numpy()
        folds = self.folds(known)
        grown = []
        for part in [*(folds != fold for fold in range(FOLDS)), folds < TRAINING_FOLDS]:
            grown.append(self._grow(known, recurred, np.flatnonzero(part)[:MOST_GROWN_ON]))
            progress(len(grown) / (FOLDS + 1))
        self.trees_ = grown
        self.account_ = self._account(known, recurred, folds >= TRAINING_FOLDS, _labelled_differ(data, outcomes))
        return self

    def votes(self, data: pd.DataFrame) -> Iterator[tuple[np.ndarray, Votes]]:
        parts = np.where(data["key"].isin(self.labelled_), self.folds(data), FOLDS)
        for part in np.union1d(parts, [FOLDS]):
            rows = np.flatnonzero(parts == part)
            yield rows, self._votes(self.trees_[part], data.iloc[rows])

    def folds(self, data: pd.DataFrame) -> np.ndarray:
        return (seeded_hash(data["key"].to_numpy(), self.random_state) % np.uint64(FOLDS)).astype(int)

    def _grow(self, known: pd.DataFrame, recurred: np.ndarray, rows: np.ndarray) -> Trees:
        part = known.iloc[rows]
        features = np.column_stack([feature(part, name) for name in LEARNED_FROM]).astype(np.float32)
        return grow_trees(features, recurred[rows], part["key"].to_numpy(), self.random_state)

    def _votes(self, trees: Trees, data: pd.DataFrame) -> Votes:
        answers = {aim: tuned.tree.answers(data) for aim, tuned in trees.items()}
        disputed = answers["sensitivity"][0] != answers["ppv"][0]
        combined = np.where(disputed, answers["accuracy"][0], answers["ppv"][0])
        return Votes(trees[self.aim].tree, np.mean([risk for _, risk in answers.values()], axis=0), combined, disputed)

    def _account(self, known: pd.DataFrame, recurred: np.ndarray, held: np.ndarray, unlike: bool) -> Account:
        trees = self.trees_[FOLDS]
        tested = known[held]
        votes = self._votes(trees, tested)
        flags = {aim: tuned.tree.answers(tested)[0] for aim, tuned in trees.items()}
        flags[COMBINED] = after_review(votes.combined, votes.disputed, recurred[held])
        flags[PublishedTree.name] = figure_1().answers(tested)[0]
        parts = [(rows, each.combined, each.disputed, each.risk) for rows, each in self.votes(known)]
        rows, combined, disputed, risk = map(np.concatenate, zip(*parts, strict=True))
        return Account(
            trees=trees,
            validity=validity_of(flags, recurred[held]),
            labelled=len(known),
            disputed=int(votes.disputed.sum()),
            unlike_the_rest=unlike,
            curve=reading_curve(combined, disputed, risk, recurred[rows]),
            curve_disputed=int(disputed.sum()),
        )


def known_outcomes(data: pd.DataFrame, labels: pd.Series | None = None) -> np.ndarray:
    """Each patient's outcome: 1, 0 or `UNKNOWN`. A verdict outranks the label column; the excluded teach nothing."""
    outcomes = data["known"].to_numpy()
    if labels is not None:
        outcomes = np.select([labels == RECURRENCE, labels == NO_RECURRENCE], [1, 0], outcomes)
    return np.where(data["excluded"], UNKNOWN, outcomes)


def can_learn(outcomes: np.ndarray) -> bool:
    return min((outcomes == 1).sum(), (outcomes == 0).sum()) >= FEWEST_OF_EACH


def _labelled_differ(data: pd.DataFrame, outcomes: np.ndarray) -> bool:
    """Whether the published tree flags the labelled more or less often than a random sample allows, at the 1% level."""
    included = ~data["excluded"].to_numpy()
    flagged = figure_1().answers(data)[0][included]
    labelled = (outcomes != UNKNOWN)[included]
    if labelled.all():
        return False
    variance = flagged.var() * (1 / labelled.sum() + 1 / (~labelled).sum())
    return bool(abs(flagged[labelled].mean() - flagged[~labelled].mean()) > 2.576 * np.sqrt(variance))
