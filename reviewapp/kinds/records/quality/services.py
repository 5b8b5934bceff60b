"""An analyst's choices about a source's quality, and the audit of what was read."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract
from reviewapp.extracts.reporters import set_reporter_column
from reviewapp.findings.queries.general import raise_query, withdraw_query
from reviewapp.findings.queries.selectors import Stage
from reviewapp.kinds.records.quality.basis import offered_columns
from reviewapp.kinds.records.quality.breaks import ShownBreak, Status, shown_breaks
from reviewapp.kinds.records.quality.decisions import place_of
from reviewapp.kinds.records.quality.models import BreakDecision, QualityCheck
from reviewapp.kinds.records.quality.tasks import current_check
from reviewapp.web.errors import StateError
from scoring.messages import InputError

TIME_COLUMN_SET = Action("source.time_column_set", _("Chose the column that places records in time"))
DECIDED = Action("break.decided", _("Changed the status of a coding break"), hints_at_scores=True)


def ready_check(extract: Extract) -> QualityCheck:
    check = current_check(extract)
    if check.job.stopped:
        raise StateError("The quality check has stopped. Try its job %(job)s again.", job=str(check.job.public_id))
    if not check.is_ready:
        raise StateError("The extract’s quality is still being checked. Ask again in a moment.")
    return check


@transaction.atomic
def choose_axes(*, actor: User, extract: Extract, reporter_column: str, time_column: str) -> None:
    """Set the source's reporter and time columns. An empty one goes back to what the columns' meanings say."""
    if absent := [name for name in (reporter_column, time_column) if name and name not in offered_columns(extract)]:
        raise InputError("The column “%(name)s” cannot be chosen here.", name=absent[0])
    if reporter_column and reporter_column == time_column:
        raise InputError("The reporter and the time must be two columns.")
    source = extract.source
    source.lock()
    set_reporter_column(actor=actor, source=source, name=reporter_column)
    if time_column != source.time_column:
        source.time_column = time_column
        source.save(update_fields=["time_column"])
        TIME_COLUMN_SET.record(actor, source, source=source, column=time_column)
    current_check(extract)


@transaction.atomic
def decide_break(*, actor: User, extract: Extract, wanted: str, status: str, note: str = "", seen: str = "") -> None:
    """Give the break with the `wanted` id a `Status`. The note is the explanation, or the question to its reporter.

    `seen` is the status that the actor saw. Explaining a queried break needs it, since that can withdraw the query.
    """
    source = extract.source
    source.lock()
    check = ready_check(extract)
    shown = next((each for each in shown_breaks(check) if each.id == wanted), None)
    if shown is None or status not in Status.values:
        raise StateError("The extract has no such break now. Its columns may have changed.")
    if status == shown.status and note == (shown.decision.note if shown.decision else ""):
        return
    if seen not in ("", shown.status):
        raise StateError("This break’s status has changed meanwhile. Look at it again.")
    if status == Status.OPEN:
        _reopen(actor, shown)
    elif shown.status == Status.OPEN:
        _decide(actor, shown, status, note)
    elif seen == shown.status == Status.QUERIED and status == Status.EXPLAINED:
        _explain_queried(actor, shown, note)
    else:
        raise StateError("This break is already queried or explained. Open it again first.")
    DECIDED.record(actor, extract, source=source, field=shown.found.field, status=status)


def _decide(actor: User, shown: ShownBreak, status: str, note: str) -> None:
    found, source, query = shown.found, shown.check.extract.source, None
    if status == Status.QUERIED:
        if not found.group:
            raise InputError("A break of all records has no reporter to ask.")
        seen = shown.message_to_reporter
        query = raise_query(actor=actor, source=source, reporter=found.group, seen=seen, question=note)
    BreakDecision.objects.create(
        source=source,
        reporter_column=shown.check.glance.reporter_column,
        reporter=found.group,
        field=found.field,
        period=found.period,
        value=place_of(found).value,
        is_explained=query is None,
        note=note,
        query=query,
        decided_by=actor,
    )


def _explain_queried(actor: User, shown: ShownBreak, note: str) -> None:
    """Explain a queried break. An answered query stays with it, and any other has become needless."""
    if shown.query_stage != Stage.ANSWERED:
        _reopen(actor, shown)
        _decide(actor, shown, Status.EXPLAINED, note)
    elif shown.decision:
        explained = {"is_explained": True, "note": note, "decided_by": actor, "decided_at": timezone.now()}
        BreakDecision.objects.filter(pk=shown.decision.pk).update(**explained)


def _reopen(actor: User, shown: ShownBreak) -> None:
    """Delete the break's decision. An answered query stays among the source's queries, so that no reply is lost."""
    if decision := shown.decision:
        decision.delete()
        if decision.query and shown.query_stage != Stage.ANSWERED:
            withdraw_query(actor=actor, query=decision.query)
