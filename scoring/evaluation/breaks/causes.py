"""One change of practice shows in several values and fields. Only the field that explains the others is reported."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from msgspec.structs import replace

from scoring.evaluation.breaks.cases import Cases, Field, cross_table
from scoring.evaluation.breaks.found import Break
from scoring.evaluation.breaks.shares import LEAST_SHARE

EXPLAINED = 0.5
"""A field explains a break if its own change would by itself make so much of that break."""
MOST_REPORTED = 500
"""Nobody reads more, and each further one is compared with all of its reporter's."""
SAMPLE_ROWS = 200_000
OPPOSITE_PART = 0.2
"""A value that moved the other way is named if it makes up so much of the break."""
_SITES = ""
"""The name under which the coarsest strata of the mix of cases are a field. No column has it."""


def one_for_each_cause(found: Sequence[Break], cases: Cases, fields: Sequence[Field]) -> list[Break]:
    """The breaks that no other explains, strongest first."""
    causes = _Causes(cases, fields)
    reported: list[Break] = []
    for candidate in _one_for_each_field(found, causes)[: 4 * MOST_REPORTED]:
        for place, earlier in enumerate(reported):
            if not _may_cause(earlier, candidate):
                continue
            follows = causes.explains(earlier.field, candidate)
            if _may_cause(candidate, earlier) and not follows and causes.explains(candidate.field, earlier):
                related = (earlier.field, *earlier.related)
                reported[place] = replace(candidate, strength=earlier.strength, related=related)
                break
            if follows:
                if _may_cause(candidate, earlier):
                    reported[place] = replace(
                        earlier, related=tuple(dict.fromkeys([*earlier.related, candidate.field]))
                    )
                break
        else:
            reported.append(candidate)
    strongest = sorted(
        (each for each in reported if not causes.follows_the_sites(each)), key=lambda each: -each.strength
    )
    return [replace(each, opposite=causes.opposite_values(each)) for each in strongest[:MOST_REPORTED]]


def _one_for_each_field(found: Sequence[Break], causes: "_Causes") -> list[Break]:
    """Where one value rises, others fall. A reporter's jump also makes it differ from its peers.

    Jumps come before differences, and those of all records before a reporter's.
    """
    kept: dict[str, list[Break]] = {}
    for candidate in sorted(found, key=lambda each: (each.form == "peers", each.group != "", -_clarity(each))):
        others = kept.setdefault(candidate.field, [])
        if not any(causes.covers(earlier, candidate) for earlier in others):
            others.append(candidate)
    reported = (each for others in kept.values() for each in others)
    return sorted(reported, key=lambda each: (each.form == "peers", -each.strength))


def _clarity(found: Break) -> float:
    """Of a rise and a fall that are equally strong, the rise says what is coded now."""
    return found.strength * (1.01 if found.after > found.before else 1)


def _may_cause(earlier: Break, candidate: Break) -> bool:
    """Whether the first concerns the reporter and the time of the second."""
    if candidate.form == "peers":
        return earlier.group == candidate.group
    return earlier.group in ("", candidate.group) and not _turns(earlier).isdisjoint(_turns(candidate))


def _turns(found: Break) -> set[str]:
    """The periods around the beginning of a change and, for an episode, its end."""
    if found.form == "peers":
        return set()
    labels = [point.label for point in found.points]
    start = labels.index(found.changed[0])
    last_usual = max(place for place, label in enumerate(labels[:start]) if label in found.usual)
    end = labels.index(found.changed[-1]) + 1 if found.form == "episode" else start
    return set(labels[last_usual : end + 1])


class _Causes:
    def __init__(self, cases: Cases, fields: Sequence[Field]) -> None:
        self._cases = cases
        sites = Field(_SITES, cases.mix[0], [""] * int(cases.mix[0].max()))
        self._fields = {field.name: field for field in (*fields, sites)}
        self._counts = cache(lambda name: cases.counts(self._fields[name]))
        self._shares = cache(self._shares_given)

    def covers(self, earlier: Break, found: Break) -> bool:
        """Whether a break tells another of the same field too. One of all records does if they moved the same way."""
        if not _may_cause(earlier, found) or earlier.group == found.group:
            return _may_cause(earlier, found)
        counts = self._counts(found.field).sum(0)
        sides = (counts[np.isin(self._cases.periods, side)].sum(0) for side in (earlier.usual, earlier.changed))
        before, after = (side[self._fields[found.field].labels.index(found.value)] / side.sum() for side in sides)
        return bool((after - before) * np.sign(found.after - found.before) >= LEAST_SHARE)

    def explains(self, name: str, found: Break) -> bool:
        """Whether the field's distribution, in the same records, predicts the change or the difference."""
        shares = self._shares(name, found.field)[:, self._fields[found.field].labels.index(found.value)]
        return bool(self._shift(name, found) @ shares / (found.after - found.before) >= EXPLAINED)

    def follows_the_sites(self, found: Break) -> bool:
        """Whether a jump is only a change in the mix of cases, which the fields of the site tell."""
        is_exempt = found.form == "peers" or self._fields[found.field].is_of_the_site
        return not is_exempt and self.explains(_SITES, found)

    def opposite_values(self, found: Break) -> tuple[str, ...]:
        labels = self._fields[found.field].labels
        parts = self._shift(found.field, found)[: len(labels)] / (found.before - found.after)
        opposite = [labels[at] for at in np.argsort(-parts) if parts[at] >= OPPOSITE_PART]
        return tuple(opposite) if len(labels) > 2 else ()

    def _shift(self, name: str, found: Break) -> np.ndarray:
        """How the share of each of a field's values differs between the two sides of a break."""
        counts, groups, periods = self._counts(name), np.array(self._cases.groups), self._cases.periods
        own = counts[groups == found.group].sum(0) if found.group else counts.sum(0)
        if found.form == "peers":
            before, after = counts.sum((0, 1)) - own.sum(0), own.sum(0)
        else:
            before, after = (own[np.isin(periods, side)].sum(0) for side in (found.usual, found.changed))
        return after / after.sum() - before / before.sum()

    def _shares_given(self, given: str, name: str) -> np.ndarray:
        cause, effect = self._fields[given], self._fields[name]
        step = len(cause.codes) // SAMPLE_ROWS + 1
        table = cross_table(cause.codes[::step], effect.codes[::step], cause.size, effect.size)
        return table / np.maximum(table.sum(1, keepdims=True), 1)
