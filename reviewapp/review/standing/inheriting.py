"""Before an extract is deleted, hands its verdicts on to the extracts that still hold their records."""

from collections import defaultdict
from collections.abc import Iterator

from reviewapp.extracts.index import StoredIndex, by_row
from reviewapp.extracts.models import Extract
from reviewapp.review.desk.reasons import speaks_of
from reviewapp.review.models import Item, Review, Standing, Verdict
from reviewapp.review.standing.tracing import locate, traces_of
from reviewapp.review.standing.verdicts import RecordVerdict, verdicts_until
from scoring.values.codes import value_key

WRITTEN_AT_ONCE = 200
_MOVED_FIELDS = ["review", "row", "source_ids", "shown", "compared", "variables", "reason", "proposed"]


def hand_on_verdicts(extract: Extract) -> None:
    """Move the extract's verdicts to their heirs. What an expert saw stays, less the columns that the heir lacks."""
    verdicts = [verdict for verdict in verdicts_until(extract) if verdict.trace.extract_id == extract.pk]
    for index, rows in _heirs(extract, verdicts):
        standings = Standing.objects.in_bulk(list(rows))
        lacking = _lacking(index, {name for standing in standings.values() for name in standing.own_values})
        for pk, trace in zip(rows, traces_of(index, list(rows.values())), strict=True):
            standing = standings[pk]
            standing.extract, standing.row, standing.namesakes = index.extract, trace.row, trace.namesakes
            standing.own_values = _without(standing.own_values, lacking)
        Standing.objects.bulk_update(standings.values(), ["extract", "row", "own_values", "namesakes"], WRITTEN_AT_ONCE)
    _move_items(extract)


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
    rows = [row for _, row in held]
    values = by_row(rows, index.written(rows))
    for verdict, row in held:
        now = values[row]
        shared = verdict.trace.values.keys() & now.keys() - follow_up
        if all(value_key(verdict.trace.values[name]) == value_key(now[name]) for name in shared):
            yield verdict, row


def _move_items(extract: Extract) -> None:
    """Move each item to a closed review of the first extract that holds one of its records."""
    kept = Standing.objects.filter(item__review__extract=extract).exclude(extract=extract)
    indexes = {heir.pk: StoredIndex(heir) for heir in Extract.objects.filter(pk__in=kept.values("extract"))}
    homes: dict[int, tuple[int, int]] = {}
    source_ids = defaultdict(list)
    for heir_id, index in sorted(indexes.items()):
        records = list(kept.filter(extract=heir_id).order_by("row").values_list("item", "row"))
        for (item_id, row), source_id in zip(records, index.source_ids([row for _, row in records]), strict=True):
            if homes.setdefault(item_id, (heir_id, row))[0] == heir_id:
                source_ids[item_id].append(source_id)
    own_values, moving = defaultdict(list), defaultdict(list)
    for item_id, values in kept.values_list("item", "own_values"):
        own_values[item_id].append(values)
    for item in Item.objects.in_bulk(list(homes)).values():
        heir_id, item.row = homes[item.pk]
        item.source_ids = source_ids[item.pk]
        # A value that none of the remaining twins shares was that of a record which goes.
        item.compared = _without(item.compared or {}, set.intersection(*map(set, own_values[item.pk])))
        moving[item.review_id, heir_id].append(item)
    for (review_id, heir_id), items in moving.items():
        _move(items, Review.objects.get(pk=review_id), indexes[heir_id])


def _move(items: list[Item], origin: Review, heir: StoredIndex) -> None:
    review = Review.objects.create(
        extract=heir.extract,
        state=Review.State.CLOSED,
        **{name: getattr(origin, name) for name in ("settings", "name", "instructions", "blind", "seed", "created_at")},
    )
    lacking = _lacking(heir, {name for item in items for name in item.compared or ()})
    for item in items:
        item.review, item.variables, item.compared = review, {}, _without(item.compared or {}, lacking)
        if speaks_of(item, lacking):
            item.reason, item.proposed = None, {}
        item.shown = [entry for entry in item.shown if entry["name"] not in lacking]
    Item.objects.bulk_update(items, _MOVED_FIELDS, WRITTEN_AT_ONCE)
    Verdict.objects.filter(item__review=review).update(review=review)
    proposing = list(review.verdicts.exclude(proposed={}).only("review", "proposed"))
    for verdict in proposing:
        verdict.proposed = _without(verdict.proposed, lacking)
    Verdict.objects.bulk_update(proposing, ["proposed"], WRITTEN_AT_ONCE)


def _lacking(index: StoredIndex, names: set[str]) -> set[str]:
    return names.difference(index.written([], names).columns)


def _without(values: dict[str, str], names: set[str]) -> dict[str, str]:
    return {name: value for name, value in values.items() if name not in names}
