"""An experiment's results as exhibits."""

from functools import cached_property, partial
from typing import Any

import pandas as pd
from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework import serializers

from reviewapp.dashboard.charts import COLOURS, Axis, Chart, Mark, percent_axis
from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.forms import OptionsForm
from reviewapp.dashboard.phrases import decimals, percent
from reviewapp.dashboard.serializers import FileOptionSerializer
from reviewapp.dashboard.tables import Column, Number, Table
from reviewapp.kinds.common.tabs import Choices, Empty, Tab
from reviewapp.kinds.observations.models import Experiment
from reviewapp.kinds.observations.ranges.comparisons import comparison_builders
from reviewapp.kinds.observations.ranges.selectors import experiment_of
from scoring.messages import InputError
from scoring.observations.experiment import PAPERS_BEST, ROBUST, rated

_RATES = ["sensitivity", "specificity", "j"]
_precisely = decimals(4)


class ResultOptions(OptionsForm):
    code = forms.CharField(label=gettext_lazy("Code in the ROC plot"), max_length=500, widget=forms.Select)


class ExperimentOptionsSerializer(FileOptionSerializer):
    code = serializers.CharField(required=False, max_length=500, help_text="Only this code in the ROC plot’s table.")


class Results(Tab):
    kind, name = "observations", "experiment"
    summary = "Read or download an experiment’s results"
    empty = Empty(gettext_lazy("Experiment"), gettext_lazy("The experiment has not finished."))
    template = "observations/experiment.html"
    options_form, options_serializer = ResultOptions, ExperimentOptionsSerializer
    code = ""

    @cached_property
    def experiment(self) -> Experiment | None:
        return experiment_of(self.extract)

    @cached_property
    def table(self) -> pd.DataFrame:
        assert self.experiment
        return rated([trial for part in self.experiment.parts.all() for trial in part.trials or ()])

    @cached_property
    def codes(self) -> list[str]:
        return sorted(self.table["measure"].unique(), key=str.casefold)

    @property
    def ready(self) -> bool:
        return self.experiment is not None and not self.experiment.unfinished_parts

    def choose(self, **options: Any) -> None:
        """Narrow the ROC plot and its table to one code."""
        if (code := options.get("code", "")) and code not in self.codes:
            raise InputError("The experiment has no code “%(code)s”.", code=code)
        self.code = code

    def choices(self) -> Choices:
        return {"code": [("", _("All codes")), *((code, code) for code in self.codes)]}

    def headline(self) -> str:
        measurable = self.table.dropna(subset="j")
        if measurable.empty:
            return _("No code has values both inside and outside its range, so Youden’s J can’t be measured.")
        means = measurable.groupby("configuration", sort=False)["j"].mean()
        return _(
            "On the codes with values out of range (%(codes)s), the robust limits reach a mean Youden’s J of "
            "%(robust)s, and the best encoder, %(name)s, reaches %(best)s."
        ) % {
            "codes": measurable["measure"].nunique(),
            "robust": _precisely(means[ROBUST]),
            "name": means.drop(ROBUST).idxmax(),
            "best": _precisely(means.drop(ROBUST).max()),
        }

    def builders(self) -> Builders:
        return {"codes": self._by_code, "roc": self._roc, **comparison_builders(self.table)}

    def _by_code(self) -> Exhibit:
        columns = [
            Column("code", _("Code")),
            Number("inside", _("In range")),
            Number("outside", _("Out of range")),
            *_rate_columns("robust_", _("Robust limits")),
            Number("papers_best_j", _("J"), _("The paper’s best"), _precisely),
            Column("best", _("Configuration"), _("Best encoder here")),
            Number("best_j", _("J"), _("Best encoder here"), _precisely),
        ]
        return Exhibit(
            title=_("Each code"),
            table=Table(columns, [self._code_row(code) for code in self.codes]),
            note=_(
                "Youden’s J is sensitivity + specificity − 1. A configuration is named by its features, architecture, "
                "sample and margin; the paper’s best is %(name)s. The best encoder here was picked on these very "
                "answers. A flag in range counts as false, even where the patient’s other values bear it out."
            )
            % {"name": PAPERS_BEST},
        )

    def _code_row(self, code: str) -> list[Any]:
        trials = _with_none(self.table[self.table["measure"] == code]).set_index("configuration")
        encoders = trials["j"].drop(ROBUST).dropna().astype(float)
        best = [encoders.idxmax(), encoders.max()] if len(encoders) else [None, None]
        return [code, *trials.loc[ROBUST][["inside", "outside", *_RATES]], trials.at[PAPERS_BEST, "j"], *best]

    def _roc(self) -> Exhibit:
        trials = self.table[self.table["measure"] == self.code] if self.code else self.table
        keys = ["measure", "configuration", "outside", "outside_flagged", "inside", "inside_flagged", *_RATES]
        columns = [
            Column("code", _("Code")),
            Column("configuration", _("Configuration")),
            *(Number(key, _("Flagged") if "_" in key else _("Values"), group) for key, group in _count_groups()),
            *_rate_columns(),
        ]
        rows = _with_none(trials.sort_values(["j", "specificity"], ascending=False, kind="stable")[keys])
        return Exhibit(
            title=_("Each configuration on %(code)s") % {"code": self.code} if self.code else _("Each configuration"),
            summary=_("A point is one configuration, not part of a curve. The best lie at the top left."),
            charts=[_roc_chart(trials.dropna(subset="j"))],
            table=Table(columns, rows.to_numpy().tolist()),
            download_only=not self.code,
            note="" if self.code else _("Points are means over the codes. The download has each code’s own figures."),
        )


def _count_groups() -> list[tuple[str, str]]:
    groups = {"outside": _("Out of range"), "inside": _("In range")}
    return [(side + suffix, group) for side, group in groups.items() for suffix in ("", "_flagged")]


def _rate_columns(prefix: str = "", group: str = "") -> list[Number]:
    rate = partial(Number, group=group, format=percent)
    return [
        rate(f"{prefix}sensitivity", _("Sensitivity")),
        rate(f"{prefix}specificity", _("Specificity")),
        Number(f"{prefix}j", _("J"), group, _precisely),
    ]


def _roc_chart(trials: pd.DataFrame) -> Chart:
    means = trials.groupby(["features", "configuration"], sort=False)[_RATES].mean().reset_index()
    names = means["features"].replace("", ROBUST)
    marks = list(map(Mark, names, (1 - means["specificity"]).tolist(), means["sensitivity"].tolist()))
    return Chart(
        key="points",
        form="points",
        title=_("ROC plot"),
        alternative=_("Sensitivity against false alarms for each configuration. The download lists them."),
        series=dict(zip(names.unique(), COLOURS, strict=False)),
        marks=marks[::-1],
        x=Axis(_("False alarms (1 − specificity), on a square-root scale"), "~%", top=1, root=True),
        y=percent_axis(_("Sensitivity"), top=1),
    )


def _with_none(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(object).where(table.notna(), None)
