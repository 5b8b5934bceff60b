"""Raises and withdraws the queries that concern no single record."""

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Source
from reviewapp.findings.models import FollowUp, GeneralQuery
from reviewapp.web.errors import StateError
from scoring.messages import Message

RAISED = Action("query.raised", _("Raised a query for a reporter"), hints_at_scores=True)
WITHDRAWN = Action("query.withdrawn", _("Withdrew a query for a reporter"), hints_at_scores=True)


@transaction.atomic
def raise_query(*, actor: User, source: Source, reporter: str, seen: Message, question: str = "") -> GeneralQuery:
    """Store a general query, which goes out with the reporter's next workbook."""
    query = GeneralQuery.objects.create(
        source=source, reporter=reporter, seen=seen.to_json(), question=question, asked_by=actor
    )
    FollowUp.objects.create(general=query, changed_at=query.created_at)
    RAISED.record(actor, source, source=source)
    return query


@transaction.atomic
def withdraw_unanswered(*, actor: User, source: Source, key: str) -> None:
    """Withdraw the query with this key, whatever has become of what it asks about."""
    source.lock()
    unanswered = FollowUp.objects.filter(general__source=source, answered_at=None).select_related("general")
    if not (query := next((each.general for each in unanswered if each.key == key), None)):
        raise StateError("Only an unanswered query about no single record can be withdrawn. Look at it again.")
    withdraw_query(actor=actor, query=query)


@transaction.atomic
def withdraw_query(*, actor: User, query: GeneralQuery) -> None:
    """Delete a general query with its replies. A reply that comes later is passed over."""
    source = query.source
    source.lock()
    if GeneralQuery.objects.filter(pk=query.pk).delete()[0]:
        WITHDRAWN.record(actor, source, source=source)
