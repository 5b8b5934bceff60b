"""Which sources a built-in rule reads. Where several have a meaning, the rule is applied to each."""

from collections.abc import Iterator

from scoring.messages import Message
from scoring.oncology.meanings import CODINGS, MEANINGS
from scoring.records.classifications import TNM_MEANINGS, classifications
from scoring.records.rules.facts import Fact
from scoring.records.rules.family import Binding, BuiltInRule
from scoring.records.settings import Column, RecordSettings
from scoring.records.understood import (
    NONEXISTENT,
    NOTHING,
    UNLISTED,
    Source,
    date_in,
    nonexistent_dates,
    other_dates,
    sources_of,
    unlisted_codes,
)

OTHER_DATE, OTHER_CLINICAL_DATE, NONEXISTENT_OTHER = _OF_OTHER_DATES = (
    "other_date",
    "clinical_date",
    "nonexistent_other",
)
"""The names under which a rule reads each of the `other_dates`."""
MOST_CROSSED = 64
"""Where second columns and sets of TNM would pair up in more ways, each is paired with the first of the others."""


class Bindings:
    def __init__(self, settings: RecordSettings, today: str = "") -> None:
        self._settings = settings
        self._sources = {meaning: sources_of(meaning, settings) for meaning in MEANINGS.keys() - TNM_MEANINGS}
        for meaning, name in UNLISTED.items():
            self._sources[name] = [unlisted_codes(source, settings) for source in self._sources[meaning]]
        for meaning, name in NONEXISTENT.items():
            self._sources[name] = list(map(nonexistent_dates, self._sources[meaning]))
        self._sources |= {"coding": [_constant(settings.coding)], "today": [_constant(today)]}
        self._classifications = classifications(settings)
        self._other_dates = [_other_date(column, settings) for column in other_dates(settings)]
        self._facts: dict[tuple[Fact, tuple[Source, ...]], Source] = {}

    def of(self, rule: BuiltInRule) -> list[Binding]:
        """Every way to apply the rule, which is none if it cannot run."""
        if rule.lacking(self._settings):
            return []
        found = {}
        for chosen in self._choices(rule):
            binding = {name: self._fact(rule.family.facts[name], chosen) for name in rule.needs}
            if NOTHING not in binding.values():
                binding |= {name: self._fact(rule.family.facts[name], chosen) for name in rule.optional}
                found[tuple(binding.values())] = binding
        return list(found.values())

    def obstacle(self, rule: BuiltInRule) -> Message:
        """Why a rule has no binding."""
        if lacking := rule.lacking(self._settings):
            return lacking
        choices = [*self._choices(rule), *(each.own for each in self._classifications), self._at(0), *self._other_dates]
        needed = (rule.family.facts[name] for name in rule.needs)
        facts = [fact for fact in needed if all(self._fact(fact, chosen) is NOTHING for chosen in choices)]
        if not facts:
            return Message("Its columns belong to different TNM classifications.")
        if (meaning := facts[0].meanings[0]) in _OF_OTHER_DATES:
            return Message("No column holds a further date, such as that of an operation.")
        label = Message(MEANINGS[meaning])
        if meaning not in self._settings.meanings:
            return Message("No column has the meaning “%(meaning)s”.", meaning=label)
        if self._settings.coding not in CODINGS:
            return Message("The codes of “%(meaning)s” cannot be read until a coding system is chosen.", meaning=label)
        return Message("The chosen coding system has no codes for “%(meaning)s”.", meaning=label)

    def _choices(self, rule: BuiltInRule) -> Iterator[dict[str, Source]]:
        """A source for each meaning. Second columns go together, as a second morphology does with its behaviour."""
        needed = {meaning for name in (*rule.needs, *rule.optional) for meaning in rule.family.facts[name].meanings}
        sets = [each.borrowed | each.own for each in self._classifications if needed & each.own.keys()]
        if not needed.isdisjoint(_OF_OTHER_DATES):
            sets = self._other_dates
        positions = max((len(self._sources.get(meaning, ())) for meaning in needed), default=0) or 1
        for position in range(positions):
            crossed = sets if not position or positions * len(sets) <= MOST_CROSSED else sets[:1]
            yield from (self._at(position) | each for each in (crossed or [{}]))

    def _at(self, position: int) -> dict[str, Source]:
        return {meaning: of[position if position < len(of) else 0] for meaning, of in self._sources.items() if of}

    def _fact(self, fact: Fact, chosen: dict[str, Source]) -> Source:
        found = (chosen.get(meaning, NOTHING) for meaning in (*fact.meanings, *fact.extras))
        inputs = tuple(NOTHING if source.is_implied and fact.is_stated else source for source in found)
        present = [source for source in inputs[: len(fact.meanings)] if source is not NOTHING]
        if fact.meanings and not present:
            return NOTHING
        return self._facts.setdefault((fact, inputs), Source(present[0].fields if present else (), fact.read, inputs))


def _other_date(column: Column, settings: RecordSettings) -> dict[str, Source]:
    date = date_in(column.name, settings)
    clinical = date if column.role == "clinical" else NOTHING
    return {OTHER_DATE: date, OTHER_CLINICAL_DATE: clinical, NONEXISTENT_OTHER: nonexistent_dates(date)}


def _constant(value: str) -> Source:
    return Source((), lambda _: value, (NOTHING,))
