"""What no verdict changes in a study: its draws, and its items' variables. A large study has them in files too."""

from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from reviewapp.dashboard.models import Tabulation
from reviewapp.extracts.storage import read_table
from reviewapp.review.models import Draw, Study

DRAWS, VARIABLES = "draws.parquet", "variables.parquet"
CELLS_AT_ONCE = 500_000


class DrawnRows:
    """Reads the study's rows in the database."""

    def __init__(self, study: Study) -> None:
        self.study = study

    @cached_property
    def draws(self) -> pd.DataFrame:
        """A row for each draw, in the order drawn. The ranks in each sampled ranking are under its public id."""
        stored = Draw.objects.filter(sample__study=self.study).order_by("position")
        rows = stored.values_list("sample", "row", "item", "item__site__slug", "group", "weight", "ranks")
        draws = pd.DataFrame(list(rows), columns=["sample", "row", "item", "site", "group", "weight", "ranks"])
        ranks = pd.DataFrame(draws.pop("ranks").tolist())
        groups = pd.factorize(draws["group"], sort=True)[0]
        return draws.assign(site=draws["site"].astype("category"), group=groups).join(ranks)

    @cached_property
    def item_ids(self) -> pd.Index:
        return pd.Index(np.sort(self.draws["item"].unique()))

    def positions_of(self, item_ids: np.ndarray) -> np.ndarray:
        return self.item_ids.get_indexer(pd.Index(item_ids))

    @cached_property
    def variables(self) -> pd.DataFrame:
        """A categorical column for each variable, with a row for each of the `item_ids`."""
        names = [name for name, _counts in self.study.value_counts]
        at_once = CELLS_AT_ONCE // max(len(names), 1) + 1
        stored = self.study.items.order_by("pk").values_list("variables", flat=True).iterator(at_once)
        numbers: dict[str, int] = {}
        parts = []
        while batch := [list(map(item.__getitem__, names)) for item in islice(stored, at_once)]:
            codes, values = pd.factorize(np.array(batch, object).ravel())
            known = np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int32)
            parts.append(known[codes].reshape(len(batch), len(names)))
        all_values, columns = np.array(list(numbers), object), {}
        for place, name in enumerate(names):
            codes, kept = pd.factorize(np.concatenate([part[:, place] for part in parts]))
            columns[name] = pd.Categorical.from_codes(codes, all_values[kept])
        return pd.DataFrame(columns, copy=False)

    def variable(self, name: str) -> pd.Series:
        """One column of `variables`, which a file can give without reading the others."""
        return self.variables[name]


class DrawnFiles(DrawnRows):
    """Reads the same from the files of the study's `Tabulation`."""

    def __init__(self, study: Study, folder: str) -> None:
        super().__init__(study)
        self.folder = folder

    @cached_property
    def draws(self) -> pd.DataFrame:
        return read_table(f"{self.folder}/{DRAWS}")

    @cached_property
    def variables(self) -> pd.DataFrame:
        return read_table(f"{self.folder}/{VARIABLES}")

    def variable(self, name: str) -> pd.Series:
        return read_table(f"{self.folder}/{VARIABLES}", [name])[name]


def drawn_in(study: Study) -> DrawnRows:
    tabulation: Tabulation | None = getattr(study, "tabulation", None)
    if tabulation and tabulation.folder and tabulation.format == Tabulation.FORMAT:
        return DrawnFiles(study, tabulation.folder)
    return DrawnRows(study)
