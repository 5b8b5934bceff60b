"""The records that were handed to an expert, as they stand in one extract."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd
from django.db.models import Max

from reviewapp.extracts.data import fingerprint_keys, fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.review.models import Handover, Verdict
from reviewapp.review.standing.verdicts import StandingVerdicts


def handover_keys(index: StoredIndex, rows: Collection[int]) -> list[str]:
    return list(map(fingerprint_text, _keys(index)[list(rows)].tolist()))


def rows_with_keys(index: StoredIndex, keys: Collection[str]) -> list[int]:
    return np.flatnonzero(pd.Index(_keys(index)).isin(fingerprint_keys(keys))).tolist() if keys else []


class Handovers:
    def __init__(self, verdicts: StandingVerdicts) -> None:
        self.verdicts = verdicts
        index = verdicts.index
        handovers = Handover.objects.filter(source=index.extract.source_id).select_related("expert")
        by_key = {handover.key: handover for handover in handovers}
        rows = rows_with_keys(index, by_key)
        keys = handover_keys(index, rows) if rows else []
        self.by_row = {row: by_key[key] for row, key in zip(rows, keys, strict=True)}

    @cached_property
    def waiting(self) -> dict[int, Handover]:
        """By row, those whose record nobody has judged since. Changing an older answer does not count."""
        said = {row: self.verdicts.history.get(row, ()) for row in self.by_row}
        items = {row: [each.item_id for each in said[row] if not (each.withdrawn or each.pair_rule)] for row in said}
        first_answers = Verdict.objects.filter(item__in={pk for ids in items.values() for pk in ids}, revision=1)
        judged_at = dict(first_answers.values_list("item").annotate(Max("created_at")))
        return {
            row: handover
            for row, handover in self.by_row.items()
            if not any(judged_at[pk] >= handover.created_at for pk in items[row] if pk in judged_at)
        }

    def delete_answered(self) -> None:
        answered = {each.pk for each in self.by_row.values()} - {each.pk for each in self.waiting.values()}
        Handover.objects.filter(pk__in=answered).delete()


def forget_records_of(extract: Extract) -> None:
    """Before an extract is deleted, delete the handovers of records that no other extract holds."""
    handovers = Handover.objects.filter(source=extract.source_id)
    unheld = set(handovers.values_list("key", flat=True))
    for other in extract.source.extracts.exclude(pk=extract.pk).order_by("-pk"):
        if unheld:
            index = StoredIndex(other)
            unheld -= set(handover_keys(index, rows_with_keys(index, unheld)))
    handovers.filter(key__in=unheld).delete()


def _keys(index: StoredIndex) -> np.ndarray:
    return index.id_keys if index.has_ids else index.fingerprints
