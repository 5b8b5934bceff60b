from typing import Any

from django.dispatch import receiver

from reviewapp.extracts.importer import DROPPED
from reviewapp.extracts.index import is_from
from reviewapp.extracts.models import Extract
from reviewapp.extracts.signals import extract_deleting
from reviewapp.findings.models import Reply


@receiver(extract_deleting)
def _forget_dropped_values(extract: Extract, **_: Any) -> None:
    """Replies outlast an extract with its records, but a dropped column's right values must go with it."""
    if not (dropped := [name for name, use in extract.source.column_uses.items() if use == DROPPED]):
        return
    replies = Reply.objects.filter(follow_up__standing__extract__source=extract.source_id).exclude(right_value="")
    asked = replies.values_list("pk", "follow_up__items__marked", "follow_up__items__suspect_fields")
    for pk, marked, suspects in list(asked):
        if any(is_from(name, dropped) for name in marked or suspects or ()):
            Reply.objects.filter(pk=pk).update(right_value="")
