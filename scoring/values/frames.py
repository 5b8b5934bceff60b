"""Frames put together without losing their compact types."""

import pandas as pd
from pandas.api.types import union_categoricals


def stack(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate frames with the same columns. Unlike with `pd.concat`, categories stay categories."""
    columns = {
        name: union_categoricals([frame[name] for frame in frames])
        if isinstance(cells.dtype, pd.CategoricalDtype)
        else pd.concat([frame[name] for frame in frames], ignore_index=True)
        for name, cells in frames[0].items()
    }
    return pd.DataFrame(columns, copy=False)
