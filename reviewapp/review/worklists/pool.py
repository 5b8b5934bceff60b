"""A worklist's pool: its ranking's first items with all that a refill copies, so that no refill reads the extract."""

import msgspec
import pandas as pd
from django.db.models import QuerySet

from reviewapp.accounts.models import Site
from reviewapp.extracts.data import ExtractData, fingerprint_text
from reviewapp.extracts.storage import read_table, write_table
from reviewapp.jobs.running import Run
from reviewapp.rankings.selectors import read_head
from reviewapp.rankings.shown import stored_shown, write_shown
from reviewapp.review.judged import judged_about
from reviewapp.review.models import Item, Worklist
from scoring.progress import part_of

NO_PATTERN = -1
ROWS_IN_A_GROUP = 2_000


def write_pool(run: Run, worklist: Worklist) -> None:
    data = ExtractData.of(worklist.extract, worklist.settings)
    pool = read_head(worklist.ranking).reset_index(names="position")
    rows = pool["row"].to_numpy()
    items = data.items.iloc[rows].reset_index(drop=True)
    pool = pool.assign(fingerprint=items["fingerprint"].map(fingerprint_text), site=items["site"].astype(str))
    pool["first_twin"] = ~items["fingerprint"].duplicated()
    pool["source_ids"] = _twin_ids(data.items, items["fingerprint"], pool["first_twin"])
    pool["pattern"] = _patterns(pool["fields"], data.attributes.iloc[rows])
    in_patterns = pool["first_twin"] & (pool["pattern"] != NO_PATTERN)
    pool["alike"] = (in_patterns.groupby(pool["pattern"]).transform("sum") - 1).clip(lower=0)
    pool["concealed"] = [msgspec.json.encode(concealed) for concealed in data.kind.conceal(data, rows)]
    folder = f"{worklist.extract.prefix}/worklists/{worklist.public_id}/{run.token}"
    by_pattern = pool.sort_values("pattern", kind="stable")
    worklist.pool_path = write_table(f"{folder}/pool.parquet", by_pattern, ROWS_IN_A_GROUP)
    worklist.learning_path = write_table(f"{folder}/learning.parquet", data.kind.learning_data(data, rows))
    if worklist.ranking.shown_path and worklist.ranking.settings_id == worklist.settings_id:
        worklist.shown_path = worklist.ranking.shown_path
    else:
        worklist.shown_path = write_shown(f"{folder}/shown.parquet", data, rows, part_of(run.progress, 0.3, 0.8))
    with run.writing():
        worklist.save(update_fields=["pool_path", "learning_path", "shown_path"])


def read_pool(worklist: Worklist) -> pd.DataFrame:
    """One row for each ranked record, most suspicious first. Of twins, the `first_twin` stands for all."""
    return read_table(worklist.pool_path).sort_values("position", ignore_index=True)


def read_pattern(worklist: Worklist, pattern: int) -> pd.DataFrame:
    """The rows of the pool with one pattern. They lie together in the file, so little else is read."""
    return read_table(worklist.pool_path, only=("pattern", [pattern]))


def judged_in_pool(worklist: Worklist, pool: pd.DataFrame) -> list[QuerySet[Item]]:
    """The source's judged items, in parts: at least those that have the values of an item of the pool."""
    fingerprints = pool["fingerprint"][pool["first_twin"]]
    return list(judged_about(worklist.extract.source, fingerprints, len(fingerprints)))


def items_from(entries: pd.DataFrame, worklist: Worklist) -> list[Item]:
    sites = Site.objects.in_bulk(field_name="slug")
    return [
        Item(
            review=worklist,
            fingerprint=entry.fingerprint,
            row=entry.row,
            source_ids=list(entry.source_ids),
            site=sites[entry.site],
            shown=shown,
            concealed=msgspec.json.decode(entry.concealed),
            suspect_fields=list(entry.fields),
            reason=msgspec.json.decode(entry.reason),
            pattern=entry.pattern,
            alike=entry.alike,
        )
        for entry, shown in zip(
            entries.itertuples(), stored_shown(worklist.shown_path, entries["position"]), strict=True
        )
    ]


def _twin_ids(all_items: pd.DataFrame, fingerprints: pd.Series, first_twin: pd.Series) -> list[list[str]]:
    ids: dict[int, list[str]] = {fingerprint: [] for fingerprint in fingerprints.tolist()}
    twins = all_items[all_items["fingerprint"].isin(fingerprints)]
    for fingerprint, source_id in zip(twins["fingerprint"].tolist(), twins["source_id"].tolist(), strict=True):
        ids[fingerprint].append(source_id)
    pairs = zip(fingerprints.tolist(), first_twin.tolist(), strict=True)
    return [ids[fingerprint] if first else [] for fingerprint, first in pairs]


def _patterns(suspects: pd.Series, attributes: pd.DataFrame) -> list[int]:
    """One number for all the items that are suspected of the same values in the same fields."""
    values = {name: column.to_numpy(object) for name, column in attributes.items()}
    numbers: dict[tuple[tuple[str, str], ...], int] = {(): NO_PATTERN}
    return [
        numbers.setdefault(
            tuple((name, values[name][place]) for name in sorted(fields) if name in values), len(numbers)
        )
        for place, fields in enumerate(suspects)
    ]
