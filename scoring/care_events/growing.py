"""Grows and prunes the paper's five trees (Breiman et al. 1984, chapters 3 and 4).

scikit-learn finds the splits by Gini. It prunes by impurity, where the paper prunes by misclassification, so the
pruning is done here.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from scoring.care_events.indicators import LEARNED_FROM
from scoring.care_events.tree import Tree, Tuned
from scoring.care_events.validity import Counts
from scoring.messages import translatable
from scoring.order import seeded_hash

SMALLEST_SPLIT = 10
"""The paper stops splitting where fewer patients than this are left."""
INNER_FOLDS = 5
COSTS = (0.25, 0.5, 1.0, 1.5, 2.5, 4.0, 7.0, 12.0, 20.0)
"""The costs of a missed recurrence that are tried, where a false alarm costs 1."""

PENALTIES = np.geomspace(1e-4, 1, 40)
"""The complexity penalties that are tried: the cost of a leaf, as a share of that of a tree with no split."""


class Aim(NamedTuple):
    label: str
    merit: Callable[[Counts], float]
    costs: tuple[float, float] = (COSTS[0], COSTS[-1])
    """The lowest and highest cost that the aim may choose."""


AIMS = {
    "sensitivity": Aim(translatable("High sensitivity"), lambda counts: counts.f_score(3), (2.5, 20)),
    "ppv": Aim(translatable("High PPV"), lambda counts: counts.f_score(1 / 3), (0.25, 1.5)),
    "accuracy": Aim(translatable("High accuracy"), lambda counts: counts.found + counts.cleared, (0.5, 2.5)),
    "sensitivity-ppv": Aim(translatable("Balanced sensitivity and PPV"), Counts.f_score),
    "specificity-npv": Aim(
        translatable("Balanced specificity and NPV"),
        lambda counts: counts.cleared / max(counts.cleared + max(counts.missed, counts.false_alarms), 1),
    ),
}


class FullTree:
    """A full tree, pruned at each of the `PENALTIES` at once."""

    def __init__(self, features: np.ndarray, recurred: np.ndarray, cost: float, seed: int) -> None:
        from sklearn.tree import DecisionTreeClassifier

        model = DecisionTreeClassifier(criterion="gini", min_samples_split=SMALLEST_SPLIT, random_state=seed)
        self.nodes = model.fit(features, recurred, np.where(recurred, cost, 1.0), check_input=False).tree_
        self.yes = self.nodes.children_right
        self.no = self.nodes.children_left
        self.patients = self.nodes.n_node_samples
        self.recurrences = np.bincount(self.nodes.apply(features), recurred, self.nodes.node_count)
        self.forks = np.flatnonzero(self.yes >= 0).tolist()
        for node in reversed(self.forks):
            self.recurrences[node] = self.recurrences[self.yes[node]] + self.recurrences[self.no[node]]
        cost_of_misses = cost * self.recurrences
        cost_of_alarms = self.patients - self.recurrences
        self.flags = cost_of_misses > cost_of_alarms
        self.splits = self._splits_worth_keeping(np.minimum(cost_of_misses, cost_of_alarms))

    def _splits_worth_keeping(self, loss: np.ndarray) -> np.ndarray:
        as_leaf = loss[:, None] + PENALTIES * loss[0]
        best = as_leaf.copy()
        for node in reversed(self.forks):
            np.minimum(best[node], best[self.yes[node]] + best[self.no[node]], out=best[node])
        return best < as_leaf

    def flagged(self, features: np.ndarray) -> np.ndarray:
        """Whether the tree flags each patient, when pruned at each penalty."""
        flags = np.repeat(self.flags[:, None], len(PENALTIES), axis=1)
        open_below = self.splits.copy()
        for node in self.forks:
            for child in (self.yes[node], self.no[node]):
                np.copyto(flags[child], flags[node], where=~open_below[node])
                open_below[child] &= open_below[node]
        return flags[self.nodes.apply(features)]

    def pruned(self, penalty: int, node: int = 0) -> Tree:
        counts = int(self.patients[node]), int(self.recurrences[node])
        if not self.splits[node, penalty]:
            return Tree(*counts, flags=bool(self.flags[node]))
        branches = self.pruned(penalty, self.yes[node]), self.pruned(penalty, self.no[node])
        name = LEARNED_FROM[self.nodes.feature[node]]
        above = float(np.floor(self.nodes.threshold[node]))
        return Tree(*counts, indicator=name, above=above, branches=branches)


def grow_trees(features: np.ndarray, recurred: np.ndarray, keys: np.ndarray, seed: int) -> dict[str, Tuned]:
    """A tree for each aim. Its pruning and its cost are chosen by cross-validation on these patients alone."""
    folds = _stratified_folds(keys, recurred, seed)
    trees = {}
    counts = {}
    for cost in COSTS:
        flagged = np.zeros((len(recurred), len(PENALTIES)), bool)
        for held in (folds == fold for fold in range(INNER_FOLDS)):
            flagged[held] = FullTree(features[~held], recurred[~held], cost, seed).flagged(features[held])
        penalty = within_one_standard_error((flagged != recurred[:, None]) * np.where(recurred, cost, 1)[:, None])
        trees[cost] = FullTree(features, recurred, cost, seed).pruned(penalty)
        counts[cost] = Counts.of(flagged[:, penalty], recurred)
    chosen = {name: _best_cost(aim, counts) for name, aim in AIMS.items()}
    return {name: Tuned(trees[cost], cost) for name, cost in chosen.items()}


def within_one_standard_error(losses: np.ndarray) -> int:
    """The last column, and so the smallest tree, whose mean loss is within one standard error of the least."""
    means = losses.mean(axis=0)
    best = means.argmin()
    return int(np.flatnonzero(means <= means[best] + losses[:, best].std() / np.sqrt(len(losses)))[-1])


def _best_cost(aim: Aim, counts: dict[float, Counts]) -> float:
    return max((cost for cost in COSTS if aim.costs[0] <= cost <= aim.costs[1]), key=lambda c: aim.merit(counts[c]))


def _stratified_folds(keys: np.ndarray, recurred: np.ndarray, seed: int) -> np.ndarray:
    folds = np.empty(len(keys), int)
    folds[np.lexsort((seeded_hash(keys, seed + 1), recurred))] = np.arange(len(keys)) % INNER_FOLDS
    return folds
