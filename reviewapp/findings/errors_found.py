"""How many errors were found in a source up to one of its extracts, and what has become of them."""

from dataclasses import dataclass

from reviewapp.findings.comparison import Fate, fate_of
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.queries.selectors import follow_ups_of, queries_by_row
from reviewapp.review.models import Outcome
from reviewapp.review.standing.verdicts import RecordVerdict


@dataclass(frozen=True)
class ErrorCounts:
    fixed: int
    """A field at fault has changed."""
    remaining: int
    gone: int
    """The extract no longer has the record."""
    confirmed: int
    """Findings that stand, but whose values the reporter has confirmed. They are not among the errors `found`."""

    @property
    def found(self) -> int:
        return self.fixed + self.remaining + self.gone


def count_errors(index: Index) -> ErrorCounts:
    """Count the source's errors from this extract alone.

    A fault found again counts once, a withdrawn one not at all.
    """
    verdicts = index.verdicts
    found = {each.standing_id: each for each in verdicts.given if _is_finding(each)}
    fixed = set()
    for row, history in verdicts.history.items():
        for verdict in history:
            if found.pop(verdict.standing_id, None) and fate_of(row, verdict, index) == Fate.FIXED:
                fixed.add((row, _fault(verdict)))
    follow_ups = follow_ups_of(index.extract).filter(status=Status.CONFIRMED_AT_SOURCE)
    once_confirmed = set(follow_ups.values_list("standing", flat=True))
    gone = {
        (each.trace.record_id or (each.trace.extract_id, each.trace.row), _fault(each))
        for each in found.values()
        if each.standing_id not in once_confirmed
    }
    standing = [query for query in queries_by_row(index).values() if query.findings]
    confirmed = sum(query.status == Status.CONFIRMED_AT_SOURCE for query in standing)
    return ErrorCounts(fixed=len(fixed), remaining=len(standing) - confirmed, gone=len(gone), confirmed=confirmed)


def _is_finding(verdict: RecordVerdict) -> bool:
    return verdict.outcome == Outcome.FINDING and not verdict.withdrawn


def _fault(verdict: RecordVerdict) -> frozenset[tuple[str, str | None]]:
    return frozenset((name, verdict.trace.values.get(name)) for name in verdict.concerns)
