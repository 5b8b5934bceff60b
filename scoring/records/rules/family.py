"""What a built-in rule is, and how a family declares its rules.

    SITE = Family("site", translatable("Tumour site"))

    @SITE.error("female-prostate", translatable("A woman has …"), about=lambda topography: topography == "C61.9")
    def _prostate(sex: str, topography: str) -> Outcome:
        return sex == "female" and Message("A woman has a tumour of %(site)s.", site=topography)

A check's parameters name facts, the most suspect first. It runs once for each distinct combination in which all of them
are known. A parameter with the default "" may be unknown or have no column, and is not suspect.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from scoring.detector import Explanation
from scoring.messages import Message
from scoring.records.rules.facts import FACTS, Fact
from scoring.records.rules.rule import Rule, Severity
from scoring.records.settings import RecordSettings
from scoring.records.understood import Source, Understood
from scoring.values.coded import Coded, combinations

Binding = dict[str, Source]
"""The source of each fact of a rule. An optional fact without a column has `NOTHING`."""


class Fault(NamedTuple):
    reason: Message
    proposed: Mapping[str, str] = {}
    """The value that would fit, by fact. It is passed on where the fact has a `write` and a column to itself."""
    suspects: tuple[str, ...] = ()
    """The facts at fault, where they are not those that the rule needs."""


Outcome = Fault | Message | bool | None
"""What a check returns: something false if the values fit, and True if the rule's message says all."""
_Decorator = Callable[[Callable[..., Outcome]], Callable[..., Outcome]]


class Subgroup(NamedTuple):
    """The records with one value of a rule's `convention_by`, such as the melanomas."""

    rows: np.ndarray
    """The positions of those that fail the rule."""
    about: int
    """How many of them the rule is about."""


class Hits(NamedTuple):
    rule: "Rule | BuiltInRule"
    rows: np.ndarray
    """The positions of the records that fail the rule."""
    about: int
    """How many records the rule is about."""
    fields: tuple[str, ...]
    reason: Message
    """What is said of all these records."""
    parts: tuple["Hits", ...] = ()
    """Where a rule is applied to several sets of columns, the hits in each."""
    explain: Callable[[int], Explanation] | None = None
    subgroups: Mapping[str, Subgroup] = {}

    def explanation(self, row: int) -> Explanation:
        """Why one of the `rows` fails, with its own values where the rule words them."""
        return self.explain(row) if self.explain else Explanation(self.fields, self.reason)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class BuiltInRule:
    """A `Check` of one record, or a `PairRule`."""

    key: str
    family: "Family"
    severity: Severity
    message: str
    """General, for lists of rules."""
    needs: tuple[str, ...]
    """The facts without which it cannot run, the most suspect first."""
    optional: tuple[str, ...] = ()
    former_keys: tuple[str, ...] = ()
    """The rules of earlier releases that it continues. It is off where one of them was switched off."""

    def lacking(self, settings: RecordSettings) -> Message | None:
        """What it needs beside its facts, if the source lacks it."""
        return None

    def __repr__(self) -> str:
        return f"<rule {self.key}>"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Check(BuiltInRule):
    """A rule that looks at one record at a time."""

    check: Callable[..., Outcome]
    about: Callable[..., object] | None = None
    """Takes some of the facts, and says which records the rule is about. Of these, failing may be a habit."""
    screen: Callable[..., np.ndarray] | None = None
    """Where combinations are many: takes some of the facts as `Coded` columns, and marks all records that may fail."""
    convention_by: str = ""
    """A fact by whose value a registry may have its own convention, as for the site of melanomas."""

    def find(self, binding: Binding, understood: Understood) -> tuple[Hits, np.ndarray]:
        """The records that fail, and for each record whether the rule is about it."""
        facts = {name: understood.values(source) for name, source in binding.items()}
        concerned = np.logical_and.reduce([facts[name].known for name in self.needs])
        if self.about:
            concerned[concerned] = _holds(self.about, facts, np.flatnonzero(concerned))
        rows = np.flatnonzero(concerned & self.screen(*_taken(self.screen, facts)) if self.screen else concerned)
        rows = rows[_holds(self.check, facts, rows)]
        columns = list(dict.fromkeys(name for source in binding.values() for name in source.columns))

        def explain(row: int) -> Explanation:
            fault = self._fault(self.check(*(values[codes[row]] for codes, values in _taken(self.check, facts))))
            written = (self._written(name, value, binding, understood, row) for name, value in fault.proposed.items())
            suspects = (_stated(binding[name].fields, understood, row) for name in fault.suspects or self.needs)
            fields = tuple(dict.fromkeys(name for names in suspects for name in names))
            # A reason may quote more than the suspects. It names those columns, so that hiding one hides the reason.
            others = [name for name in columns if name not in fields]
            reason = Message(fault.reason.text, **fault.reason.values, rests_on=others) if others else fault.reason
            return Explanation(fields, reason, tuple(filter(None, written)))

        fields = fields_of(self.needs, binding)
        hits = Hits(self, rows, int(concerned.sum()), fields, Message(self.message), explain=explain)
        if self.convention_by and len(rows):
            hits = hits._replace(subgroups=_subgroups(facts[self.convention_by], rows, concerned))
        return hits, concerned

    def _fault(self, outcome: Outcome) -> Fault:
        if isinstance(outcome, Fault):
            return outcome
        return Fault(outcome if isinstance(outcome, Message) else Message(self.message))

    def _written(
        self, fact: str, value: str, binding: Binding, understood: Understood, row: int
    ) -> tuple[str, str] | None:
        """The fact's column, and the value as that column would have it."""
        write, source = self.family.facts[fact].write, binding[fact]
        if not (write and any(isinstance(each, Source) and each.inputs == source.fields for each in source.inputs)):
            return None
        codes, cells = understood.values(column := source.fields[0])
        return (column, written) if (written := write(value, cells[codes[row]])) else None


