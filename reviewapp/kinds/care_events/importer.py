from typing import Any

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import Importer
from reviewapp.kinds.care_events.forms import MappingForm
from reviewapp.kinds.common.forms import sample_of
from scoring.care_events import cells
from scoring.care_events.cart import Cart
from scoring.care_events.settings import EVENTS_TABLE, ROLES
from scoring.dataset import Tables

CODES_LISTED = 150


class CareEventsImporter(Importer):
    form = MappingForm
    overview_template = "care_events/_codes.html"

    def profile(self, data: ExtractData) -> dict[str, Any]:
        return _codes(data) | {"has_labels": data.dataset.best_detector() == Cart.name}

    def preview_profile(self, tables: Tables, data: ExtractData) -> dict[str, Any]:
        return _codes(data) | {"samples": {table: sample_of(tables[table].frame) for table in ROLES}}


def _codes(data: ExtractData) -> dict[str, Any]:
    """The number of local codes, and the commonest with their counts and events."""
    settings = data.dataset.settings
    counts = cells.text(data.tables[EVENTS_TABLE][settings.columns[EVENTS_TABLE]["code"]]).value_counts()
    commonest = counts.sort_values(ascending=False, kind="stable").head(CODES_LISTED)
    codes = [[code, int(count), settings.event_of(str(code))] for code, count in commonest.items()]
    return {"code_count": len(counts), "codes": codes}
