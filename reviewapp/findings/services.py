from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract
from reviewapp.findings.index import Index
from reviewapp.findings.models import CORRECTION, FollowUp, Status
from reviewapp.findings.record import appearances, newest_of
from reviewapp.findings.selectors import Finding
from reviewapp.review.standing.reopening import reopen_record

VIEWED = Action("findings.viewed", _("Viewed findings"), shows_scores=True, shows_records=True)
COMPARED = Action(
    "findings.compared", _("Compared the findings of two extracts"), shows_scores=True, shows_records=True
)
STATUS_SET = Action("findings.status_set", _("Changed the status of findings"), hints_at_scores=True)


class Record(NamedTuple):
    source_id: str
    row: str = ""
    """As in the correction list, where it tells apart records whose id is missing or repeated."""


class Updated(NamedTuple):
    changed: int
    unknown_ids: list[str]
    """They belong to no finding of the extract, and were passed over."""


def record_view(actor: User, extract: Extract, shown: Iterable[Finding] = (), action: Action = VIEWED) -> None:
    action.record(actor, extract, source=extract.source, record_ids=[finding.source_id for finding in shown])


def reopen(*, actor: User, index: Index, position: int) -> None:
    """Reopen the record at this position, with what was said of it in later extracts."""
    newest, row = newest_of(appearances(index, position))
    reopen_record(actor=actor, verdicts=newest.verdicts, row=row)


@transaction.atomic
def set_statuses(*, actor: User, extract: Extract, changes: Iterable[tuple[Finding, Status]]) -> int:
    """Returns how many findings now have another status."""
    now = timezone.now()
    changed = []
    for finding, status in changes:
        if finding.status != status:
            follow_up = FollowUp(standing_id=finding.standing_id, status=finding.status, asked=[CORRECTION])
            follow_up.move_to(status, now=now, as_of=now)
            changed.append(follow_up)
    FollowUp.objects.bulk_create(
        changed,
        batch_size=1000,
        update_conflicts=True,
        update_fields=["status", "as_of", "sent_at", "answered_at", "changed_at"],
        unique_fields=["standing"],
    )
    if changed:
        given = sorted({follow_up.status for follow_up in changed})
        STATUS_SET.record(actor, extract, source=extract.source, findings=len(changed), statuses=given)
    return len(changed)


def set_statuses_by_id(
    *, actor: User, extract: Extract, findings: list[Finding], statuses: Mapping[Record, Status]
) -> Updated:
    by_id, by_row = defaultdict(list), {}
    for finding in findings:
        by_id[finding.source_id].append(finding)
        by_row[finding.source_id, str(finding.row + 1)] = [finding]
    changes, unknown = dict[int, tuple[Finding, Status]](), list[str]()
    for (written, row), status in statuses.items():
        # A CSV from here guards an id such as -A1 against spreadsheets with an apostrophe.
        source_id = written if written in by_id else written.removeprefix("'")
        meant = by_id.get(source_id, [])
        if not source_id or (row and len(meant) > 1):
            meant = by_row.get((source_id, row), [])
        changes |= {finding.row: (finding, status) for finding in meant}
        unknown += [] if meant else [source_id]
    return Updated(set_statuses(actor=actor, extract=extract, changes=changes.values()), unknown)
