"""A worklist's pool: its ranking's first items, stored so that no refill works through the extract."""

import msgspec
import numpy as np
import pandas as pd

from reviewapp.accounts.models import Site
from reviewapp.extracts.data import ExtractData, fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.storage import read_rows, read_table, write_table
from reviewapp.jobs.running import Run
from reviewapp.rankings.selectors import has_pairs, read_explained, read_proposed, without_partners
from reviewapp.rankings.shown import stored_shown, write_shown
from reviewapp.review.models import Item, Worklist
from reviewapp.review.standing.entering import ItemRecords
from reviewapp.review.worklists.learner import write_learner
from reviewapp.review.worklists.pairs import write_pairs
from scoring.hashing import rehash
from scoring.progress import part_of

ROWS_IN_A_GROUP = 2_000
_LISTED = ["position", "row", "fingerprint", "site", "pattern"]


def write_pool(run: Run, worklist: Worklist) -> None:
    data, ranking = ExtractData.of(worklist.extract, worklist.settings), worklist.ranking
    ranked = without_partners(read_explained(ranking))
    folder = f"{worklist.prefix}/{run.token}"
    pool = _pool(data, StoredIndex(worklist.extract, worklist.settings), ranked)
    worklist.pool_path = write_table(f"{folder}/pool.parquet", pool, ROWS_IN_A_GROUP)
    pairs = data.kind.pairs(StoredIndex(worklist.extract)) if has_pairs(ranking) else []
    worklist.pairs_path = write_pairs(f"{folder}/pairs.parquet", data, ranked, pairs)
    run.progress(0.3)
    write_learner(run, worklist, data, ranked)
    if data.kind.shows_rows_alone:
        worklist.shown_path = ""
    elif ranking.shown_path and ranking.settings_id == worklist.settings_id and len(ranked) == ranking.listed_count:
        worklist.shown_path = ranking.shown_path
    else:
        progress = part_of(run.progress, 0.4, 0.9)
        worklist.shown_path = write_shown(f"{folder}/shown.parquet", data, ranked["row"].to_numpy(), progress)
    with run.writing():
        worklist.save(update_fields=["pool_path", "pairs_path", "shown_path"])


def read_pool(worklist: Worklist) -> pd.DataFrame:
    """The items in the order of their `position` in the ranking, by their row in the file."""
    return read_table(worklist.pool_path, _LISTED).sort_values("position")


def read_alike(item: Item) -> pd.DataFrame:
    """As `read_pool`, for the items with the same cause or suspect values."""
    rows = item.pattern + np.arange(item.alike + 1)
    return read_rows(item.review.worklist.pool_path, rows, _LISTED)


def items_from(entries: pd.DataFrame, worklist: Worklist, records: ItemRecords) -> list[Item]:
    whole = read_rows(worklist.pool_path, entries.index).assign(route=entries["route"].array)
    sites = Site.objects.in_bulk(field_name="slug")
    if worklist.shown_path:
        all_shown = stored_shown(worklist.shown_path, whole["position"])
    else:
        all_shown = records.shown(dict(zip(whole["fingerprint"], whole["row"], strict=True)))
    all_proposed = read_proposed(worklist.ranking, (whole["position"] + 1).tolist())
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
            proposed={name: value for name, value in proposed.items() if name in entry.fields},
            alike=entry.alike,
            pattern=entry.pattern,
            route=entry.route,
        )
        for entry, shown, proposed in zip(whole.itertuples(), all_shown, all_proposed, strict=True)
    ]


def _pool(data: ExtractData, index: StoredIndex, ranked: pd.DataFrame) -> pd.DataFrame:
    """The pool's table. Of twins the first stands for all, and items alike lie together from the row `pattern` on."""
    items = data.items.iloc[ranked["row"]].reset_index(drop=True).drop_duplicates("fingerprint")
    pool = ranked.loc[items.index, ["row", "score", "fields", "reason"]].reset_index(names="position")
    rows = pool["row"].to_numpy()
    pool = pool.assign(
        fingerprint=list(map(fingerprint_text, items["fingerprint"].tolist())),
        site=items["site"].astype(str).array,
        source_ids=twin_ids(data.items, items["fingerprint"]),
        concealed=list(map(msgspec.json.encode, data.kind.conceal(data, rows))),
        pattern=_patterns(ranked["cause"][items.index].to_numpy(), pool["fields"], rows, index),
    ).sort_values("pattern", kind="stable")
    first, end = (pool["pattern"].searchsorted(pool["pattern"], side) for side in ("left", "right"))
    return pool.assign(pattern=first, alike=end - first - 1)


def twin_ids(all_items: pd.DataFrame, fingerprints: pd.Series) -> list[list[str]]:
    ids: dict[int, list[str]] = {fingerprint: [] for fingerprint in fingerprints.tolist()}
    twins = all_items[all_items["fingerprint"].isin(fingerprints)]
    for fingerprint, source_id in zip(twins["fingerprint"].tolist(), twins["source_id"].tolist(), strict=True):
        ids[fingerprint].append(source_id)
    return list(ids.values())


def _patterns(causes: np.ndarray, suspects: pd.Series, rows: np.ndarray, index: StoredIndex) -> np.ndarray:
    """One number for the items with one cause, or else with the same suspect values. Any other item has its own."""
    named = suspects[causes == 0].explode().dropna()
    places = {str(name): named.index.to_numpy()[at] for name, at in named.groupby(named).indices.items()}
    keys = causes.astype(np.uint64)
    for number, (name, codes) in enumerate(index.attribute_codes({name: rows[at] for name, at in places.items()})):
        keys[places[name]] += rehash(((number << 32) + codes.astype(np.int64)).astype(np.uint64))
    return pd.factorize(np.where(keys > 0, keys, ~np.arange(len(keys), dtype=np.uint64)))[0]
