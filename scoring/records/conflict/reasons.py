"""Says why a record is suspect: its own values, and counts that anyone can check against the fitted records."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scoring.detector import Explanation
from scoring.messages import Message, translatable
from scoring.records import quoting
from scoring.records.conflict import phrases
from scoring.records.conflict.clashes import Clash, ClashFinder
from scoring.records.conflict.counting import TraitCounter, Traits
from scoring.records.conflict.group import Group, Judged
from scoring.records.conflict.inputs import Inputs
from scoring.records.conflict.model import PLAINLY_SOUND
from scoring.values.distinct import distinct_rows

WORTH_A_LOOK = 4.0
"""A score of which no reason may say that nothing clashes."""
CLASH_SHARE = 0.02
CLASH_FACTOR = 5
"""A value clashes if it occurs in at most this share of the records counted, and any expected number that is given is
this many times as high. Else it is unusual."""
ALONE_AMONG = 20
"""It also clashes if it occurs once among so many."""
TELLING_SHARE = 0.25
"""The commonest value of the records counted is worth naming from this share on."""
CLEAR_SCORE = 6.0
CLEAR_SHARE = 0.95
CLEAR_BLAME = 1.5
"""A value is proposed from this score on, if so many such records hold it, and the field leads the next suspect by
these log-odds."""

_CLASHES = translatable("%(value)s clashes with %(context)s")
_UNUSUAL = translatable("%(value)s is unusual with %(context)s")
_UNEXPECTED = translatable("%(value)s is unexpected given the rest of the record, though no simple count shows it.")
_UNCOUNTED = translatable("%(value)s is unexpected given the rest of the record.")
_LEAST_EXPECTED = translatable("No values clash clearly. The least expected is %(value)s.")
_USUAL = translatable("Usual there: %(value)s (%(count)s of %(among)s).")
_COMMONEST = translatable("Commonest there: %(value)s (%(count)s of %(among)s).")


class Suspicion(NamedTuple):
    """What is to be said of a record, whatever its own values within their levels are."""

    level: int
    is_worth_a_look: bool
    is_counted: bool
    is_clearly_to_blame: bool
    is_excused: bool
    clash: Clash | None


class Count(NamedTuple):
    """Of the `among` records that have the traits of the `group`, so many are `seen` to have the `trait`."""

    trait: int
    group: Traits
    seen: int
    among: int
    expected: float
    """How many would by chance, or 0 where that says nothing for the clash."""

    @property
    def is_stark(self) -> bool:
        is_far_below_chance = not self.expected or self.expected >= CLASH_FACTOR * self.seen
        is_alone = self.seen <= 1 and self.among >= ALONE_AMONG
        return is_alone or (self.seen <= CLASH_SHARE * self.among and is_far_below_chance)


class Reasons:
    def __init__(self, group: Group) -> None:
        self.group = group
        self.layout = group.model.layout
        self.counter = TraitCounter(self.layout, group.sample)
        self.finder = ClashFinder(self.counter)
        self.commonest = cache(self._commonest)

    def explain(self, inputs: Inputs, judged: Judged, rows: np.ndarray) -> tuple[list[Explanation], np.ndarray]:
        """The different explanations of these rows of the inputs, and each row's position among them."""
        different, positions = np.unique(judged.positions[rows], return_inverse=True)
        numbers, suspicions = pd.factorize(pd.Series(self._suspicions(judged, different), dtype=object))
        own_values = cache(inputs.own_values)
        own_keys = cache(lambda name: own_values(name).keys)
        names = [self._names(suspicion) for suspicion in suspicions]
        numbers = numbers[positions]
        keys = np.zeros((len(rows), max(map(len, names))), np.int64)
        for number, alike in pd.Series(rows).groupby(numbers).indices.items():
            for place, name in enumerate(names[number]):
                keys[alike, place] = own_keys(name)[rows[alike]]
        _, explanation_of = distinct_rows(np.column_stack([numbers, keys]))
        _, first = np.unique(explanation_of, return_index=True)
        explanations = [
            self._explanation(suspicions[number], [own_values(name).phrase(row) for name in names[number]], inputs)
            for number, row in zip(numbers[first], rows[first], strict=True)
        ]
        return explanations, explanation_of

    def _suspicions(self, judged: Judged, chosen: np.ndarray) -> list[Suspicion]:
        records = judged.levels[chosen]
        blame = judged.evidence.blame[chosen]
        fields = blame.argmax(axis=1)
        suspects = records[np.arange(len(records)), fields]
        second, first = np.partition(blame, -2, axis=1)[:, -2:].T
        is_worth_a_look = judged.evidence.scores[chosen] >= WORTH_A_LOOK
        is_excused = judged.evidence.is_excused[chosen]
        is_clear = (judged.evidence.scores[chosen] >= CLEAR_SCORE) & ~is_excused & (first - second >= CLEAR_BLAME)
        clashes: list[Clash | None] = [None] * len(records)
        least_counted = max(self.group.model.least_counted, PLAINLY_SOUND * self.group.is_screened)
        is_counted = judged.evidence.conflicts[chosen].max(axis=1) >= least_counted
        rows = np.flatnonzero(is_counted)
        instead = self.group.model.ensemble.likeliest(records[rows], fields[rows])
        for (level, fitting), alike in pd.Series(rows).groupby([suspects[rows], instead]):
            pushes = self.group.model.ensemble.pushes(records[alike], fitting)
            for row, clash in zip(alike, self.finder.find(records[alike], level, fitting, pushes), strict=True):
                clashes[row] = clash
        facts = (each.tolist() for each in (suspects, is_worth_a_look, is_counted, is_clear, is_excused))
        return list(map(Suspicion._make, zip(*facts, clashes, strict=True)))

    def _names(self, suspicion: Suspicion) -> list[str]:
        context = self.layout.trait_fields[list(suspicion.clash.context if suspicion.clash else ())]
        return [self.layout.names[field] for field in (self.layout.level_fields[suspicion.level], *context)]

    def _explanation(self, suspicion: Suspicion, own: list[Message], inputs: Inputs) -> Explanation:
        """`own` has the record's value in each of the suspicion's fields."""
        if suspicion.level in self.layout.other_levels:
            return Explanation((), Message("No known values clash."))
        names = self._names(suspicion)
        spans = [inputs.intervals[name] for name in names if name in inputs.intervals]
        dates = [name for span in spans for name in (*span.origin_fields, *span.end_fields)]
        fields = tuple(dict.fromkeys([*names, *dates]))
        if not suspicion.clash:
            unexpected = _UNEXPECTED if suspicion.is_counted else _UNCOUNTED
            text = unexpected if suspicion.is_worth_a_look else _LEAST_EXPECTED
            return Explanation(fields, Message(text, value=own[0]))
        is_proposable = suspicion.is_clearly_to_blame and names[0] not in inputs.intervals
        fitting = self._fitting_value(suspicion.clash) if is_proposable else ""
        reason = self._reason(suspicion.clash, own, inputs, is_excused=suspicion.is_excused)
        return Explanation(fields, reason, ((names[0], fitting),) if fitting else ())

    def _reason(self, clash: Clash, own: list[Message], inputs: Inputs, *, is_excused: bool) -> Message:
        def phrase(*traits: int) -> Message:
            return quoting.together([self._phrase(trait, inputs) for trait in traits])

        counted, group, seen, among, expected = count = self._count(clash)
        claim = _CLASHES if count.is_stark and not is_excused else _UNUSUAL
        said: dict[str, Any] = {"claim": Message(claim, value=own[0], context=quoting.together(own[1:]))}
        if [phrase(trait) for trait in (counted, *group)] == own:
            said["count"] = Message("it occurs in %(seen)s of %(among)s such records", seen=seen, among=among)
        else:
            said["count"] = Message(
                "%(value)s occurs in %(seen)s of the %(among)s records with %(context)s",
                value=phrase(counted),
                seen=seen,
                among=among,
                context=phrase(*group),
            )
        if expected:
            rounded = round(expected) if expected >= 10 else round(expected, 1)
            sentences = [Message("%(claim)s: %(count)s, against %(expected)s expected.", **said, expected=rounded)]
        else:
            sentences = [Message("%(claim)s: %(count)s.", **said)]
        usual, holders = self.commonest(group, counted)
        if holders >= max(TELLING_SHARE * among, 2 * seen, 2):
            text = _USUAL if 2 * holders > among else _COMMONEST
            sentences.append(Message(text, value=phrase(usual), count=holders, among=among))
        if is_excused:
            sentences.append(Message("That is rare, but it can be right."))
        if self.group.is_sampled:
            sentences.append(
                Message("These are counts in a sample of %(records)s records.", records=len(self.group.sample))
            )
        return Message("%(sentences)s", sentences=sentences)

    def _count(self, clash: Clash) -> Count:
        counted, group = clash.trait, clash.context
        if clash.support == "belongs_elsewhere":
            counted, group = clash.context[0], (clash.trait,)
        counts = self.counter.traits(group)
        among = int(counts[group[0]])
        expected = among * float(self.counter.traits(())[counted]) / len(self.group.sample)
        return Count(counted, group, int(counts[counted]), among, expected if clash.support == "below_chance" else 0)

    def _fitting_value(self, clash: Clash) -> str:
        """The one value that the networks expect and that nearly all such records hold, or ""."""
        if any(self.layout.traits[trait][1].kind == "missing" for trait in clash.context):
            # The gap may be what is wrong.
            return ""
        usual, count = self.commonest(clash.context, clash.trait)
        trait = self.layout.traits[usual][1]
        among = self.counter.traits(clash.context)[clash.context[0]]
        is_clear = self._count(clash).is_stark and usual == clash.usual and count >= CLEAR_SHARE * max(among, 10)
        return trait.text if is_clear and trait.upto in ("", trait.text) else ""

    def _commonest(self, among: Traits, instead_of: int) -> tuple[int, int]:
        """The trait that those records most often hold in the field of another, with its count."""
        field = self.layout.trait_fields[instead_of]
        counts = self.counter.levels(among)[self.layout.blocks[field]][:-1]
        return self.finder.own_trait(self.layout.starts[field] + counts.argmax()), int(counts.max())

    def _phrase(self, trait: int, inputs: Inputs) -> Message:
        field, described = self.layout.traits[trait]
        name = self.layout.names[field]
        if name not in inputs.intervals:
            return phrases.of_trait(name, described)
        if described.kind == "number" and not self.counter.levels(())[self.layout.other_levels[field]]:
            return Message("a date in %(column)s", column=name)
        return phrases.of_trait(name, described, inputs.intervals[name].origin_fields[0])
