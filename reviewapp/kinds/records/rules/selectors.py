"""A source's rules, and what they match in one of its extracts."""

from collections.abc import Sequence
from typing import NamedTuple, Self
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract, Source
from reviewapp.findings.index import Index
from reviewapp.kinds.records.rules.hits import all_hits, shown_settings
from reviewapp.kinds.records.rules.models import BUILT_IN_BY_KEY, OwnRule, SwitchedOff
from reviewapp.kinds.records.stored import record_settings
from reviewapp.web.text import render_message
from scoring.messages import Message
from scoring.records.column_values import listed_spellings
from scoring.records.rules import BUILT_IN, FAMILIES, SEVERITIES, BuiltInRule, Condition, Hits, Rule, RuleBook
from scoring.records.rules.built_in import current_keys
from scoring.records.rules.detector import trust
from scoring.records.rules.rule_file import RELATION_KEY

COMMONEST_VALUES = 12


class Line(NamedTuple):
    rule: Rule | BuiltInRule
    own: OwnRule | None
    is_on: bool
    obstacle: Message | None = None
    matching: dict[str, int] | None = None
    is_practice: bool = False
    """So many records fail the rule that it has lost most of its weight."""

    @property
    def text(self) -> str:
        return self.rule.message if self.own else render_message(Message(self.rule.message))

    @property
    def matches(self) -> int:
        return self.matching["items"] if self.matching else 0

    @property
    def severity_label(self) -> str:
        return SEVERITIES[self.rule.severity]


class Group(NamedTuple):
    """A family's rules, or the source's own."""

    label: str
    failed: list[Line]
    """Errors first, and then those that most records fail."""
    silent: list[Line]
    blocked: list[Line]

    @classmethod
    def of(cls, label: str, lines: Sequence[Line]) -> Self:
        return cls(
            label,
            sorted((line for line in lines if line.matches), key=_gravity, reverse=True),
            [line for line in lines if line.matching and not line.matches],
            sorted((line for line in lines if line.obstacle), key=lambda line: str(line.obstacle)),
        )


class ColumnHint(NamedTuple):
    name: str
    commonest: list[tuple[str, int]]
    absent: list[str]
    """Listed in a condition, but in no record."""


def own_rules(source: Source) -> QuerySet[OwnRule]:
    return OwnRule.objects.filter(source=source)


def own_rule(extract: Extract, public_id: UUID) -> OwnRule:
    return get_object_or_404(own_rules(extract.source), public_id=public_id)


def switches(source: Source) -> QuerySet[SwitchedOff]:
    return SwitchedOff.objects.filter(source=source, key__in=BUILT_IN_BY_KEY)


def relation_switches(source: Source) -> QuerySet[SwitchedOff]:
    return SwitchedOff.objects.filter(source=source, key__regex=f"^{RELATION_KEY}$")


def is_practice(hits: Hits, extract: Extract) -> bool:
    """Whether so many records fail the rule that it has lost most of its weight."""
    return trust(hits, extract.item_count, own=isinstance(hits.rule, Rule)) < 0.5


def switched_off(source: Source) -> list[str]:
    return current_keys(switches(source).values_list("key", flat=True))


def rule_lines(index: Index) -> list[Line]:
    """The source's own rules, then the built-in ones."""
    source = index.extract.source
    own, off = (
        {row.rule: row for row in own_rules(source).defer("shaped_by").prefetch_related("quotes")},
        switched_off(source),
    )
    book = RuleBook(shown_settings(index.extract.settings), list(own))
    listed: list[tuple[Rule | BuiltInRule, OwnRule | None]] = [*own.items(), *((rule, None) for rule in BUILT_IN)]
    lines = {rule: Line(rule, row, rule.key not in off, book.blocked.get(rule)) for rule, row in listed}
    for hits in all_hits(index, book):
        weak = is_practice(hits, index.extract)
        matching = index.tally(hits.rows, hits.rule.key if hits.rule in book.pairs else "")
        lines[hits.rule] = lines[hits.rule]._replace(matching=matching, is_practice=weak)
    return list(lines.values())


def by_family(built_in: Sequence[Line]) -> list[Group]:
    """The family with the gravest failures comes first."""
    groups = (Group.of(family.label, [line for line in built_in if line.rule in family.rules]) for family in FAMILIES)
    return sorted(groups, key=lambda group: list(map(_gravity, group.failed)), reverse=True)


def _gravity(line: Line) -> tuple[bool, bool, int]:
    return not line.is_practice, line.rule.severity == "error", line.matches


def running_rules(extract: Extract) -> RuleBook:
    own = [row.rule for row in own_rules(extract.source).defer("shaped_by")]
    return RuleBook.without(switched_off(extract.source), shown_settings(extract.settings), own)


def rule_failures(extract: Extract) -> dict[str, np.ndarray]:
    failures: dict[str, np.ndarray] = {}
    for hits in all_hits(StoredIndex(extract), running_rules(extract)):
        name = render_message(hits.reason)
        failures[name] = np.union1d(failures[name], hits.rows) if name in failures else hits.rows
    return failures


def column_hints(index: Index, conditions: Sequence[Condition]) -> list[ColumnHint]:
    hints = []
    settings = record_settings(index.extract.settings)
    for name, column in index.attributes(condition.column for condition in conditions).items():
        counts = column.value_counts()
        present = {value.casefold() for value in counts.index}
        listed = [each for each in conditions if each.column == name and each.test in ("is_one_of", "is_not_one_of")]
        absent = [
            value
            for each in listed
            for value in each.values
            if present.isdisjoint(map(str.casefold, listed_spellings(value, settings.column(each.column), settings)))
        ]
        hints.append(ColumnHint(str(name), list(counts.head(COMMONEST_VALUES).items()), absent))
    return hints
