from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from reviewapp.accounts.models import Site
from reviewapp.extracts.importer import Values
from reviewapp.kinds.common.importer import UPLOADED, ColumnSettings, ColumnsImporter
from reviewapp.kinds.observations.forms import ObservationsForm
from reviewapp.kinds.observations.stored import NUMBERS, TEXTS
from scoring.messages import InputError, Message
from scoring.observations.columns import propose_columns
from scoring.observations.measures import FEWEST_VALUES, measures, text_at
from scoring.observations.ranges import QUANTILES
from scoring.observations.table import Observations, loaded
from scoring.reading import Table
from scoring.values.numbers import rounded
from scoring.values.roles import Columns

MOST_PROFILED = 2_000
CODES_LISTED = 60


class ObservationSettings(ColumnSettings, frozen=True):
    sites: dict[str, list[str]] = {}
    """The codes that each site reviews, by its slug. A code that ends in * stands for all that begin so."""


class ObservationsImporter(ColumnsImporter):
    form = ObservationsForm
    settings = ObservationSettings
    overview_template = "observations/_codes.html"

    def propose_columns(self, table: Table) -> Columns:
        return propose_columns(table)

    def checked(self, values: Values, current: Values, *, imported: bool) -> Values:
        values = super().checked(values, current, imported=imported)
        if unknown := values["sites"].keys() - set(Site.objects.values_list("slug", flat=True)):
            raise InputError("There is no site “%(site)s”.", site=min(unknown))
        owners = Counter(code for codes in values["sites"].values() for code in set(map(str.casefold, codes)))
        if shared := [code for code, count in owners.items() if count > 1]:
            raise InputError("A code can go to one site only. Several sites have: %(codes)s.", codes=shared)
        return values

    def load(self, tables: Mapping[str, Table], columns: Columns) -> tuple[dict[str, pd.DataFrame], list[Message]]:
        (texts, numbers), notes = loaded(tables[UPLOADED], columns)
        return {TEXTS: texts, NUMBERS: numbers}, notes

    def profile(self, frames: Mapping[str, pd.DataFrame], values: Values) -> dict[str, Any]:
        codes = frames[UPLOADED][values["columns"]["code"]] if UPLOADED in frames else frames[TEXTS]["code"]
        return super().profile(frames, values) | {"codes": codes.value_counts().index[:CODES_LISTED].tolist()}

    def describe(self, frames: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
        data = Observations(frames[TEXTS], frames[NUMBERS]).data
        largest = sorted((rows for _, rows in measures(data)), key=len, reverse=True)
        return {"count": len(largest), "measures": [_described(data, rows) for rows in largest[:MOST_PROFILED]]}


def _described(data: pd.DataFrame, rows: np.ndarray) -> dict[str, Any]:
    """No extremes: the overview is open to a study's reviewers."""
    quantiles = np.quantile(data["value"].to_numpy()[rows], QUANTILES).tolist()
    names = {role: text_at(data, role, rows[0]) for role in ("code", "unit", "name")}
    return names | {
        "count": len(rows),
        "scored": len(rows) >= FEWEST_VALUES,
        "quantiles": list(map(rounded, quantiles)),
    }
