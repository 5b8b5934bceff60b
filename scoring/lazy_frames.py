"""A data set's frames where they lie in files, so that work on a few columns of a wide table reads only those."""

from abc import abstractmethod
from collections.abc import Collection, Mapping

import pandas as pd


class LazyFrames(Mapping[str, pd.DataFrame]):
    @abstractmethod
    def columns_of(self, table: str, names: Collection[str]) -> pd.DataFrame: ...


def columns_of(frames: Mapping[str, pd.DataFrame], table: str, names: Collection[str]) -> pd.DataFrame:
    """`frames[table][names]`, without loading the other columns."""
    return frames.columns_of(table, names) if isinstance(frames, LazyFrames) else frames[table][list(names)]
