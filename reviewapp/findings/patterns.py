"""The patterns that an extract's findings fall into."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.http import Http404

from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.selectors import Finding, findings_of
from scoring.fault_patterns import Cause, Pattern, PatternFinder


class Group(NamedTuple):
    id: UUID
    """The id of one of its judged items, so that a link to the group holds no value."""
    pattern: Pattern
    findings: list[Finding]
    matching: dict[str, int]
    """The tally of the items in the whole extract that have the cause or the pattern."""
    columns: Sequence[str]
    cause: Cause | None

    @property
    def may_become_rule(self) -> bool:
        return self.cause.may_become_rule if self.cause else bool(self.pattern)


def groups_of(index: Index, findings: list[Finding], *, with_confirmed: bool = False) -> list[Group]:
    """The findings' patterns, largest first, without lone findings and values that the source confirmed as right."""
    own = [finding for finding in findings if not finding.verdict.pair_rule]
    faults = {finding.row: finding for finding in own if with_confirmed or finding.status != Status.CONFIRMED_AT_SOURCE}
    if not faults:
        return []
    shown = index.attributes(name for finding in findings for name in finding.shown)
    finder = PatternFinder(shown, {row: finding.fields for row, finding in faults.items()})
    groups = []
    for found in finder.groups(index.extract.kind.fault_causes(index)):
        members, matching = [faults[row] for row in found.faults], index.tally(found.matching)
        groups.append(Group(members[0].item.public_id, found.pattern, members, matching, found.columns, found.cause))
    return sorted(groups, key=lambda group: (-len(group.findings), -group.matching["items"], group.findings[0].row))


def group_with(groups: list[Group], item_id: UUID) -> Group:
    for group in groups:
        if any(finding.item.public_id == item_id for finding in group.findings):
            return group
    raise Http404


def chosen_findings(index: Index, *, status: str = "", pattern: UUID | None = None) -> list[Finding]:
    findings = findings_of(index)
    if pattern:
        findings = _in_pattern(index, findings, pattern)
    return [finding for finding in findings if status in ("", finding.status)]


def _in_pattern(index: Index, findings: list[Finding], item_id: UUID) -> list[Finding]:
    """The findings in this item's pattern. The address must last when the source confirms that item."""
    named = [finding for finding in findings if finding.item.public_id == item_id]
    if not named:
        raise Http404
    groups = groups_of(index, findings, with_confirmed=all(each.status == Status.CONFIRMED_AT_SOURCE for each in named))
    return next(
        (group.findings for group in groups if any(each.item is named[0].item for each in group.findings)), named
    )
