"""Writes a ranking's first items into the database, and deletes them again.

Both happen in many short transactions, since SQLite has one writer at a time and a verdict must not wait. The rows
count only once a ranking refers to their listing, so a ranking still appears and disappears as a whole.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from uuid import UUID

import msgspec
import numpy as np
import pandas as pd
from django.db import connection, transaction
from django.db.models import Exists, OuterRef

from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.storage import write_table
from reviewapp.jobs.models import Job
from reviewapp.rankings.models import LISTED_COLUMNS, ListedExplanation, ListedItem, Listing, Ranking
from reviewapp.web.bulk import insert_rows
from scoring.messages import Message

ROWS_AT_ONCE = 2_000
"""Holds SQLite's write lock for some tens of milliseconds."""
SCORES_IN_A_GROUP = 32_768

Transaction = Callable[[], AbstractContextManager[object]]


def new_listing(ranking: Ranking, attempt: UUID | None = None) -> Listing:
    return Listing(attempt=attempt, columns=StoredIndex(ranking.extract, ranking.settings).columns)


def write_listing(listing: Listing, items: pd.DataFrame, writing: Transaction) -> None:
    """Insert `items`, with `row`, `proposed` and the `LISTED_COLUMNS` in rank order, each batch inside `writing()`."""
    fields = [msgspec.json.encode(list(names)).decode() for names in items["fields"]]
    numbers: dict[tuple[str, str, str], int] = {}
    each_item = zip(fields, items["reason"], items["proposed"], strict=True)
    explained_by = [numbers.setdefault(explanation, len(numbers)) for explanation in each_item]
    explanations = pd.DataFrame(list(numbers), columns=["fields", "reason", "proposed"])
    explanations["number"] = explanations.index
    explanations["english"] = [Message.from_json(msgspec.json.decode(reason)).render() for _, reason, _ in numbers]
    listed = items[["row", "source_id", "site", "score"]].assign(
        rank=np.arange(len(items)) + 1, explanation=explained_by
    )
    for model, table in ((ListedExplanation, explanations), (ListedItem, listed)):
        for start in range(0, len(table), ROWS_AT_ONCE):
            batch = table[start : start + ROWS_AT_ONCE].assign(listing_id=listing.pk)
            rows = batch.to_numpy(object).tolist()
            with writing():
                insert_rows(model, list(batch), rows)


def write_unlisted(path: str, table: pd.DataFrame, listed_count: int) -> str:
    """Store a ranking's table without the cells that its listing holds. Returns the path."""
    is_unlisted = np.arange(len(table)) >= listed_count
    emptied = {name: table[name].where(is_unlisted, None) for name in LISTED_COLUMNS}
    # A category would keep a listed item's value in the file's dictionary.
    unlisted = table.drop(columns="proposed").assign(**emptied).astype({"source_id": "str"})
    return write_table(path, unlisted, SCORES_IN_A_GROUP)


@contextmanager
def taking_turns(writing: Transaction) -> Iterator[None]:
    """One of a series of transactions, followed by a pause as long as itself in which others can write.

    SQLite keeps no queue of writers. Those who wait try again now and then, and would miss a shorter gap.
    """
    with writing():
        started = time.monotonic()
        yield
    if connection.vendor == "sqlite":
        time.sleep(time.monotonic() - started)


def delete_abandoned_listings() -> None:
    """Delete the rows of rankings that are deleted, and of attempts that failed, were cancelled or were superseded."""
    in_use = Exists(Ranking.objects.filter(listing=OuterRef("pk")))
    being_written = Exists(Job.objects.filter(token=OuterRef("attempt")))
    for listing in Listing.objects.filter(~in_use, ~being_written):
        delete_listing(listing)


def delete_listing(listing: Listing) -> None:
    for rows, key in ((listing.items.all(), "rank"), (listing.explanations.all(), "number")):
        while (first := rows.order_by(key).values_list(key, flat=True).first()) is not None:
            with taking_turns(transaction.atomic):
                rows.filter(**{f"{key}__lt": first + ROWS_AT_ONCE}).delete()
    listing.delete()
