from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from django.utils.translation import gettext_lazy as _

from reviewapp.kinds.common.forms import ColumnsForm
from reviewapp.kinds.common.importer import UPLOADED, ColumnsImporter
from scoring.messages import Message
from scoring.progress import Progress
from scoring.reading import ReadOptions, Table
from scoring.reports.columns import ROLES, propose_columns
from scoring.reports.files import read_reports
from scoring.reports.statuses import MARKERS
from scoring.reports.table import loaded
from scoring.values.roles import Columns

REPORTS_TABLE = "reports"


class ReportsForm(ColumnsForm):
    roles = ROLES
    advice = _(
        "Each report gives three items: ER, PR and HER2. They go to the site that has the code C50. "
        "The text is stored, and shown to experts, with any names that it holds."
    )


class ReportsImporter(ColumnsImporter):
    form = ReportsForm
    overview_template = "reports/_overview.html"

    def read_file(self, name: str, path: Path, options: ReadOptions, progress: Progress) -> Table:
        return read_reports(path, options, progress=progress, name=name)

    def propose_columns(self, table: Table) -> Columns:
        return propose_columns(table, {})

    def load(self, tables: Mapping[str, Table], columns: Columns) -> tuple[dict[str, pd.DataFrame], list[Message]]:
        reports, notes = loaded(tables[UPLOADED], columns)
        return {REPORTS_TABLE: reports}, notes

    def describe(self, frames: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
        reports = frames[REPORTS_TABLE]
        return {"reports": len(reports), "coded": {marker: int((reports[marker] != "").sum()) for marker in MARKERS}}
