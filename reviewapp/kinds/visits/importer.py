from collections.abc import Mapping
from typing import Any

import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.kinds.common.forms import ColumnsForm
from reviewapp.kinds.common.importer import ColumnsImporter
from scoring.messages import Message
from scoring.reading import Table
from scoring.values.roles import Columns
from scoring.visits import loading
from scoring.visits.columns import ROLES, propose_columns
from scoring.visits.table import JUDGED, LAB

ROWS = "rows"


class VisitsForm(ColumnsForm):
    roles = ROLES
    advice = _("A visit goes to the site that one of its diagnoses belongs to, by the sites’ ICD-10 codes.")


class VisitsImporter(ColumnsImporter):
    form = VisitsForm
    limits = loading.LIMITS
    overview_template = "visits/_overview.html"

    def arrange(self, files: Mapping[str, Table]) -> dict[str, Table]:
        return loading.arranged(files)

    def propose_columns(self, table: Table) -> Columns:
        columns = propose_columns(table.frame, {})
        # The type is told by its values, so no other column could stand in for it.
        if "type" not in columns:
            ROLES.check(columns, table.frame.columns)
        return columns

    def load(self, tables: Mapping[str, Table], columns: Columns) -> tuple[dict[str, pd.DataFrame], list[Message]]:
        rows, notes = loading.loaded(tables, columns)
        return {ROWS: rows}, notes

    def describe(self, frames: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
        rows = frames[ROWS]
        visits = rows.drop_duplicates(["patient", "visit"])
        by_type = {name: rows["code"][rows["type"] == name] for name in (*JUDGED, LAB)}
        return {
            "patients": visits["patient"].nunique(),
            "visits": len(visits),
            "timed": int(visits["day"].count()),
            "types": {name: {"rows": len(codes), "codes": codes.nunique()} for name, codes in by_type.items()},
        }
