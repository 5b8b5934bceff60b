from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.review.locking import lock_with_open_worklist
from reviewapp.review.models import Item, Standing
from reviewapp.review.standing.verdicts import StandingVerdicts
from reviewapp.review.tasks import refill_running_worklist

REOPENED = Action("record.reopened", _("Reopened a record"), hints_at_scores=True, shows_records=True)


def reopen_record(*, actor: User, verdicts: StandingVerdicts, row: int) -> None:
    """Withdraw all that was said of a record, so that the worklist asks again.

    Its twins keep their verdicts, and a closed study keeps its results.
    """
    extract = verdicts.index.extract
    if not (given := [verdict for verdict in verdicts.history.get(row, ()) if not verdict.withdrawn]):
        return
    leads = [verdict.lead_id for verdict in given]
    items = Item.objects.filter(Q(pk__in=leads) | Q(lead__in=leads), review__blind=False)
    record_ids = verdicts.index.source_ids([row])
    with transaction.atomic():
        lock_with_open_worklist(extract.source, Q(pk__in=items.values("review")))
        Standing.objects.filter(pk__in=[verdict.standing_id for verdict in given]).update(withdrawn_at=timezone.now())
        items.update(reopened=True)
        refill_running_worklist(extract.source)
        REOPENED.record(actor, extract, source=extract.source, record_ids=record_ids)