@dataclass(frozen=True, eq=False)
class Family:
    key: str
    label: str
    facts: Mapping[str, Fact] = field(default_factory=lambda: FACTS)
    rules: list[BuiltInRule] = field(default_factory=list)

    def error(self, key: str, message: str, **options: Any) -> _Decorator:
        """Declare a check of what is impossible. The options are `about`, `screen` and `former_keys`."""
        return self._declaring(key=key, severity="error", message=message, **options)

    def warning(self, key: str, message: str, **options: Any) -> _Decorator:
        """Declare a check of what is unlikely. It has the option `convention_by` too."""
        return self._declaring(key=key, severity="warning", message=message, **options)

    def _declaring(self, **settings: Any) -> _Decorator:
        def declare(check: Callable[..., Outcome]) -> Callable[..., Outcome]:
            parameters = signature(check).parameters.values()
            needs = tuple(each.name for each in parameters if each.default is each.empty)
            optional = tuple(each.name for each in parameters if each.name not in needs)
            self.rules.append(Check(family=self, needs=needs, optional=optional, check=check, **settings))
            return check

        return declare


def fields_of(facts: Sequence[str], binding: Binding) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for fact in facts for name in binding[fact].fields))


def _stated(fields: Sequence[str], understood: Understood, row: int) -> Sequence[str]:
    """Of the columns that give one fact, those that the record fills, or else all."""
    cells = {name: understood.values(name) for name in fields}
    return [name for name, (codes, values) in cells.items() if values[codes[row]]] or fields


def _subgroups(fact: Coded, failing: np.ndarray, concerned: np.ndarray) -> dict[str, Subgroup]:
    sizes = np.bincount(fact.codes[concerned])
    ordered = failing[np.argsort(fact.codes[failing], kind="stable")]
    codes, starts = np.unique(fact.codes[ordered], return_index=True)
    split = zip(codes.tolist(), np.split(ordered, starts[1:]), strict=True)
    return {fact.values[code]: Subgroup(rows, int(sizes[code])) for code, rows in split}


def _taken(function: Callable[..., object], facts: Mapping[str, Coded]) -> list[Coded]:
    code = function.__code__
    return [facts[name] for name in code.co_varnames[: code.co_argcount]]


def _holds(test: Callable[..., object], facts: Mapping[str, Coded], rows: np.ndarray) -> np.ndarray:
    if not len(rows):
        return np.zeros(0, bool)
    positions, arguments = combinations([Coded(codes.take(rows), values) for codes, values in _taken(test, facts)])
    return np.array(list(map(bool, map(test, *arguments)))).take(positions)
