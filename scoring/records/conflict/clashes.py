"""Picks the one or two other values of a record that show most plainly, in counts, why a value is suspect."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from scoring.records.conflict.counting import TraitCounter, Traits

USUAL_WEIGHT = 1.5
"""Favours a context that mostly holds the value which the networks expect, so a reason can name that value."""
DEPENDENCE_WEIGHT = 2.0
"""Favours a context in a closely related column over one that only happens to go with it."""
TRAIT_COSTS = {"is": 0.0, "number": 0.0, "between": 0.3, "starts": 0.7, "ends": 0.7, "missing": 1.5}
"""A sentence about whole values is the easiest to check."""
SECOND_CONTEXT_COST = 0.7
"""A third value makes the sentence longer, so it must strengthen the clash by more than this."""
PLAIN_ENOUGH = 1.5
"""A clash of two values that is this strong needs no third."""


class Clash(NamedTuple):
    trait: int
    """The suspect value, or a part or range that it belongs to."""
    context: Traits


class ClashFinder:
    """A clash is strong where far fewer records hold it than chance would give, the context mostly holds the value
    that the networks expect, and the two columns are closely related."""

    def __init__(self, counter: TraitCounter) -> None:
        self.counter = counter
        self.layout = counter.layout
        self.fields = self.layout.trait_fields
        self.costs = np.array([TRAIT_COSTS[trait.kind] for _, trait in self.layout.traits])
        # Counts of a part would miss the codes that have no level of their own.
        pooled = counter.levels(())[self.layout.other_levels] > 0
        parts = [trait.kind in ("starts", "ends") for _, trait in self.layout.traits]
        self.costs[pooled[self.fields] & parts] = np.inf
        self.traits_of = _padded(self.layout.has_trait.tolil().rows, fill=len(self.fields))

    def find(self, records: np.ndarray, level: int, instead: int) -> list[Clash | None]:
        """The strongest clash of each record. All hold `level` where the networks expect `instead`."""
        usual = self.own_trait(instead)
        own = set(self.traits_of[level]) - set(self.traits_of[instead]) - {len(self.fields)}
        found, strengths = self._strongest(records, sorted(own), usual, ())
        weak = defaultdict(list)
        for row in np.flatnonzero(strengths < PLAIN_ENOUGH):
            weak[found[row]].append(row)
        for clash, rows in weak.items():
            if clash:
                narrower, gains = self._strongest(records[rows], [clash.trait], usual, clash.context)
                for row, better, strength in zip(rows, narrower, gains, strict=True):
                    if strength > strengths[row] + SECOND_CONTEXT_COST:
                        found[row] = better
        return found

    def own_trait(self, level: int) -> int:
        """The narrowest trait of a level."""
        return int(self.traits_of[level, 0])

    def _strongest(
        self, records: np.ndarray, traits: list[int], usual: int, given: Traits
    ) -> tuple[list[Clash | None], np.ndarray]:
        strengths = np.array([self._strengths(trait, usual, given) for trait in traits])
        offered = self.traits_of[records].reshape(len(records), -1)
        best = strengths.max(axis=0)
        contexts = offered[np.arange(len(records)), best[offered].argmax(axis=1)]
        clashes = [
            Clash(traits[choice], (*given, context)) if best[context] > -np.inf else None
            for choice, context in zip(strengths.argmax(axis=0)[contexts], contexts.tolist(), strict=True)
        ]
        return clashes, best[contexts]

    def _strengths(self, trait: int, usual: int, given: Traits) -> np.ndarray:
        """The strength of the clash with each trait as the next piece of context, and then −∞ for the padding."""
        count = self.counter.traits
        context = count(given)
        seen = np.maximum(count((*given, trait)), 1)
        expected = context * count(())[trait] / len(self.counter.sample)
        dependence = self.counter.dependence(self.fields[trait])[self.fields]
        strengths = (
            np.log((expected + 0.01) / (seen + 2 * np.sqrt(seen)))
            + USUAL_WEIGHT * np.log((count((*given, usual)) + 0.1) / (context + 2))
            + DEPENDENCE_WEIGHT * (dependence[given[0]] if given else dependence)
            - self.costs
            - self.costs[[trait, *given]].sum()
        )
        for taken in self.fields[[trait, *given]]:
            strengths[self.fields == taken] = -np.inf
        return np.append(strengths, -np.inf)


def _padded(rows: Iterable[list[int]], fill: int) -> np.ndarray:
    rows = list(rows)
    width = max(map(len, rows))
    return np.array([row + [fill] * (width - len(row)) for row in rows])
