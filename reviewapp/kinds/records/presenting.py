"""A record as an expert sees it: fields in groups, each code with its label."""

import re

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from reviewapp.extracts.importer import DROPPED, HIDDEN
from reviewapp.extracts.kinds import Presented, Shown
from reviewapp.extracts.models import SourceSettings
from reviewapp.kinds.records.code_lists.selectors import code_lists
from reviewapp.kinds.records.stored import record_settings
from scoring.records.code_lists import CodeList, list_of
from scoring.records.settings import Column
from scoring.values.missing import trimmed

_GROUPS = (
    (
        _("Patient"),
        r"sex|gender|geschlecht|(?<![a-z])age|alter|birth|geburt|death|tod|sterbe|verstorben|vital|race|ethnic",
    ),
    (_("Tumour"), r"icd|topo|morph|histolog|behavio|grad|later|seite|basis|diagnos|site|anatomic|gleason"),
    (
        _("Stage"),
        r"tnm|ajcc|uicc|stag|stadium|symbol|pr(?:e|ae)fix|metasta|node|^lk_|(?:^|_)(?:[cp]?[tnm]|[lvs]|pn)(?:_|$)",
    ),
    (_("Further fields"), ""),
)
"""Told by a column's meaning, or else by its name."""
_ASKED_IN_ORDER = (0, 2, 1, 3)
"""“Site of metastasis” is staging, though it has a word of the tumour group."""


def present_record(shown: list[Shown], settings: SourceSettings) -> list[Presented]:
    return _presenter(settings).present(shown)


def withheld_columns(settings: SourceSettings) -> set[str]:
    return _presenter(settings).withheld


def _presenter(settings: SourceSettings) -> "_Presenter":
    if "presenter" not in settings.memo:
        settings.memo["presenter"] = _Presenter(settings)
    return settings.memo["presenter"]


class _Presenter:
    def __init__(self, settings: SourceSettings) -> None:
        self.settings = own = record_settings(settings)
        # A label is no part of what is judged, so a list chosen later also reaches a study that is under way.
        latest = SourceSettings.objects.filter(source=settings.source_id).select_related("source").latest("version")
        newest = record_settings(latest)
        chosen = {column.name: column.code_list for column in (*own.columns, *newest.columns)}
        uploaded = code_lists(set(chosen.values())) if any(chosen.values()) else {}
        self.lists = {c.name: list_of(replace(c, code_list=chosen[c.name]), own.coding, uploaded) for c in own.columns}
        self.withheld = {c.name for c in own.shown if latest.source.column_uses.get(c.name) in (HIDDEN, DROPPED)}
        self.groups = {column.name: _group_of(column) for column in own.columns}

    def present(self, shown: list[Shown]) -> list[Presented]:
        tidy = trimmed([entry["value"] for entry in shown], self.settings.missing_markers)
        values = {entry["name"]: value for entry, value in zip(shown, tidy, strict=True)}
        behaviour = values.get(self.settings.meanings.get("behaviour", ""), "")
        return [
            Presented(
                **entry,
                label=_label(self.lists[entry["name"]], values[entry["name"]], behaviour),
                missing=not values[entry["name"]],
                group=str(_GROUPS[self.groups[entry["name"]]][0]),
            )
            for entry in sorted(shown, key=lambda entry: self.groups[entry["name"]])
            if entry["name"] not in self.withheld
        ]


def _label(listed: CodeList | None, value: str, behaviour: str) -> str:
    label = listed.label(value, behaviour) if listed and value else ""
    return gettext(label) if label and listed and listed.built_in else label


def _group_of(column: Column) -> int:
    words = (column.meaning or column.name).lower()
    return next(position for position in _ASKED_IN_ORDER if re.search(_GROUPS[position][1], words))
