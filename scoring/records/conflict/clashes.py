"""Picks the one or two other values of a record that show most plainly, in counts, why a value is suspect."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

import numpy as np

from scoring.records.conflict.columns import Trait
from scoring.records.conflict.counting import TraitCounter, Traits

USUAL_WEIGHT = 1.5
"""Favours a context that mostly holds the value which the networks expect, so a reason can name that value."""
DEPENDENCE_WEIGHT = 2.0
"""Favours a context in a closely related column over one that only happens to go with it."""
PUSH_WEIGHT = 2.0
"""Favours the value that makes the networks doubt the suspect one, over one that only happens to be rare with it."""
TRAIT_COSTS = {"is": 0.0, "number": 0.0, "between": 0.3, "among": 0.7, "starts": 0.7, "ends": 0.7, "missing": 1.5}
"""A sentence about whole values is the easiest to check."""
MOST_LISTED = 6
SECOND_CONTEXT_COST = 0.7
"""A third value makes the sentence longer, so it must strengthen the clash by more than this."""
PLAIN_ENOUGH = 1.5
"""A clash of two values that is this strong needs no third."""
FEW_SHARE = 0.1
FEW_RECORDS = 50
"""Counts support a clash only if at most this share of the records counted hold it, and at most this many records,
or one in 200 of a large table."""
BELOW_CHANCE = 2.5
"""Chance must give this many times as many, and one more, since a record has many pairs of values to choose from."""
FAR_BELOW_CHANCE = 10
RELATED = 0.05
"""Unless chance gives that many more, the other column must also explain this share of the suspect one's entropy."""
USUAL_SHARE = 0.75
USUAL_ODDS = 4
FEWEST_COUNTED = 10
HANDFUL = 3
"""Or this share of the records counted hold one other value, at this many times its odds in the whole table, and the
suspect one is held by a handful, or by half as many as chance would give."""
UNSUPPORTED_COST = 100.0
"""Any clash that counts support comes first. Another may still gain support from a third value."""

Support = Literal["below_chance", "other_is_usual", "belongs_elsewhere"]
"""The value is far rarer in its context than by chance; the context has another; or the value has another context."""


class Clash(NamedTuple):
    trait: int
    """The suspect value, or a part or range that it belongs to."""
    context: Traits
    usual: int
    """The trait of the value that the networks expect instead."""
    support: Support | None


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
        self.costs[self.layout.is_context[self.fields]] = np.inf
        self.costs[[_is_unhelpful(trait, self.layout.blocks[field]) for field, trait in self.layout.traits]] = np.inf
        self.traits_of = _padded(self.layout.has_trait.tolil().rows, fill=len(self.fields))

    def find(self, records: np.ndarray, level: int, instead: int, pushes: np.ndarray) -> list[Clash | None]:
        """Each record's strongest clash that counts support. All hold `level` where the networks expect `instead`.

        `pushes` says how far each of their fields is the cause of that.
        """
        bonus = PUSH_WEIGHT * (np.clip(pushes / np.maximum(pushes.max(axis=1, keepdims=True), 0.1), -1, 1) - 1)
        usual = self.own_trait(instead)
        own = set(self.traits_of[level]) - set(self.traits_of[instead]) - {len(self.fields)}
        if not own:
            return [None] * len(records)
        found, strengths = self._strongest(records, bonus, sorted(own), usual, ())
        weak = defaultdict(list)
        for row in np.flatnonzero(strengths < PLAIN_ENOUGH):
            weak[found[row]].append(row)
        for clash, rows in weak.items():
            if clash:
                narrower, gains = self._strongest(records[rows], bonus[rows], [clash.trait], usual, clash.context)
                for row, better, strength in zip(rows, narrower, gains, strict=True):
                    if strength > strengths[row] + SECOND_CONTEXT_COST:
                        found[row] = better
        return [clash if clash and clash.support else None for clash in found]

    def own_trait(self, level: int) -> int:
        """The narrowest trait of a level."""
        return int(self.traits_of[level, 0])

    def _strongest(
        self, records: np.ndarray, bonus: np.ndarray, traits: list[int], usual: int, given: Traits
    ) -> tuple[list[Clash | None], np.ndarray]:
        supports = np.array([self._supports(trait, usual, given) for trait in traits])
        strengths = np.array([self._strengths(trait, usual, given) for trait in traits])
        strengths[:, :-1] -= UNSUPPORTED_COST * (supports == len(get_args(Support)))
        kinds = [*get_args(Support), None]
        offered = self.traits_of[records].reshape(len(records), -1)
        best = strengths.max(axis=0)
        preferred = best[offered] + bonus.repeat(self.traits_of.shape[1], axis=1)
        contexts = offered[np.arange(len(records)), preferred.argmax(axis=1)]
        clashes = [
            Clash(traits[choice], (*given, context), usual, kinds[supports[choice, context]])
            if best[context] > -np.inf
            else None
            for choice, context in zip(strengths.argmax(axis=0)[contexts], contexts.tolist(), strict=True)
        ]
        return clashes, best[contexts]

    def _supports(self, trait: int, usual: int, given: Traits) -> np.ndarray:
        """With each trait as the next piece of context, the position of the first `Support` that holds, or 3."""
        count = self.counter.traits
        records = len(self.counter.sample)
        among = count(given)
        seen = np.maximum(count((*given, trait)), 1)
        holders = count(())[trait]
        is_rare = seen <= max(FEW_RECORDS, records / 200)
        is_few = is_rare & (seen <= np.maximum(FEW_SHARE * among, 1))
        expected = among * holders / records
        is_related = self.counter.dependence(self.fields[trait])[self.fields] >= RELATED
        below_chance = is_few & (expected >= BELOW_CHANCE * (seen + 1))
        below_chance &= is_related | (expected >= seen + FAR_BELOW_CHANCE)
        other_is_usual = is_few & _is_usual(count((*given, usual)), among, count(())[usual] / records)
        is_not_above_chance = seen <= np.maximum(expected / 2, HANDFUL)
        other_is_usual &= is_not_above_chance
        belongs_elsewhere = is_rare & is_not_above_chance & (seen <= FEW_SHARE * holders) & (not given)
        if not given:
            is_usual = _is_usual(self.counter.levels((trait,)), holders, self.counter.levels(()) / records)
            is_usual[[*self.layout.other_levels, *self.layout.missing_levels]] = False
            belongs_elsewhere &= (self.layout.in_field @ is_usual)[self.fields] > 0
        return np.select([below_chance, other_is_usual, belongs_elsewhere], [0, 1, 2], 3)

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


def _is_unhelpful(trait: Trait, levels: slice) -> bool:
    """What most values of a column start with, such as “Stage” or “M”, tells a reader nothing. Nor does a long list."""
    is_word = trait.kind == "among" or (trait.kind == "starts" and trait.text.isalpha())
    return (is_word and 2 * len(trait.levels) > levels.stop - levels.start) or len(trait.members) > MOST_LISTED


def _is_usual(count: np.ndarray, among: np.ndarray, overall_share: np.ndarray) -> np.ndarray:
    stands_out = count * (1 - overall_share) >= USUAL_ODDS * (among - count) * overall_share
    return stands_out & (count >= USUAL_SHARE * np.maximum(among, FEWEST_COUNTED))


def _padded(rows: Iterable[list[int]], fill: int) -> np.ndarray:
    rows = list(rows)
    width = max(map(len, rows))
    return np.array([row + [fill] * (width - len(row)) for row in rows])
