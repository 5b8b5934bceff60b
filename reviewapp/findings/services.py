from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract
from reviewapp.findings.index import Index
from reviewapp.findings.record import appearances, newest_of
from reviewapp.findings.selectors import Finding
from reviewapp.review.standing.reopening import reopen_record

VIEWED = Action("findings.viewed", _("Viewed findings"), shows_scores=True, shows_records=True)
COMPARED = Action(
    "findings.compared", _("Compared the findings of two extracts"), shows_scores=True, shows_records=True
)


def record_view(actor: User, extract: Extract, shown: Iterable[Finding] = (), action: Action = VIEWED) -> None:
    action.record(actor, extract, source=extract.source, record_ids=[finding.source_id for finding in shown])


def reopen(*, actor: User, index: Index, position: int) -> None:
    """Reopen the record at this position, with what was said of it in later extracts."""
    newest, row = newest_of(appearances(index, position))
    reopen_record(actor=actor, verdicts=newest.verdicts, row=row)
