"""How well each ranking sorts the random sample."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import Axis, Chart, Guide, Mark, percent_axis, thinned
from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.phrases import percent, whole, with_interval
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.headline import weighting
from reviewapp.dashboard.tables import Column, Counted, Number, Table
from scoring.evaluation.accuracy import Accuracy, accuracy_at, accuracy_curves
from scoring.evaluation.sample import Sample


class Point(NamedTuple):
    ranking: str
    k: int
    sensitivity: float | None
    specificity: float | None
    precision: float


def chosen_k(evidence: Evidence) -> int:
    """How many items to flag: by default the number of findings, which a perfect ranking would flag exactly."""
    chance = evidence.random.precision
    return min(evidence.k or chance.count or 1, chance.total)


def at_k(evidence: Evidence) -> Exhibit | None:
    if not evidence.random_ranks or not (k := chosen_k(evidence)):
        return None
    found = _accuracies(evidence, k)
    exact = _accuracies(evidence.exact, chosen_k(evidence.exact)) if evidence.masked else found
    best = max(exact, key=lambda label: exact[label].sensitivity.value or 0)
    summary = _("The random sample has no finding, so sensitivity cannot be measured.")
    if found[best].sensitivity.total:
        summary = _(
            "Flagging the top %(k)s of the random sample, %(method)s catches %(sensitivity)s of its findings."
        ) % {"k": whole(k), "method": best, "sensitivity": with_interval(found[best].sensitivity)}
    columns = [
        Column("ranking", _("Ranking")),
        Number("k", _("Flagged (k)")),
        Counted("sensitivity", _("Sensitivity")),
        Counted("specificity", _("Specificity")),
        Counted("precision", _("Precision")),
    ]
    rows = [[label, k, each.sensitivity, each.specificity, each.precision] for label, each in found.items()]
    note = _("Only the random sample’s decided items count, and the k that a ranking puts highest are flagged.")
    return Exhibit(
        title=_("Sensitivity and specificity"),
        summary=summary,
        table=Table(columns, rows),
        note=f"{note} {weighting(evidence)}".strip(),
    )


def _accuracies(evidence: Evidence, k: int) -> dict[str, Accuracy]:
    random = evidence.random.sample
    return {method.label: accuracy_at(random, ranks, k) for method, ranks in evidence.random_ranks.items()}


def curves(evidence: Evidence) -> Exhibit | None:
    lines = [_points(method.label, evidence.random.sample, ranks) for method, ranks in evidence.random_ranks.items()]
    if not any(lines):
        return None
    flagged = Axis(_("Flagged items (k)"), top=evidence.random.precision.total)
    sensitivity = percent_axis(_("Sensitivity"), 1)
    specificity = percent_axis(_("Specificity"), 1)
    at_chosen = [Guide("x", chosen_k(evidence), f"k = {whole(chosen_k(evidence))}")]

    def chart(key: str, title: str, x: Axis, y: Axis, place: Callable[[Point], Any], **extras: Any) -> Chart:
        return Chart(
            key=key,
            form="lines",
            title=title,
            alternative=_("%(y)s over %(x)s for each ranking. The download has every point.")
            % {"x": x.title, "y": y.title},
            series={method.label: method.colour for method in evidence.random_ranks},
            marks=[Mark(at.ranking, *place(at)) for line in lines for at in thinned(line) if None not in place(at)],
            x=x,
            y=y,
            wide=False,
            **extras,
        )

    def roc(point: Point) -> tuple[float | None, float | None]:
        return None if point.specificity is None else 1 - point.specificity, point.sensitivity

    false_alarms = percent_axis(_("1 − specificity"), 1)
    precision = percent_axis(_("Precision"), 1)
    charts = [
        chart(
            "sensitivity",
            _("Sensitivity over k"),
            flagged,
            sensitivity,
            lambda at: (at.k, at.sensitivity),
            guides=at_chosen,
        ),
        chart(
            "specificity",
            _("Specificity over k"),
            flagged,
            specificity,
            lambda at: (at.k, at.specificity),
            guides=at_chosen,
        ),
        chart("roc", _("ROC curve"), false_alarms, sensitivity, roc, diagonal=True),
        chart(
            "precision",
            _("Precision over sensitivity"),
            sensitivity,
            precision,
            lambda at: (at.sensitivity, at.precision),
        ),
    ]
    columns = [
        Column("ranking", _("Ranking")),
        Number("k", _("Flagged (k)")),
        Number("sensitivity", _("Sensitivity"), format=percent),
        Number("specificity", _("Specificity"), format=percent),
        Number("precision", _("Precision"), format=percent),
    ]
    return Exhibit(
        title=_("Accuracy at every k"),
        note=_("The further a ROC curve rises above the diagonal, the better the ranking sorts the random sample."),
        charts=charts,
        table=Table(columns, [point for line in lines for point in line]),
        download_only=True,
    )


def _points(ranking: str, random: Sample, ranks: np.ndarray) -> list[Point]:
    found = accuracy_curves(random, ranks)
    shares = [
        [None] * len(found.precision) if curve is None else curve.tolist()
        for curve in (found.sensitivity, found.specificity, found.precision)
    ]
    return [Point(ranking, k, *at) for k, at in enumerate(zip(*shares, strict=True), 1)]
