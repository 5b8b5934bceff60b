"""Items for handed or recalled records that rank too low to be in a worklist's pool. They have no reason."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from reviewapp.accounts.models import Site
from reviewapp.extracts.data import ExtractData
from reviewapp.review.models import Item, Worklist
from reviewapp.review.worklists.pairs import NO_PATTERN
from reviewapp.review.worklists.pool import twin_ids


def unlisted_entries(
    worklist: Worklist, pool: pd.DataFrame, rows: Mapping[str, int]
) -> tuple[pd.DataFrame, list[Item]]:
    """For those of these rows, by fingerprint, that the pool lacks: their entries, and the items not yet saved."""
    lacking = rows.keys() - set(pool["fingerprint"][pool["fingerprint"].isin(rows.keys())])
    saved = list(worklist.items.filter(fingerprint__in=lacking, reopened=False).select_related("site"))
    lacking -= {item.fingerprint for item in saved}
    new = _items(worklist, {key: rows[key] for key in sorted(lacking)}) if lacking else []
    entries = [(-1, item.row, item.fingerprint, item.site.slug, item.pattern) for item in (*saved, *new)]
    index = len(pool) + np.arange(len(entries))
    return pd.DataFrame(entries, index, pool.columns).astype(pool.dtypes), new


def _items(worklist: Worklist, rows_by_key: Mapping[str, int]) -> list[Item]:
    data, sites = ExtractData.of(worklist.extract, worklist.settings), Site.objects.in_bulk(field_name="slug")
    rows = np.array(list(rows_by_key.values()))
    chosen = data.items.iloc[rows]
    ids = twin_ids(data.items, chosen["fingerprint"])
    shown, concealed = data.kind.show(data, rows), data.kind.conceal(data, rows)
    return [
        Item(
            review=worklist,
            fingerprint=key,
            row=row,
            source_ids=ids[place],
            site=sites[chosen["site"].iloc[place]],
            shown=shown[place],
            concealed=concealed[place],
            pattern=NO_PATTERN,
        )
        for place, (key, row) in enumerate(rows_by_key.items())
    ]
