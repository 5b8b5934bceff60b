"""Applies the built-in rules and a source's own to its columns."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Self

import numpy as np
import pandas as pd

from scoring.messages import Message
from scoring.records.rules.bindings import Bindings
from scoring.records.rules.built_in import BUILT_IN, current_keys
from scoring.records.rules.columns import Columns
from scoring.records.rules.engine import obstacle, own_hits, with_date_parts
from scoring.records.rules.families.pairs import PairRule
from scoring.records.rules.family import Binding, BuiltInRule, Check, Hits
from scoring.records.rules.rule import Rule
from scoring.records.settings import RecordSettings
from scoring.records.understood import Understood, other_dates
from scoring.values.dates import latest_day


class RuleBook:
    def __init__(
        self, settings: RecordSettings, own: Sequence[Rule] = (), built_in: Sequence[BuiltInRule] = BUILT_IN
    ) -> None:
        for rule in own:
            rule.check()
        self.settings = settings
        bindings = Bindings(settings)
        found = {rule: bindings.of(rule) for rule in built_in}
        self.blocked: dict[Rule | BuiltInRule, Message] = {
            rule: bindings.obstacle(rule) for rule in built_in if not found[rule]
        }
        """The rules that cannot run, each with the reason."""
        self.blocked |= {rule: why for rule in own if (why := obstacle(rule, settings))}
        self.built_in = [rule for rule in built_in if found[rule] and isinstance(rule, Check)]
        self.pairs = [rule for rule in built_in if found[rule] and isinstance(rule, PairRule)]
        self.own = [rule for rule in own if rule not in self.blocked]

    @classmethod
    def without(cls, switched_off: Sequence[str], settings: RecordSettings, own: Sequence[Rule]) -> Self:
        """Leaves out the built-in rules with these keys."""
        off = current_keys(switched_off)
        return cls(settings, own, [rule for rule in BUILT_IN if rule.key not in off])

    @property
    def columns(self) -> list[str]:
        """The columns that the rules may read."""
        dates = (column.name for column in other_dates(self.settings))
        built_in = [*self.settings.with_any_meaning, *dates] if self.built_in else []
        return list(
            dict.fromkeys(
                [*built_in, *(name for rule in self.own for name in with_date_parts(rule.columns, self.settings))]
            )
        )

    def apply(self, data: pd.DataFrame, as_of: date | None = None) -> Iterator[Hits]:
        """The hits of each rule that can run, on records from `prepare.cleaned`. The future begins after `as_of`."""
        today = latest_day(as_of)
        understood, bindings = Understood(data), Bindings(self.settings, today)
        for rule in self.built_in:
            yield _built_in_hits(rule, bindings.of(rule), understood)
        columns = Columns(understood, self.settings, today)
        for own in self.own:
            yield own_hits(own, columns)


def _built_in_hits(rule: Check, bindings: list[Binding], understood: Understood) -> Hits:
    parts, concerned = zip(*(rule.find(binding, understood) for binding in bindings), strict=True)
    if len(parts) == 1:
        return parts[0]
    at_fault = [part for part in parts if len(part.rows)] or parts
    fields = tuple(dict.fromkeys(name for part in at_fault for name in part.fields))
    rows = np.unique(np.concatenate([part.rows for part in parts]))
    return Hits(rule, rows, int(np.logical_or.reduce(concerned).sum()), fields, Message(rule.message), parts)
