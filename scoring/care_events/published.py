"""The high-sensitivity tree of Xu et al. 2019, Figure 1, as the paper's text gives it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

from scoring.care_events.detector import Account, TreeDetector, Votes, validity_of
from scoring.care_events.tree import Tree, Tuned
from scoring.detector import parameter
from scoring.messages import translatable
from scoring.progress import Progress, no_progress


def figure_1(window: int = 365, mastectomy_from: int = 180) -> Tree:
    """The paper's tree, with the counts of its 598 patients."""
    questions = [
        (f"chemotherapy_{window}", 79, 70),
        (f"radiation_{window}", 32, 23),
        ("death_cancer", 24, 18),
        (f"mastectomy_{mastectomy_from}", 9, 3),
    ]
    tree = Tree(454, 7)
    for indicator, patients, recurrences in reversed(questions):
        branches = Tree(patients, recurrences, flags=True), tree
        tree = Tree(tree.patients + patients, tree.recurrences + recurrences, indicator=indicator, branches=branches)
    return tree


@dataclass(kw_only=True, eq=False)
class PublishedTree(TreeDetector):
    """Xu et al.'s Figure 1, scored as in `TreeDetector`.

    flagged = late chemotherapy or late radiation or death from cancer or a further mastectomy

    The paper defines no recurrence before day 180, so by default an earlier mastectomy completes the primary treatment.
    """

    name = "published"
    label = translatable("Published tree")
    description = translatable(
        "Xu’s high-sensitivity tree: late chemotherapy or radiation, death from cancer, or a further mastectomy. "
        "It needs no labels."
    )
    counts_sentence = translatable("Recurrences among such patients in the paper: %(recurrences)s of %(patients)s.")

    window: Literal[180, 365, 540] = parameter(365, translatable("First day of late chemotherapy and radiation"))
    mastectomy_from: Literal[0, 180, 365, 540] = parameter(180, translatable("First day of a mastectomy (0 for any)"))

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        """Nothing is learnt. Known outcomes only measure the tree."""
        self.check_parameters()
        self.tree_ = figure_1(self.window, self.mastectomy_from)
        known = data[(data["known"] >= 0) & ~data["excluded"]]
        validity = validity_of({self.name: self.tree_.answers(known)[0]}, known["known"].to_numpy() == 1)
        self.account_ = Account(trees={self.name: Tuned(self.tree_)}, validity=validity, labelled=len(known))
        progress(1)
        return self

    @property
    def shortest_follow_up(self) -> int:
        return self.window

    def votes(self, data: pd.DataFrame) -> Iterator[tuple[np.ndarray, Votes]]:
        flagged, risk = self.tree_.answers(data)
        yield np.arange(len(data)), Votes(self.tree_, risk, flagged, np.zeros(len(data), bool))
