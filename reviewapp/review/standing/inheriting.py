"""Before an extract is deleted, hands its verdicts on to the extracts that still hold their records."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple, TypeVar

from reviewapp.extracts.index import StoredIndex, by_row
from reviewapp.extracts.models import Extract
from reviewapp.review.desk.reasons import speaks_of
from reviewapp.review.models import Item, Review, Standing, Verdict
from reviewapp.review.models.packing import Packer
from reviewapp.review.standing.tracing import locate, traces_of
from reviewapp.review.standing.verdicts import RecordVerdict, verdicts_until
from reviewapp.web.sql import update
from scoring.values.codes import value_key

Entry = TypeVar("Entry")

RECORDS_AT_ONCE = 1_000
"""So many records of 800 fields take about 300 MB once they are decoded."""
_MOVED_FIELDS = ["review", "row", "source_ids", "shown", "compared", "variables", "reason", "proposed"]


class _Home(NamedTuple):
    """Where an item goes."""

    extract_id: int
    row: int
    source_ids: list[str]
    unshared: set[str]
    """The fields in which no remaining twin has the item's value, which was thus that of a record that goes."""


def hand_on_verdicts(extract: Extract) -> None:
    """Move the extract's verdicts to their heirs. What an expert saw stays, less the columns that the heir lacks."""
    verdicts = [verdict for verdict in verdicts_until(extract) if verdict.trace.extract_id == extract.pk]
    for index, rows in _heirs(extract, verdicts):
        for batch in _in_batches(sorted(rows, key=rows.__getitem__)):
            _move_standings({pk: rows[pk] for pk in batch}, index)
    _move_items(extract)


def _move_standings(rows: dict[int, int], heir: StoredIndex) -> None:
    standings = Standing.objects.in_bulk(list(rows))
    lacking = _lacking(heir, {name for standing in standings.values() for name in standing.own_values})
    for pk, trace in zip(rows, traces_of(heir, list(rows.values()), lazily=True), strict=True):
        standing = standings[pk]
        standing.extract, standing.row, standing.namesakes = heir.extract, trace.row, trace.namesakes
        standing.own_values = _without(standing.own_values, lacking)
        update(standing, ["extract", "row", "own_values", "namesakes"])


def _heirs(extract: Extract, waiting: list[RecordVerdict]) -> Iterator[tuple[StoredIndex, dict[int, int]]]:
    """The first later extract that holds each record, with its row there by `Standing`; else the last earlier one."""
    others = extract.source.extracts.select_related("settings")
    for heir in (*others.filter(pk__gt=extract.pk).order_by("pk"), *others.filter(pk__lt=extract.pk).order_by("-pk")):
        if not waiting:
            return
        index = StoredIndex(heir)
        located = zip(waiting, locate(index, [verdict.trace for verdict in waiting]), strict=True)
        held = [(verdict, row) for verdict, row in located if row is not None]
        rows = {
            verdict.standing_id: row for verdict, row in (held if heir.pk > extract.pk else _unchanged(index, held))
        }
        yield index, rows
        waiting = [verdict for verdict in waiting if verdict.standing_id not in rows]


def _unchanged(index: StoredIndex, held: list[tuple[RecordVerdict, int]]) -> Iterator[tuple[RecordVerdict, int]]:
    """The records whose values are as judged. A deleted newest extract may be a wrong file, whose ids name others."""
    follow_up = index.extract.kind.follow_up_fields(index.settings)
    for batch in _in_batches(sorted(held, key=lambda pair: pair[1])):
        rows = [row for _, row in batch]
        values = by_row(rows, index.written(rows))
        for verdict, row in batch:
            # The verdict's own mapping would keep all that it has decoded.
            then, now = copy(verdict.trace.values), values[row]
            if all(value_key(then[name]) == value_key(now[name]) for name in then.keys() & now.keys() - follow_up):
                yield verdict, row


def _move_items(extract: Extract) -> None:
    """Move each item to a closed review of the first extract that holds one of its records."""
    kept = Standing.objects.filter(item__review__extract=extract).exclude(extract=extract)
    indexes = {heir.pk: StoredIndex(heir) for heir in Extract.objects.filter(pk__in=kept.values("extract"))}
    homes: dict[int, _Home] = {}
    moving = defaultdict(list)
    for heir_id, index in sorted(indexes.items()):
        stored = kept.filter(extract=heir_id).order_by("row")
        records = list(stored.values_list("row", "item", "item__review", "own_values"))
        source_ids = index.source_ids([row for row, *_rest in records])
        for (row, item_id, review_id, own_values), source_id in zip(records, source_ids, strict=True):
            if item_id not in homes:
                homes[item_id] = _Home(heir_id, row, [], set(own_values))
                moving[review_id, heir_id].append(item_id)
            home = homes[item_id]
            home.unshared.intersection_update(own_values)
            if home.extract_id == heir_id:
                home.source_ids.append(source_id)
    for (review_id, heir_id), item_ids in moving.items():
        _move({pk: homes[pk] for pk in item_ids}, Review.objects.get(pk=review_id), indexes[heir_id])


def _move(homes: dict[int, _Home], origin: Review, heir: StoredIndex) -> None:
    review = Review.objects.create(
        extract=heir.extract,
        state=Review.State.CLOSED,
        **{name: getattr(origin, name) for name in ("settings", "name", "instructions", "blind", "seed", "created_at")},
    )
    packer, all_lacking = Packer(review.pk), set[str]()
    for batch in _in_batches(list(homes)):
        items = list(Item.objects.filter(pk__in=batch).defer("variables"))
        lacking = _lacking(heir, {name for item in items for name in item.compared or ()})
        all_lacking |= lacking
        for item in items:
            _move_item(item, homes[item.pk], lacking, packer)
    Verdict.objects.filter(item__review=review).update(review=review)
    for verdict in review.verdicts.exclude(proposed={}).only("review", "proposed"):
        verdict.proposed = _without(verdict.proposed, all_lacking)
        update(verdict, ["proposed"])


def _move_item(item: Item, home: _Home, lacking: set[str], packer: Packer) -> None:
    item.review_id, item.row, item.source_ids, item.variables = packer.review_id, home.row, home.source_ids, {}
    if speaks_of(item, lacking):
        item.reason, item.proposed = None, {}
    compared = _without(item.compared or {}, lacking | home.unshared)
    item.compared = packer.stored(list(compared), list(compared.values()))
    shown = [entry for entry in item.shown if entry["name"] not in lacking]
    item.shown = packer.stored([entry["name"] for entry in shown], [entry["value"] for entry in shown], as_list=True)
    update(item, _MOVED_FIELDS)


def _in_batches(entries: list[Entry]) -> Iterator[list[Entry]]:
    return (entries[start : start + RECORDS_AT_ONCE] for start in range(0, len(entries), RECORDS_AT_ONCE))


def _lacking(index: StoredIndex, names: set[str]) -> set[str]:
    return names.difference(index.written([], names).columns)


def _without(values: dict[str, str], names: set[str]) -> dict[str, str]:
    return {name: value for name, value in values.items() if name not in names}
