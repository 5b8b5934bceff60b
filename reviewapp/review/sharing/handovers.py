"""The records that were handed to an expert, as they stand in one extract."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from django.db.models import Max, QuerySet

from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.review.models import Handover, Verdict
from reviewapp.review.standing.tracing import indexes_of, locate, traces_of
from reviewapp.review.standing.verdicts import StandingVerdicts


def handovers_of(source_id: int) -> QuerySet[Handover]:
    """The source's handovers, oldest first."""
    return Handover.objects.filter(extract__source=source_id).order_by("pk")


def located_handovers(index: StoredIndex, handovers: Iterable[Handover]) -> Iterator[tuple[int, Handover]]:
    """The handovers whose records this extract holds, each after its record's row there."""
    by_extract = defaultdict[int, list[Handover]](list)
    for handover in handovers:
        by_extract[handover.extract_id].append(handover)
    yield from ((handover.row, handover) for handover in by_extract.pop(index.extract.pk, ()))
    for origin in indexes_of(by_extract):
        handed = by_extract[origin.extract.pk]
        rows = locate(index, traces_of(origin, [handover.row for handover in handed], lazily=True))
        yield from ((row, handover) for row, handover in zip(rows, handed, strict=True) if row is not None)


class Handovers:
    def __init__(self, verdicts: StandingVerdicts) -> None:
        self.verdicts = verdicts
        stored = handovers_of(verdicts.index.extract.source_id).select_related("expert")
        located = located_handovers(verdicts.index, stored)
        self.by_row = dict(sorted(located, key=lambda each: (each[0], each[1].pk)))
        """The latest handover of each record."""

    @cached_property
    def waiting(self) -> dict[int, Handover]:
        """By row, the handovers whose record nobody has judged since. Changing an older answer does not count."""
        history = {row: self.verdicts.history.get(row, ()) for row in self.by_row}
        items = {
            row: [verdict.item_id for verdict in given if not (verdict.withdrawn or verdict.pair_rule)]
            for row, given in history.items()
        }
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


def move_handovers_from(extract: Extract) -> None:
    """Before an extract is deleted, move each of its handovers to the newest other extract that holds the record."""
    for heir in extract.source.extracts.exclude(pk=extract.pk).select_related("settings").order_by("-pk"):
        if not (remaining := list(Handover.objects.filter(extract=extract))):
            return
        for row, handover in located_handovers(StoredIndex(heir), remaining):
            Handover.objects.filter(pk=handover.pk).update(extract=heir, row=row)
