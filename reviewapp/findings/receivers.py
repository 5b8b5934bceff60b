from typing import Any

import numpy as np
import pandas as pd
from django.dispatch import receiver

from reviewapp.extracts.data import fingerprint_keys, fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.extracts.signals import extract_deleting
from reviewapp.findings.models import FollowUp


@receiver(extract_deleting)
def _hand_on_statuses(extract: Extract, **_: Any) -> None:
    """To the first later extract that holds the record unchanged, so that nothing is sent to a hospital twice."""
    waiting = {(each.source_id, each.fingerprint): each for each in FollowUp.objects.filter(extract=extract)}
    for later in extract.source.extracts.filter(pk__gt=extract.pk).order_by("pk"):
        if not waiting:
            return
        index = StoredIndex(later)
        keys = fingerprint_keys(fingerprint for _, fingerprint in waiting)
        held: dict[int, tuple[str, str]] = {}
        for fingerprints in index.fingerprint_versions:
            rows = np.flatnonzero(pd.Index(fingerprints).isin(keys))
            records = zip(index.source_ids(rows), map(fingerprint_text, fingerprints[rows]), strict=True)
            held |= {row: record for row, record in zip(rows.tolist(), records, strict=True) if record in waiting}
        copies = [_copy(waiting[record], later, row) for row, record in held.items()]
        # A status that the later extract has of its own stays.
        FollowUp.objects.bulk_create(copies, batch_size=1000, ignore_conflicts=True)
        for record in held.values():
            waiting.pop(record, None)


def _copy(follow_up: FollowUp, extract: Extract, row: int) -> FollowUp:
    kept = {name: getattr(follow_up, name) for name in ("source_id", "fingerprint", "status", "changed_at")}
    return FollowUp(extract=extract, row=row, **kept)
