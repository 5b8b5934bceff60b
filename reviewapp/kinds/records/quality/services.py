"""An analyst's choices about a source's quality, and the audit of what was read."""

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract, Source
from reviewapp.extracts.reporters import set_reporter_column
from reviewapp.kinds.records.quality.basis import offered_columns
from reviewapp.kinds.records.quality.breaks import Status, shown_breaks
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
    """They hold for all of the source's extracts. An empty one goes back to what the columns' meanings say."""
    if absent := [name for name in (reporter_column, time_column) if name and name not in offered_columns(extract)]:
        raise InputError("The column “%(name)s” cannot be chosen here.", name=absent[0])
    if reporter_column and reporter_column == time_column:
        raise InputError("The reporter and the time must be two columns.")
    source = _locked_source(extract)
    set_reporter_column(actor=actor, source=source, name=reporter_column)
    if time_column != source.time_column:
        source.time_column = time_column
        source.save(update_fields=["time_column"])
        TIME_COLUMN_SET.record(actor, source, source=source, column=time_column)
    current_check(extract)


@transaction.atomic
def decide_break(*, actor: User, extract: Extract, wanted: str, status: str, note: str = "") -> None:
    """Give the break with the `wanted` id a `Status`. The note is the explanation, or the question to its reporter."""
    source = _locked_source(extract)
    check = ready_check(extract)
    shown = next((each for each in shown_breaks(check) if each.id == wanted), None)
    if shown is None or status not in Status.values:
        raise StateError("The extract has no such break now. Its columns may have changed.")
    if status == shown.status and note == (shown.decision.note if shown.decision else ""):
        return
    if shown.decision and status != Status.OPEN:
        raise StateError("This break has been dealt with meanwhile. Open it again to change that.")
    found = shown.found
    if shown.decision:
        shown.decision.delete()
    elif status != Status.OPEN:
        place = {"reporter": found.group, "field": found.field, "period": found.period}
        column = check.glance.reporter_column
        BreakDecision.objects.create(source=source, reporter_column=column, note=note, decided_by=actor, **place)
    DECIDED.record(actor, extract, source=source, field=found.field, status=status)


def _locked_source(extract: Extract) -> Source:
    extract.source.refresh_from_db(from_queryset=Source.objects.select_for_update(no_key=True))
    return extract.source
