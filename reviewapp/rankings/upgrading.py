"""Moves the first items of 0.1.0's rankings from their files into the database.

This is no migration, since it replaces files and no rollback of the database would bring those back. It runs after
the migrations, and goes on where it was cut off.
"""

import logging
from contextlib import nullcontext

import pyarrow as pa
from django.core.files.storage import default_storage
from django.db import transaction

from reviewapp.extracts.storage import read_table
from reviewapp.rankings.listing import new_listing, write_listing, write_unlisted
from reviewapp.rankings.models import STORED_ROWS, Ranking

log = logging.getLogger(__name__)


def list_old_rankings() -> None:
    for ranking in Ranking.objects.exclude(old_scores_path="").only("public_id", "old_scores_path"):
        try:
            _list(ranking.pk)
        except (FileNotFoundError, pa.ArrowInvalid):
            # One lost file must not keep the server from starting.
            log.warning("The file of ranking %s is missing or damaged. Restore it, or rank again.", ranking.public_id)
            continue
        default_storage.delete(ranking.old_scores_path)
        Ranking.objects.filter(pk=ranking.pk).update(old_scores_path="")


@transaction.atomic
def _list(ranking_id: int) -> None:
    ranking = Ranking.objects.select_for_update().filter(pk=ranking_id, listing=None).first()
    if ranking is None:
        return
    table = read_table(ranking.old_scores_path).assign(proposed="{}")
    listing = new_listing(ranking)
    listing.save()
    ranking.listing = listing
    ranking.listed_count = min(len(table), STORED_ROWS)
    write_listing(listing, table[: ranking.listed_count], nullcontext)
    path = f"{ranking.prefix}/unlisted.parquet"
    default_storage.delete(path)  # An upgrade that was cut off may have left one.
    ranking.scores_path = write_unlisted(path, table, ranking.listed_count)
    ranking.save(update_fields=["listing", "listed_count", "scores_path"])
