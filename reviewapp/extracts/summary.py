"""What is counted once for an extract, so that its pages read no file."""

from typing import Any

import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.overlap import sketch
from scoring.values.tally import tally

MOST_FILTER_VALUES = 500


def site_counts(data: ExtractData) -> dict[str, int]:
    return {str(slug): int(count) for slug, count in data.items["site"].value_counts(sort=False).items() if count}


def notes(data: ExtractData) -> list[dict[str, Any]]:
    return [note.to_json() for note in data.kind.importer.notes(data)]


def summary(data: ExtractData) -> dict[str, Any]:
    """The fields of an `Extract` that depend on its settings."""
    return {
        "item_count": len(data.items),
        "site_counts": site_counts(data),
        "attributes": [entry for name, column in data.attributes.items() if (entry := _attribute(str(name), column))],
        "notes": notes(data),
        "sketch": sketch(data.items["fingerprint"].to_numpy()),
        "profile": data.kind.importer.profile(data),
    }


def _attribute(name: str, column: pd.Series) -> dict[str, Any] | None:
    values, counts, distinct = tally(column)
    if distinct > MOST_FILTER_VALUES:
        return None
    pairs = sorted(zip(map(str, values), counts, strict=True), key=lambda pair: _order(pair[0]))
    return {"name": name, "values": list(map(list, pairs))}


def _order(value: Any) -> tuple[int, str]:
    """Whole numbers by their size, before other text."""
    return (len(value) if value.isdigit() else 1000, value)
