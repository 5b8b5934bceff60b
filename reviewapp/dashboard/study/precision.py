"""How many findings each sample holds: overall, by site and by depth."""

from itertools import combinations
from typing import Any

from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import Axis, Chart, Guide, Mark, estimate_mark, percent_axis, thinned
from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.phrases import percent, points, tenths, whole, with_interval
from reviewapp.dashboard.study.evidence import Arm, Evidence
from reviewapp.dashboard.study.headline import weighting
from reviewapp.dashboard.tables import MASKED, Column, Counted, Interval, Number, Span, Table
from scoring.evaluation import precision as statistics
from scoring.evaluation.intervals import Estimate, ratio
from scoring.evaluation.precision import Precision

_ROUND_DEPTHS = [step * 10**power for power in range(1, 6) for step in (1, 2, 5)]


def _columns() -> list[Column]:
    return [
        Number("drawn", _("Drawn")),
        Number("unsure", _("Unsure")),
        Number("unjudged", _("Not judged")),
        Counted("precision", _("Precision")),
        Span("bounds", _("Bounds")),
        Interval("lift", _("Lift"), format=tenths),
    ]


def _cells(found: Precision, chance: Precision | None) -> list[Any]:
    bounds = Estimate(low=found.at_least, high=found.at_most)
    return [found.drawn, found.unsure, found.unjudged, found, bounds, ratio(found, chance) if chance else None]


def by_sample(evidence: Evidence) -> Exhibit:
    rows = [
        [
            arm.method.label,
            *_cells(arm.precision, evidence.random.precision if arm.sample.ranked else None),
            statistics.verdicts_per_finding(arm.sample),
        ]
        for arm in evidence.arms
    ]
    effort = Interval("verdicts_per_finding", _("Verdicts per finding"), format=tenths)
    chart = Chart(
        key="intervals",
        form="intervals",
        title=_("Precision of each sample"),
        alternative="; ".join(f"{arm.method.label}: {with_interval(arm.precision)}" for arm in evidence.arms),
        series=evidence.colours,
        marks=[
            estimate_mark(arm.method.label, arm.method.label, arm.precision)
            for arm in evidence.arms
            if arm.precision.total
        ],
        x=percent_axis(_("Findings among decided items")),
    )
    note = _(
        "Precision is findings divided by decided items, and lift is precision divided by that of the random sample. "
        "The bounds count all unsure and unjudged items first as clear, then as findings."
    )
    return Exhibit(
        title=_("Precision and lift"),
        charts=[chart],
        table=Table([Column("sample", _("Sample")), *_columns(), effort], rows),
        note=f"{note} {weighting(evidence)}".strip(),
    )


def by_site(evidence: Evidence) -> Exhibit:
    rows, marks, gains = [], [], []
    hidden = {arm: evidence.hidden_sites(arm) for arm in evidence.arms}
    for site, name in evidence.sites.items():
        found = {arm: statistics.precision(arm.at(site)) for arm in evidence.arms if site not in hidden[arm]}
        for arm in evidence.arms:
            chance = found.get(evidence.random) if arm.sample.ranked else None
            cells = _cells(found[arm], chance) if arm in found else [MASKED] * len(_columns())
            rows.append([name, arm.method.label, *cells])
            if arm in found and found[arm].total:
                marks.append(estimate_mark(arm.method.label, name, found[arm]))
                if chance and (ratio(found[arm], chance).low or 0) > 1:
                    gains.append(name)
    summary = _("At no single site does a ranking beat the random sample by more than chance allows.")
    if gains:
        summary = _("A ranking beats the random sample by more than chance allows at these sites: %(sites)s.") % {
            "sites": ", ".join(dict.fromkeys(gains))
        }
    chart = Chart(
        key="intervals",
        form="intervals",
        title=_("Precision at each site"),
        alternative=_("Each sample’s precision at each site, with its interval. The table below has the figures."),
        series=evidence.colours,
        marks=marks,
        x=percent_axis(_("Findings among decided items")),
    )
    return Exhibit(
        title=_("Precision by site"),
        summary=summary if marks and evidence.ranked else "",
        charts=[chart],
        table=Table([Column("site", _("Site")), Column("sample", _("Sample")), *_columns()], rows, sectioned=True),
    )


