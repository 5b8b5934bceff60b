"""Which answers on pairs of records, such as duplicates, hold in an extract."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from reviewapp.extracts.kinds import Pair
from reviewapp.review.models import Outcome

if TYPE_CHECKING:
    from reviewapp.review.standing.verdicts import RecordVerdict, StandingVerdicts

Halves = dict[int, "RecordVerdict"]
"""One answer on a pair: the verdict on each of its records, by row."""


class PairVerdicts:
    """An answer needs both its records. It says nothing on whether each is plausible on its own.

    A finding holds for as long as the two fail its rule. Any other holds until a field changes in which they differed.
    """

    def __init__(self, verdicts: "StandingVerdicts") -> None:
        self._verdicts = verdicts
        answers = defaultdict[int, Halves](dict)
        for row, given in verdicts.history.items():
            for verdict in given:
                if verdict.pair_rule:
                    answers[verdict.lead_id][row] = verdict
        self.about: dict[int, Pair] = {}
        """By `lead_id`, the pair of each answer that its records have not outdated."""
        self.current: dict[Pair, RecordVerdict] = {}
        """The latest of those answers that is not withdrawn. “Unsure” replaces no other."""
        for lead_id, halves in answers.items():
            first, *_ = both = list(halves.values())
            pair = Pair(min(halves), max(halves), first.pair_rule)
            if len(both) == 2 and self._holds(pair, halves):
                self.about[lead_id] = pair
                replaces = first.outcome != Outcome.UNSURE or pair not in self.current
                if replaces and not any(verdict.withdrawn for verdict in both):
                    self.current[pair] = first

    def outcome(self, pair: Pair) -> Outcome:
        return Outcome(self.current[pair].outcome) if pair in self.current else Outcome.UNJUDGED

    def is_settled(self, pair: Pair) -> bool:
        """Whether the pair is answered, or follows from two findings of its rule that share a third record."""
        one, other = (self._found_with.get((pair.rule, row), set()) for row in (pair.first, pair.second))
        return self.outcome(pair) in (Outcome.FINDING, Outcome.CLEAR) or bool(one & other)

    def counts(self, verdict: "RecordVerdict") -> bool:
        pair = self.about.get(verdict.lead_id)
        return pair in self.current and self.current[pair].lead_id == verdict.lead_id

    def _holds(self, pair: Pair, halves: Halves) -> bool:
        first, second = halves.values()
        if first.trace.extract_id == second.trace.extract_id == self._verdicts.index.extract.pk:
            return True
        one, other = first.trace.values, second.trace.values
        if first.outcome != Outcome.FINDING:
            return not self._changed(halves, (name for name in one if one[name] != other.get(name)))
        # Whether two records are too alike depends on all the others, so a new record alone must not mend a finding.
        is_by_likeness = pair.rule in self._verdicts.kind.likeness_rules
        return pair in self._found or (is_by_likeness and not self._changed(halves, one))

    def _changed(self, halves: Halves, fields: Iterable[str]) -> bool:
        lasting = set(fields) - self._verdicts.follow_up_fields
        return any(self._verdicts.changed(row, verdict, lasting) for row, verdict in halves.items())

    @cached_property
    def _found_with(self) -> dict[tuple[str, int], set[int]]:
        partners = defaultdict[tuple[str, int], set[int]](set)
        for first, second, rule in (pair for pair, each in self.current.items() if each.outcome == Outcome.FINDING):
            partners[rule, first].add(second)
            partners[rule, second].add(first)
        return partners

    @cached_property
    def _found(self) -> set[Pair]:
        return set(self._verdicts.kind.pairs(self._verdicts.index))
