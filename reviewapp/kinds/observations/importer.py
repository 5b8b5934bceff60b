from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Site
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import Values
from reviewapp.kinds.common.importer import ColumnsImporter
from reviewapp.kinds.observations.forms import ObservationsForm
from scoring.dataset import UPLOADED, Tables
from scoring.messages import InputError
from scoring.observations.kind import TEXTS
from scoring.observations.measures import measures, text_at
from scoring.observations.proposed_limits import QUANTILES
from scoring.observations.strays import MainUnits
from scoring.observations.two_numbers import with_second_numbers
from scoring.observations.wide import measure_columns
from scoring.values.numbers import rounded

MOST_PROFILED = 2_000
CODES_LISTED = 60


class ObservationsImporter(ColumnsImporter):
    form = ObservationsForm
    advice = _("Experts never see the patient’s id.")
    overview_template = "observations/_codes.html"

    def checked(self, values: Values, current: Values, *, imported: bool) -> Values:
        values = super().checked(values, current, imported=imported)
        if unknown := values["sites"].keys() - set(Site.objects.values_list("slug", flat=True)):
            raise InputError("There is no site “%(site)s”.", site=min(unknown))
        owners = Counter(code for codes in values["sites"].values() for code in set(map(str.casefold, codes)))
        if shared := [code for code, count in owners.items() if count > 1]:
            raise InputError("A code can go to one site only. Several sites have: %(codes)s.", codes=shared)
        return values

    def preview_profile(self, tables: Tables, data: ExtractData) -> dict[str, Any]:
        numeric = measure_columns(tables[UPLOADED].frame, {})
        return super().preview_profile(tables, data) | {"codes": _commonest_codes(data), "numeric": numeric}

    def profile(self, data: ExtractData) -> dict[str, Any]:
        measurements = with_second_numbers(data.dataset.measurements)[0]
        by_measure = dict(measures(measurements))
        scored_codes = MainUnits.of(measurements, by_measure).by_code
        largest = sorted(by_measure.items(), key=lambda pair: len(pair[1]), reverse=True)
        described = [
            _described(measurements, rows) | {"scored": code in scored_codes}
            for (code, _unit), rows in largest[:MOST_PROFILED]
        ]
        return {"count": len(largest), "measures": described, "codes": _commonest_codes(data)}


def _commonest_codes(data: ExtractData) -> list[str]:
    return data.tables[TEXTS]["code"].value_counts().index[:CODES_LISTED].tolist()


def _described(data: pd.DataFrame, rows: np.ndarray) -> dict[str, Any]:
    """A measure's names, count and quantiles, but no extremes: the overview is open to a study's reviewers."""
    quantiles = np.quantile(data["value"].to_numpy()[rows], QUANTILES).tolist()
    names = {role: text_at(data, role, rows[0]) for role in ("code", "unit", "name")}
    return names | {"count": len(rows), "quantiles": list(map(rounded, quantiles))}
