"""An analyst accepts, changes and removes a source's ranges."""

from math import isfinite

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.models import Extract, Source
from reviewapp.kinds.observations.models import AcceptedRange
from reviewapp.kinds.observations.ranges.selectors import accepted_ranges, judged_values, profiled_measures
from reviewapp.web.errors import StateError
from scoring.messages import InputError
from scoring.observations.measures import measure_of
from scoring.observations.ranges import Range
from scoring.observations.robust.accepted import count_outside

ACCEPTED = Action("range.accepted", _("Accepted a range"), shows_scores=True)
REMOVED = Action("range.removed", _("Removed an accepted range"), hints_at_scores=True)

NO_RANGE = "none"
"""The version of a code and unit that has no accepted range."""


def accept_range(*, actor: User, extract: Extract, wanted: Range, seen: str = "") -> tuple[AcceptedRange, int]:
    """Store a range, and count the extract's values outside it. `seen` is the version that the analyst read."""
    limits = [limit for limit in (wanted.low, wanted.high) if limit is not None]
    if not limits or not all(map(isfinite, limits)):
        raise InputError("Give a number for the low limit, the high one, or both.")
    if limits != sorted(limits):
        raise InputError("The low limit is above the high one.")
    source, measure = extract.source, measure_of(wanted.code, wanted.unit)
    if measure not in profiled_measures(extract) and measure not in accepted_ranges(source):
        raise InputError("The extract has no numbers of this code and unit. Write them as its overview does.")
    judged = {value.item_id for value in judged_values(source) if value.measure == measure}
    outside = count_outside(wanted, ExtractData.of(extract).dataset.measurements)
    with transaction.atomic():
        row = _locked(source, wanted, seen) or AcceptedRange(source=source, code=wanted.code, unit=wanted.unit)
        row.low, row.high, row.accepted_by = wanted.low, wanted.high, actor
        row.shaped_by = sorted(judged.union(row.shaped_by))
        row.save()
        ACCEPTED.record(actor, source, source=source, code=row.code, unit=row.unit, low=row.low, high=row.high)
    return row, outside


@transaction.atomic
def remove_range(*, actor: User, source: Source, code: str, unit: str = "", seen: str = "") -> None:
    if row := _locked(source, Range(code, unit, None, None), seen):
        REMOVED.record(actor, source, source=source, code=row.code, unit=row.unit)
        row.delete()


def _locked(source: Source, wanted: Range, seen: str) -> AcceptedRange | None:
    """The stored range. Asking for what is stored already is no conflict, so that a request can be repeated."""
    source.lock()
    row = accepted_ranges(source).get(measure_of(wanted.code, wanted.unit))
    is_as_wanted = ((row.low, row.high) if row else (None, None)) == (wanted.low, wanted.high)
    if seen and seen != (row.version if row else NO_RANGE) and not is_as_wanted:
        raise StateError("Nothing is saved yet, since the range was changed after you read it.")
    return row
