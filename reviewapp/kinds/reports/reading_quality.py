"""How well each of a study's rankings read the reports, judged on the study's random sample alone."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import COLOURS, Chart, Mark, percent_axis, thinned
from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import percent, thousandths, with_interval
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.tables import Column, Counted, Number, Table
from reviewapp.kinds.reports.kind import REPORTS
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.models import Study
from scoring.evaluation.intervals import Share, survey_share
from scoring.reports.detector import ReportDetector
from scoring.reports.kind import ReportDataset
from scoring.reports.measures import class_f1, confusion, review_curve, roc, weighted_f1
from scoring.reports.statuses import MARKERS, NEGATIVE, POSITIVE

CONFIDENCE_STEPS = (0, 0.6, 0.8, 0.9, 0.95, 1)


class ReadingQuality:
    def __init__(self, study: Study) -> None:
        self.study, self.evidence = study, Evidence(study)

    def builders(self) -> Builders:
        exhibits = {
            "review": self._review,
            "f1": self._f1,
            "roc": self._roc,
            "confusion": self._confusion,
            "calibration": self._calibration,
        }
        return exhibits if self.readings else {}

    @cached_property
    def readings(self) -> dict[str, pd.DataFrame]:
        """By the ranking's label: the decided draws, with the `true` status and what was read."""
        sample, answers = self.evidence.random.sample, dict(self.study.items.values_list("pk", "answer"))
        draws = pd.DataFrame({"row": sample.rows, "weight": sample.weights, "group": pd.factorize(sample.groups)[0]})
        draws["true"] = [answers[item] for item in sample.items]
        draws = draws[draws["true"] != ""]
        readings = {}
        for method in (arm.method for arm in self.evidence.ranked if len(draws)):
            assert method.ranking
            if not issubclass(ReportDataset.detectors[method.ranking.detector], ReportDetector):
                continue
            scores = read_scores(method.ranking, ["row", "marker", "status", "confidence", "positive"])
            read = draws.merge(scores.astype({"status": "str"}), on="row")
            readings[method.label] = read.assign(right=read["status"] == read["true"])
        return readings

    def _by_marker(self) -> list[tuple[str, str, pd.DataFrame]]:
        return [
            (label, marker.upper(), read[read["marker"] == marker])
            for label, read in self.readings.items()
            for marker in MARKERS
        ]

    def _review(self) -> Exhibit:
        points = []
        for label, read in self.readings.items():
            curve = review_curve(*(read[name].to_numpy() for name in ("right", "confidence", "weight")))
            points += [(label, float(sent), float(right)) for sent, right in zip(*curve, strict=True)]
        sent, right = _("Sent to review"), _("Statuses that are right")
        chart = Chart(
            key="curve",
            form="lines",
            title=_("Accuracy against the share sent to review"),
            alternative=_(
                "Accuracy rises as the least confident readings go to an expert. The download has every point."
            ),
            series={label: self.evidence.colours[label] for label in self.readings},
            marks=[Mark(*at) for label in self.readings for at in thinned([at for at in points if at[0] == label])],
            x=percent_axis(sent, 1),
            y=percent_axis(right, 1),
        )
        sentence = _("With no review, %(ranking)s is right in %(share)s.")
        return Exhibit(
            title=_("What review gains"),
            summary=" ".join(
                sentence % {"ranking": label, "share": with_interval(_accuracy(read))}
                for label, read in self.readings.items()
            ),
            charts=[chart],
            table=Table(
                [_ranking(), Number("sent", sent, format=percent), Number("right", right, format=percent)], points
            ),
            download_only=True,
            note=_(
                "From the decided items of the random sample of %(study)s. The least confident are sent first, "
                "and the expert is taken to be right."
            )
            % {"study": self.study},
        )

    def _f1(self) -> Exhibit:
        rows = []
        for label, marker, read in self._by_marker():
            compared = read["true"], read["status"], read["weight"]
            rows.append([label, marker, _accuracy(read), weighted_f1(*compared), *class_f1(*compared)])
        columns = [
            _ranking(),
            _marker(),
            Counted("right", _("Read right")),
            Number("weighted_f1", _("Weighted F1"), format=thousandths),
            *(
                Number(f"f1_{code}", name, _("F1 of each status"), format=thousandths)
                for code, name in status_columns()
            ),
        ]
        return Exhibit(title=_("F1 for each marker"), table=Table(columns, rows, sectioned=True))

    def _roc(self) -> Exhibit:
        rows: list[list[Any]] = []
        marks: dict[str, list[Mark]] = {label: [] for label in self.readings}
        for label, marker, read in self._by_marker():
            read = read[read["true"].isin([POSITIVE, NEGATIVE])]
            curve = roc((read["true"] == POSITIVE).to_numpy(), read["positive"].to_numpy(), read["weight"].to_numpy())
            rows.append([label, marker, len(read), curve.area if curve else None])
            if curve:
                marks[label] += [
                    Mark(marker, *at)
                    for at in thinned(list(zip(curve.false_alarms.tolist(), curve.hits.tolist(), strict=True)))
                ]
        charts = [
            Chart(
                key=f"curves-{number}",
                form="lines",
                title=label,
                alternative=_("A ROC curve for each marker. The table has the area under each."),
                series=dict(zip(map(str.upper, MARKERS), COLOURS, strict=False)),
                marks=own,
                x=percent_axis(_("1 − specificity"), 1),
                y=percent_axis(_("Sensitivity"), 1),
                diagonal=True,
                wide=False,
            )
            for number, (label, own) in enumerate(marks.items(), 1)
        ]
        columns = [
            _ranking(),
            _marker(),
            Number("items", _("Items")),
            Number("area", _("Area under the curve"), format=thousandths),
        ]
        return Exhibit(
            title=_("ROC curves"),
            charts=charts,
            table=Table(columns, rows, sectioned=True),
            note=_("Positive against negative, among the items that the experts found to be one of the two."),
        )

    def _confusion(self) -> Exhibit:
        statuses = status_columns()
        rows = [
            [f"{label}: {marker}", name, *counts]
            for label, marker, read in self._by_marker()
            for (_code, name), counts in zip(statuses, confusion(read["true"], read["status"]).tolist(), strict=True)
        ]
        columns = [
            _ranking(),
            Column("true", _("The expert says")),
            *(Number(code, name, _("Read as")) for code, name in statuses),
        ]
        return Exhibit(title=_("Confusion tables"), table=Table(columns, rows, sectioned=True))

    def _calibration(self) -> Exhibit:
        rows = [
            [label, f"{percent(step.left)} – {percent(step.right)}", float(own["confidence"].mean()), _accuracy(own)]
            for label, read in self.readings.items()
            for step, own in read.groupby(pd.cut(read["confidence"], CONFIDENCE_STEPS), observed=True)
        ]
        columns = [
            _ranking(),
            Column("band", _("Confidence")),
            Number("mean", _("Mean confidence"), format=percent),
            Counted("right", _("Read right")),
        ]
        return Exhibit(
            title=_("Confidence against accuracy"),
            table=Table(columns, rows, sectioned=True),
            note=_(
                "Where the two differ, rank again once the study is closed: its verdicts then calibrate the confidence."
            ),
        )


def status_columns() -> list[tuple[str, str]]:
    return [(answer.code, str(answer.label)) for answer in REPORTS.answers]


def _accuracy(read: pd.DataFrame) -> Share:
    hits, weights, groups = (read[name].to_numpy() for name in ("right", "weight", "group"))
    return survey_share(hits, weights, groups, np.zeros(len(read), int))


def _ranking() -> Column:
    return Column("ranking", _("Ranking"))


def _marker() -> Column:
    return Column("marker", _("Marker"))
