"""How the values of one extract differ from those of another. It uses the counts taken at import, and reads no file."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import COLOURS, GREY, Axis, Chart, Mark
from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import thousandths, whole
from reviewapp.dashboard.tables import Column, Number, Portion, Table, Value, census
from reviewapp.extracts.models import Extract
from reviewapp.extracts.summary import MOST_FILTER_VALUES
from scoring.evaluation.distribution import chance_divergence, commonest_first, pooled, shifts
from scoring.messages import InputError

_CHARTED = 8


def comparable(extract: Extract) -> QuerySet[Extract]:
    others = Extract.objects.filter(source__kind_name=extract.source.kind_name).exclude(pk=extract.pk)
    return others.select_related("source").order_by("-pk")


def baseline_of(extract: Extract, public_id: UUID | None) -> Extract | None:
    """The extract to compare with: by default the source's one before this."""
    if public_id is None:
        return comparable(extract).filter(source=extract.source, pk__lt=extract.pk).first()
    if baseline := comparable(extract).filter(public_id=public_id).first():
        return baseline
    raise InputError("Choose another extract of the same kind to compare with.")


@dataclass(eq=False)
class Drift:
    baseline: Extract
    extract: Extract

    def __post_init__(self) -> None:
        self._before, self._after = (
            {column["name"]: dict(column["values"]) for column in each.attributes}
            for each in (self.baseline, self.extract)
        )
        self._shifts = shifts(self._before, self._after)

    def builders(self) -> Builders:
        return {"drift": self._by_column, "drift_values": self._by_value}

    def _portions(self, name: str, value: str | None) -> list[Any]:
        if value is None:
            return [None] * 3
        sides = ((self._before, self.baseline), (self._after, self.extract))
        return [value, *(census(counts[name].get(value, 0), extract.item_count) for counts, extract in sides)]

    def _by_column(self) -> Exhibit:
        chance = {name: chance_divergence(self._before[name], self._after[name]) for name in self._shifts}
        rows = [
            [
                name,
                shift.divergence,
                chance[name],
                len(self._after[name].keys() - self._before[name].keys()),
                *self._portions(name, shift.most_over),
                *self._portions(name, shift.most_under),
            ]
            for name, shift in self._shifts.items()
        ]
        moved = [name for name, shift in self._shifts.items() if (shift.divergence or 0) > chance[name] + 1e-12]
        summary = _("No shared column changed by more than chance allows.")
        if not self._shifts:
            summary = _("The two extracts have no column that can be compared.")
        elif moved:
            summary = _("These columns changed by more than chance allows: %(columns)s.") % {
                "columns": ", ".join(moved)
            }
        series = {_("Divergence"): COLOURS[0], _("Chance alone, at most"): GREY}
        chart = Chart(
            key="bars",
            form="bars",
            title=_("The columns that changed most"),
            alternative=summary,
            series=series,
            marks=[
                Mark(label, divergence, name, thousandths(divergence))
                for name in list(dict.fromkeys([*moved, *self._shifts]))[:_CHARTED]
                for label, divergence in zip(series, (self._shifts[name].divergence or 0, chance[name]), strict=True)
            ],
            x=Axis(_("Divergence"), "~f"),
        )
        columns = [
            Column("column", _("Column")),
            Number("divergence", _("Divergence"), format=thousandths),
            Number("chance", _("Chance alone, at most"), format=thousandths),
            Number("new_values", _("New values")),
            *_value_columns("rose", _("Rose most")),
            *_value_columns("fell", _("Fell most")),
        ]
        note = _(
            "The Jensen–Shannon divergence is 0 for equal shares and 1 for no value in common. Chance alone is the "
            "most that reshuffling the items gave. Numbers are not binned, and columns with "
            "more than %(limit)s values are left out."
        ) % {"limit": whole(MOST_FILTER_VALUES)}
        title = _("Drift from %(baseline)s") % {"baseline": self.baseline.name}
        return Exhibit(title=title, summary=summary, charts=[chart], table=Table(columns, rows), note=note)

    def _by_value(self) -> Exhibit:
        rows = [
            [name, *self._portions(name, value)]
            for name in self._shifts
            for value in commonest_first(pooled([self._before[name], self._after[name]]))
        ]
        table = Table([Column("column", _("Column")), *_value_columns("value")], rows)
        return Exhibit(title=_("Every value in both extracts"), table=table, download_only=True)


def _value_columns(key: str, group: str = "") -> list[Column]:
    return [
        Value(key, _("Value"), group),
        Portion(f"{key}_baseline", _("Baseline"), group),
        Portion(f"{key}_extract", _("This extract"), group),
    ]
