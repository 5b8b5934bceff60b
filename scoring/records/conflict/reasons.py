"""Says why a record is suspect, in counts that anyone can check against the records that the detector learned from."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from scoring.detector import Explanation
from scoring.messages import Message, translatable
from scoring.records.conflict.clashes import Clash, ClashFinder
from scoring.records.conflict.counting import TraitCounter, Traits
from scoring.records.conflict.model import Evidence, Model

WORTH_EXPLAINING = 1.5
"""A lesser conflict is within what sound records show."""
WORTH_A_LOOK = 4.0
"""A score of which no reason may say that nothing clashes."""

_CLASHES = translatable(
    "%(value)s clashes with %(context)s: it occurs in %(seen)s of %(among)s such records, "
    "against %(expected)s expected."
)
_UNUSUAL = translatable(
    "%(value)s is unusual with %(context)s: it occurs in %(seen)s of %(among)s such records, "
    "against %(expected)s expected."
)
_UNEXPECTED = translatable("%(value)s is unexpected given the rest of the record, though no one other value shows it.")
_LEAST_EXPECTED = translatable("No values clash clearly. The least expected is %(value)s.")
_USUAL = translatable("Usual there: %(value)s (%(count)s of %(among)s).")
_COMMONEST = translatable("Commonest there: %(value)s (%(count)s of %(among)s).")
_BELONGS = translatable("Records with %(suspect)s most often have %(value)s (%(count)s of %(among)s).")


class Reasons:
    def __init__(self, model: Model, sample: np.ndarray, *, sampled: bool) -> None:
        self.model = model
        self.layout = model.layout
        self.sampled = sampled
        self.counter = TraitCounter(model.layout, sample)
        self.finder = ClashFinder(self.counter)
        self.explain_clash = cache(self._explain_clash)
        self.explain_level = cache(self._explain_level)

    def explain(self, records: np.ndarray, evidence: Evidence) -> list[Explanation]:
        fields = evidence.blame.argmax(axis=1)
        suspects = records[np.arange(len(records)), fields]
        is_suspect = evidence.scores >= WORTH_A_LOOK
        explanations = list(map(self.explain_level, suspects.tolist(), is_suspect.tolist()))
        rows = np.flatnonzero(evidence.conflicts.max(axis=1) >= WORTH_EXPLAINING)
        instead = self.model.ensemble.likeliest(records[rows], fields[rows])
        for (level, fitting), alike in pd.Series(rows).groupby([suspects[rows], instead]):
            for row, clash in zip(alike, self.finder.find(records[alike], level, fitting), strict=True):
                if clash and (explained := self.explain_clash(clash)):
                    explanations[row] = explained
        return explanations

    def _explain_level(self, level: int, is_suspect: bool) -> Explanation:
        if level in self.layout.other_levels:
            return Explanation((), Message("No known values clash."))
        trait = self.finder.own_trait(level)
        reason = Message(_UNEXPECTED if is_suspect else _LEAST_EXPECTED, value=self._phrase((trait,)))
        return Explanation(self._names((trait,)), reason)

    def _explain_clash(self, clash: Clash) -> Explanation | None:
        records = len(self.counter.sample)
        counts = self.counter.traits(clash.context)
        seen = int(counts[clash.trait])
        among = int(counts[clash.context[0]])
        expected = among * float(self.counter.traits(())[clash.trait]) / records
        far_fewer = expected >= 2 * max(seen, 1)
        usual_context = {} if far_fewer else self._commonest((clash.trait,), instead_of=clash.context[0])
        if seen >= expected and (seen >= max(among / 4, 2) or not usual_context):
            # The counts would not bear the networks out, as happens in a small table.
            return None
        sentences = [
            Message(
                _CLASHES if far_fewer and seen <= max(among / 20, 2) else _UNUSUAL,
                value=self._phrase((clash.trait,)),
                context=self._phrase(clash.context),
                seen=seen,
                among=among,
                expected=round(expected) if expected >= 10 else round(expected, 1 if expected >= 0.1 else 3),
            )
        ]
        if usual := self._commonest(clash.context, instead_of=clash.trait):
            sentences.append(Message(_USUAL if 2 * usual["count"] > usual["among"] else _COMMONEST, **usual))
        if usual_context:
            sentences.append(Message(_BELONGS, suspect=self._phrase((clash.trait,)), **usual_context))
        if self.sampled:
            sentences.append(Message("These are counts in a sample of %(records)s records.", records=records))
        return Explanation(self._names((clash.trait, *clash.context)), Message("%(sentences)s", sentences=sentences))

    def _commonest(self, among: Traits, instead_of: int) -> dict[str, Any]:
        """What those records most often hold in field of a trait. Empty if they most often hold that trait itself."""
        field, trait = self.layout.traits[instead_of]
        counts = self.counter.levels(among)[self.layout.blocks[field]]
        level = int(counts.argmax())
        if level in (*trait.levels, len(counts) - 1) or counts[level] < 2:
            return {}
        value = self._phrase((self.finder.own_trait(self.layout.starts[field] + level),))
        return {"value": value, "count": int(counts[level]), "among": int(counts.sum())}

    def _names(self, traits: Traits) -> tuple[str, ...]:
        return tuple(self.layout.names[self.layout.traits[trait][0]] for trait in traits)

    def _phrase(self, traits: Traits) -> Message:
        if len(traits) == 2:
            return Message("%(first)s and %(second)s", first=self._phrase(traits[:1]), second=self._phrase(traits[1:]))
        (column,) = self._names(traits)
        trait = self.layout.traits[traits[0]][1]
        match trait.kind:
            case "missing":
                return Message("missing %(column)s", column=column)
            case "number":
                return Message("a number in %(column)s", column=column)
            case "starts":
                return Message("%(column)s starting with “%(part)s”", column=column, part=trait.text)
            case "ends":
                return Message("%(column)s ending in “%(part)s”", column=column, part=trait.text)
            case "between" if trait.text != trait.upto:
                return Message("%(column)s from %(low)s to %(high)s", column=column, low=trait.text, high=trait.upto)
        return Message("%(column)s “%(value)s”", column=column, value=trait.text)
