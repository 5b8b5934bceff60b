"""Applies the built-in rules and a source's own to its columns."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from scoring.messages import InputError, Message
from scoring.oncology.codings import WORDS, code_table
from scoring.oncology.meanings import CODINGS, MEANINGS
from scoring.records.rules.built_in import BUILT_IN
from scoring.records.rules.engine import Coded, Columns, failing_rows
from scoring.records.rules.facts import FACTS, Fact
from scoring.records.rules.rule import Rule
from scoring.records.settings import RecordSettings
from scoring.values.distinct import distinct_rows, distinct_values


class Hits(NamedTuple):
    rule: Rule
    rows: np.ndarray
    """The positions of the records that fail the rule."""
    about: int
    """How many records meet all conditions but the last."""
    fields: tuple[str, ...]
    reason: Message


class RuleBook:
    def __init__(self, settings: RecordSettings, own: Sequence[Rule] = (), built_in: Sequence[Rule] = BUILT_IN) -> None:
        for rule in own:
            rule.check()
        self.settings = settings
        obstacles = {rule: self._built_in_obstacle(rule) for rule in built_in} | {
            rule: self._own_obstacle(rule) for rule in own
        }
        self.blocked = {rule: why for rule, why in obstacles.items() if why}
        """The rules that cannot run, each with the reason."""
        self.built_in = [rule for rule in built_in if rule not in self.blocked]
        self.own = [rule for rule in own if rule not in self.blocked]

    @classmethod
    def without(cls, switched_off: Sequence[str], settings: RecordSettings, own: Sequence[Rule]) -> Self:
        """Leaves out the built-in rules with these keys."""
        return cls(settings, own, [rule for rule in BUILT_IN if rule.key not in switched_off])

    def apply(self, data: pd.DataFrame) -> Iterator[Hits]:
        """The hits of each rule that can run, on records from `prepare.cleaned`."""

        @cache
        def column(name: str) -> Coded:
            if name not in data:
                raise InputError("The table lacks the column “%(name)s”, which a rule needs.", name=name)
            return _narrow(*distinct_values(data[name]))

        @cache
        def fact(name: str) -> Coded:
            return self._read(FACTS[name], column, len(data))

        for rule in self.built_in:
            fields = dict.fromkeys(name for fact_name in rule.columns for name in self._sources(FACTS[fact_name])[:1])
            yield Hits(rule, *failing_rows(rule, fact, len(data)), tuple(fields), Message(rule.message))
        for rule in self.own:
            reason = Message("%(text)s", text=rule.message)
            yield Hits(rule, *failing_rows(rule, column, len(data)), tuple(rule.columns), reason)

    def _own_obstacle(self, rule: Rule) -> Message | None:
        kept = self.settings.named("variable", "number", "unscored")
        if absent := [name for name in rule.columns if name not in kept]:
            return Message("The source has no column “%(name)s”.", name=absent[0])
        return None

    def _built_in_obstacle(self, rule: Rule) -> Message | None:
        unknown = [fact for name in rule.columns if (fact := FACTS[name]).meanings and not self._sources(fact)]
        if not unknown:
            return None
        meaning, coding = unknown[0].meanings[0], self.settings.coding
        label = Message(MEANINGS[meaning])
        if meaning not in self.settings.meanings:
            return Message("No column has the meaning “%(meaning)s”.", meaning=label)
        if coding not in CODINGS:
            return Message("The codes of “%(meaning)s” cannot be read until a coding system is chosen.", meaning=label)
        return Message("The chosen coding system has no codes for “%(meaning)s”.", meaning=label)

    def _column_of(self, meaning: str) -> str | None:
        readable = meaning not in WORDS or code_table(meaning, self.settings.coding) is not None
        return self.settings.meanings.get(meaning) if readable else None

    def _sources(self, fact: Fact) -> list[str]:
        return [name for meaning in fact.meanings if (name := self._column_of(meaning))]

    def _read(self, fact: Fact, column: Columns, size: int) -> Coded:
        parts = [self._in_words(meaning, column, size) for meaning in (*fact.meanings, *fact.extras)]
        combinations, codes = distinct_rows(np.column_stack([part.codes for part in parts]))
        texts = [
            [part.values[code] for code in found] for part, found in zip(parts, combinations.T.tolist(), strict=True)
        ]
        return _narrow(codes, list(map(fact.read, *texts)))

    def _in_words(self, meaning: str, column: Columns, size: int) -> Coded:
        if not (name := self._column_of(meaning)):
            return Coded(np.zeros(size, np.uint8), [""])
        codes, values = column(name)
        values = [value.strip().lower() for value in values]
        table = code_table(meaning, self.settings.coding)
        return Coded(codes, values if table is None else [table.get(value, "") for value in values])


def _narrow(codes: np.ndarray, values: list[str]) -> Coded:
    return Coded(codes.astype(np.min_scalar_type(-len(values) - 1)), values)
