"""What is shown of a ranking's first items, stored so that neither a page nor a worklist reads the whole extract."""

from collections.abc import Collection, Sequence

import msgspec
import numpy as np
import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.kinds import Shown, only_fields
from reviewapp.extracts.storage import read_rows, write_table
from reviewapp.rankings.models import Ranking
from scoring.progress import Progress

SHOWN_AT_ONCE = 2_000
ROWS_IN_A_GROUP = 50
"""A worklist asks for items from all over the ranking, and each costs the reading of its group."""


def write_shown(path: str, data: ExtractData, rows: np.ndarray, progress: Progress) -> str:
    """Store what is shown of these rows. A patient's items share most of it, so they are worked out together."""
    by_group = np.argsort(data.items["group"].to_numpy()[rows], kind="stable")
    encoded = np.empty(len(rows), object)
    for start in range(0, len(rows), SHOWN_AT_ONCE):
        progress(start / len(rows))
        batch = by_group[start : start + SHOWN_AT_ONCE]
        encoded[batch] = np.fromiter(map(msgspec.json.encode, data.kind.show(data, rows[batch])), object)
    return write_table(path, pd.DataFrame({"shown": encoded}), rows_in_a_group=ROWS_IN_A_GROUP)


def stored_shown(path: str, positions: Sequence[int]) -> list[list[Shown]]:
    """What was stored of the items at these positions. A position is a rank less one."""
    return list(map(msgspec.json.decode, read_rows(path, positions)["shown"]))


def read_shown(
    ranking: Ranking, positions: Sequence[int], rows: np.ndarray, fields: Collection[str] | None = None
) -> list[list[Shown]]:
    """What is shown of the items at these positions, which are in these `rows`: the `fields`, or else all."""
    if ranking.shown_path:
        return [only_fields(shown, fields) for shown in stored_shown(ranking.shown_path, positions)]
    data = ExtractData.of(ranking.extract, ranking.settings)
    return data.kind.show(data, rows) if fields is None else data.kind.show_fields(data, rows, fields)