def comparison(evidence: Evidence) -> Exhibit | None:
    rows, leads = [], []
    for first, second in combinations(evidence.ranked, 2):
        gap = statistics.compare(first.sample, second.sample)
        shared = len(set(first.sample.rows.tolist()) & set(second.sample.rows.tolist()))
        rows.append([first.method.label, second.method.label, shared, first.precision, second.precision, gap])
        if (gap.low or 0) > 0 or (gap.high or 0) < 0:
            ahead, behind = (first, second) if (gap.value or 0) > 0 else (second, first)
            leads.append(
                _("%(ahead)s has a higher precision than %(behind)s.")
                % {"ahead": ahead.method.label, "behind": behind.method.label}
            )
    columns = [
        Column("first", _("First ranking")),
        Column("second", _("Second ranking")),
        Number("shared", _("Shared items")),
        Counted("first_precision", _("Precision of the first")),
        Counted("second_precision", _("Precision of the second")),
        Interval("difference", _("Difference in points"), format=points),
    ]
    if not rows:
        return None
    return Exhibit(
        title=_("Rankings compared"),
        summary=" ".join(leads) or _("The verdicts do not show that one ranking is more precise than another."),
        table=Table(columns, rows),
        note=_("The interval of a difference allows for the items that both rankings drew."),
    )


def by_depth(evidence: Evidence) -> Exhibit | None:
    if not evidence.ranked:
        return None
    deepest, chance = max(len(arm.sample) for arm in evidence.ranked), evidence.random.precision
    depths = sorted({*(n for n in _ROUND_DEPTHS if n < deepest), *(len(arm.sample) for arm in evidence.ranked)})
    rows: list[list[Any]] = [[n, *(_precision_of_top(arm, n) for arm in evidence.ranked)] for n in depths]
    label = _("Random: %(share)s") % {"share": percent(chance.value)}
    chart = Chart(
        key="lines",
        form="lines",
        title=_("Precision over the number of top items"),
        alternative=_("Each ranking’s precision over n, against a band for the random sample at %(share)s.")
        % {"share": with_interval(chance)},
        series={arm.method.label: arm.method.colour for arm in evidence.ranked},
        marks=[mark for arm in evidence.ranked for mark in _depth_marks(arm)],
        guides=[]
        if chance.value is None
        else [Guide("y", chance.value, label, low=chance.low, high=chance.high, along=0.9)],
        x=Axis(_("Top n items"), top=deepest),
        y=percent_axis(_("Precision")),
    )
    columns = [Number("n", _("Top n items")), *(Counted(arm.method.key, arm.method.label) for arm in evidence.ranked)]
    return Exhibit(
        title=_("Precision by depth"),
        summary=_early_leader(evidence, rows[(len(rows) - 1) // 2]),
        charts=[chart],
        table=Table(columns, rows),
        note=_("The grey band is the interval of the random sample’s precision."),
    )


def _early_leader(evidence: Evidence, row: list[Any]) -> str:
    n, *found = row
    known = [(share, arm) for share, arm in zip(found, evidence.ranked, strict=True) if share and share.total]
    if not known:
        return ""
    share, arm = max(known, key=lambda pair: pair[0].value)
    return _("In its top %(n)s, %(method)s reaches a precision of %(share)s.") % {
        "n": whole(n),
        "method": arm.method.label,
        "share": with_interval(share),
    }


def _precision_of_top(arm: Arm, n: int) -> Precision | None:
    return statistics.precision(arm.sample.part(slice(n))) if n <= len(arm.sample) else None


def _depth_marks(arm: Arm) -> list[Mark]:
    depths, shares = statistics.precision_by_depth(arm.sample)
    return thinned([Mark(arm.method.label, *at) for at in zip(depths.tolist(), shares.tolist(), strict=True)])


def in_population(evidence: Evidence) -> Exhibit:
    random, sizes = evidence.random, evidence.study.site_counts
    total = statistics.findings_in_population(random.sample, evidence.population)
    rows: list[list[Any]] = [[_("All sites"), evidence.population, random.precision, total]]
    hidden = evidence.hidden_sites(random) | evidence.hidden(sizes)
    for site, name in evidence.sites.items():
        drawn = random.at(site)
        cells = [sizes[site], statistics.precision(drawn), statistics.findings_in_population(drawn, sizes[site])]
        rows.append([name, *([MASKED] * len(cells) if site in hidden else cells)])
    columns = [
        Column("site", _("Site")),
        Number("items", _("Items in the population")),
        Counted("prevalence", _("Prevalence")),
        Interval("findings", _("Estimated findings"), format=whole),
    ]
    summary = _("Judging all %(population)s items would give about %(findings)s findings.") % {
        "population": whole(evidence.population),
        "findings": with_interval(total, whole),
    }
    return Exhibit(
        title=_("Findings in the whole population"),
        summary="" if total.value is None else summary,
        table=Table(columns, rows),
        note=_("From the random sample alone. Each row is estimated by itself, so the sites need not add up."),
    )
