from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract
from reviewapp.findings.models import FollowUp, Status
from reviewapp.findings.selectors import Finding

VIEWED = Action("findings.viewed", _("Viewed findings"), shows_scores=True)
COMPARED = Action("findings.compared", _("Compared the findings of two extracts"), shows_scores=True)
STATUS_SET = Action("findings.status_set", _("Changed the status of findings"), hints_at_scores=True)


class Updated(NamedTuple):
    changed: int
    unknown_ids: list[str]
    """They belong to no finding of the extract, and were passed over."""


@transaction.atomic
def set_statuses(*, actor: User, extract: Extract, changes: Iterable[tuple[Finding, Status]]) -> int:
    """Returns how many findings now have another status."""
    now = timezone.now()
    changed = [
        FollowUp(
            extract=extract,
            row=finding.row,
            source_id=finding.source_id,
            fingerprint=finding.fingerprint,
            status=status.value,
            changed_at=now,
        )
        for finding, status in changes
        if finding.status != status
    ]
    FollowUp.objects.bulk_create(
        changed,
        batch_size=1000,
        update_conflicts=True,
        update_fields=["fingerprint", "status", "changed_at"],
        unique_fields=["extract", "row"],
    )
    if changed:
        given = sorted({follow_up.status for follow_up in changed})
        STATUS_SET.record(actor, extract, source=extract.source, findings=len(changed), statuses=given)
    return len(changed)


def set_statuses_by_id(
    *, actor: User, extract: Extract, findings: list[Finding], statuses: Mapping[str, Status]
) -> Updated:
    known = {finding.source_id for finding in findings}
    # A CSV from here guards an id such as -A1 against spreadsheets with an apostrophe.
    given = {key if key in known else key.removeprefix("'"): status for key, status in statuses.items()}
    changes = [(finding, given[finding.source_id]) for finding in findings if finding.source_id in given]
    return Updated(
        set_statuses(actor=actor, extract=extract, changes=changes), [key for key in given if key not in known]
    )
