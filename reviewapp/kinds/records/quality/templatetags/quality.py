from collections.abc import Iterable
from typing import Any

from django import template

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract, Source
from reviewapp.kinds.records.quality.models import QualityCheck
from reviewapp.kinds.records.quality.overview import Overview
from reviewapp.kinds.records.quality.tasks import current_check, current_checks
from scoring.records.kind import RecordDataset

register = template.Library()


@register.inclusion_tag("records/quality/_glance.html")
def glance(user: User, extract: Extract) -> dict[str, Any]:
    check = current_check(extract)
    return {"user": user, "extract": extract, "check": check, "overview": Overview(check)}


@register.simple_tag
def with_quality_checks(user: User, sources: Iterable[Any]) -> list[tuple[Source, QualityCheck | None, bool]]:
    """Each of `selectors.sources`, its newest extract's check if the user may see one, and whether it is locked."""
    locked = set(user.blinding_locks.values_list("source", flat=True))
    checked = [each for each in sources if each.kind_name == RecordDataset.name and each.pk not in locked]
    checks = current_checks([source.newest_extracts[0] for source in checked])
    by_source = dict(zip(checked, checks, strict=True))
    return [(source, by_source.get(source), source.pk in locked) for source in sources]
