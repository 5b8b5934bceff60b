"""What was understood of a table, from its settings and its stored profile."""

from collections.abc import Mapping, Sequence
from typing import Any

from reviewapp.web.text import render_message
from scoring.records.account import coding_of, describe_settings, describe_unlock, meant_columns
from scoring.records.rules import coverage
from scoring.records.settings import RecordSettings


def codes_of(profiled: Mapping[str, Any]) -> list[str]:
    """The codes that a column holds. A profile of 0.1.0 has only the commonest."""
    return profiled["codes"] if "codes" in profiled else sorted({value for value, _ in profiled.get("commonest", ())})


def understood(settings: RecordSettings, profile: Sequence[Mapping[str, Any]] | None) -> dict[str, Any]:
    codes = {entry["name"]: codes_of(entry) for entry in profile or ()}
    covered = coverage(settings)
    return {
        "layout": settings.layout,
        "sentences": list(map(render_message, describe_settings(settings, codes))),
        "meanings": [
            {
                "column": column.name,
                **{name: getattr(column, name) for name in ("meaning", "staging", "part")},
                "codes": coding_of(column, codes.get(column.name, ()), settings),
                "unknown": list(column.unknown),
            }
            for column in meant_columns(settings)
        ],
        "rules_running": covered.running,
        "rules_total": covered.total,
        "unlocks": [unlock._asdict() | {"text": render_message(describe_unlock(unlock))} for unlock in covered.unlocks],
    }
