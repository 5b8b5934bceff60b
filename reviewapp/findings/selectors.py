"""An extract's findings, one for each record, and the patterns that they fall into."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.http import Http404

from reviewapp.extracts.data import fingerprint_text
from reviewapp.extracts.kinds import Kind, listable
from reviewapp.findings.index import Index
from reviewapp.findings.models import FollowUp, Status
from reviewapp.review.judged import deciding_verdicts, marked_fields, with_verdicts
from reviewapp.review.models import Item, Outcome, Verdict
from scoring.fault_patterns import Pattern, PatternFinder


@dataclass(frozen=True, slots=True)
class Finding:
    row: int
    source_id: str
    fingerprint: str
    status: Status
    item: Item
    """The judged item, which may be a twin."""
    kind: Kind

    @property
    def fields(self) -> list[str]:
        """Those that the expert marked, or else the shown ones among a worklist's hints."""
        suspects, shown = self.item.suspect_fields, self.item.shown
        return marked_fields(self.item) or [name for name in suspects if any(name == each["name"] for each in shown)]

    @property
    def values(self) -> dict[str, str]:
        """As written: of the faulty fields and the kind's correction, or of all filled ones where there is neither."""
        shown = {entry["name"]: str(entry["value"]) for entry in listable(self.item.shown)}
        faulty = {name: shown[name] for name in self.fields if name in shown}
        correction = self.kind.correction(self.item.answer, self.item.concealed)
        return (faulty | correction) or {name: value for name, value in shown.items() if value}

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """`values` for a template, where a column called "items" would hide the method."""
        return list(self.values.items())

    @property
    def note(self) -> str:
        return "\n".join(dict.fromkeys(verdict.note for verdict in deciding_verdicts(self.item) if verdict.note))

    @property
    def details(self) -> dict[str, str]:
        return {name: text for verdict in deciding_verdicts(self.item) for name, text in verdict.details.items()}

    @property
    def simulated(self) -> bool:
        return any(verdict.origin == Verdict.Origin.SIMULATED for verdict in deciding_verdicts(self.item))


class Group(NamedTuple):
    id: UUID
    """That of one of its judged items, so that a link to the group holds no value."""
    pattern: Pattern
    findings: list[Finding]
    matching: dict[str, int]
    """The tally of the items in the whole extract that have the pattern."""


def findings_of(index: Index) -> list[Finding]:
    """In the order of the file."""
    found = index.judged[index.judged["outcome"] == Outcome.FINDING]
    confirmed = with_verdicts(Item.objects.filter(outcome=Outcome.FINDING).defer("variables", "reason"))
    items = confirmed.in_bulk(found["item_id"].unique().tolist())
    rows, item_ids, status_of = found.index.tolist(), found["item_id"].tolist(), _statuses(index)
    records = zip(rows, index.source_ids(rows), map(fingerprint_text, index.fingerprints[rows]), strict=True)
    return [
        Finding(*record, status_of(*record[:2]), items[item_id], index.extract.kind)
        for record, item_id in zip(records, item_ids, strict=True)
        if item_id in items  # An expert may just have changed the answer.
    ]


def _statuses(index: Index) -> Callable[[int, str], Status]:
    """By row and id. The extract's own count first, and else the latest on the same id and values."""
    given = FollowUp.objects.filter(extract__source=index.extract.source).order_by("changed_at")
    own = dict(given.filter(extract=index.extract).values_list("row", "status"))
    before = given.filter(extract__lt=index.extract.pk).values_list("source_id", "fingerprint", "status")
    earlier = {(source_id, key): (age, status) for age, (source_id, key, status) in enumerate(before)}

    def status_of(row: int, source_id: str) -> Status:
        records = ((source_id, fingerprint_text(version[row])) for version in index.fingerprint_versions)
        return Status(own.get(row) or max(earlier.get(record, (-1, Status.OPEN)) for record in records)[1])

    return status_of


def groups_of(index: Index, findings: list[Finding]) -> list[Group]:
    """Largest first. It leaves out findings with no faulty field, and values that the source confirmed as right."""
    faults = {finding.row: finding for finding in findings if finding.status != Status.CONFIRMED_AT_SOURCE}
    if not faults:
        return []
    shown = index.attributes(entry["name"] for finding in findings for entry in finding.item.shown)
    finder = PatternFinder(shown, {row: finding.fields for row, finding in faults.items()})
    grouped = defaultdict(list)
    for row, pattern in finder.patterns().items():
        grouped[pattern].append(faults[row])
    groups = [
        Group(members[0].item.public_id, pattern, members, index.tally(finder.rows_of(pattern)))
        for pattern, members in grouped.items()
    ]
    return sorted(groups, key=lambda group: (-len(group.findings), -group.matching["items"], group.pattern))


def group_with(groups: list[Group], item_id: UUID) -> Group:
    for group in groups:
        if any(finding.item.public_id == item_id for finding in group.findings):
            return group
    raise Http404


def chosen_findings(index: Index, *, status: str = "", pattern: UUID | None = None) -> list[Finding]:
    findings = findings_of(index)
    if pattern:
        findings = group_with(groups_of(index, findings), pattern).findings
    return [finding for finding in findings if status in ("", finding.status)]
