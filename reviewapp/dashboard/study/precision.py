"""How many findings each sample holds: overall, by site and by depth."""

from itertools import combinations
from typing import Any

from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import Axis, Chart, Guide, Mark, estimate_mark, percent_axis, thinned
from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.masking import SMALLEST_SHOWN
from reviewapp.dashboard.phrases import percent, tenths, whole, with_interval
from reviewapp.dashboard.study.evidence import Arm, Evidence
from reviewapp.dashboard.study.headline import rounding_note, weighting
from reviewapp.dashboard.tables import MASKED, Column, Counted, Interval, Number, PointsInterval, Span, Table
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
        for arm in evidence.drawn_arms
    ]
    effort = Interval("verdicts_per_finding", _("Verdicts per finding"), format=tenths)
    chart = Chart(
        key="intervals",
        form="intervals",
        title=_("Precision of each sample"),
        alternative="; ".join(f"{arm.method.label}: {with_interval(arm.precision)}" for arm in evidence.drawn_arms),
        series=evidence.colours,
        marks=[
            estimate_mark(arm.method.label, arm.method.label, arm.precision)
            for arm in evidence.arms
            if arm.precision.total
        ],
        x=percent_axis(_("Findings among decided items")),
    )
    notes = [
        _("Precision is findings divided by decided items."),
        _("Lift is precision divided by that of the random sample.")
        if evidence.has_random_sample
        else _("Lift needs a random sample, and this study has none."),
        _("The bounds count all unsure and unjudged items first as clear, then as findings."),
        weighting(evidence),
    ]
    return Exhibit(
        title=_("Precision and lift"),
        charts=[chart],
        table=Table([Column("sample", _("Sample")), *_columns(), effort], rows),
        note=" ".join(filter(None, notes)),
    )


def by_site(evidence: Evidence) -> Exhibit:
    rows, marks = [], []
    found = {arm: _precision_at_sites(evidence, arm) for arm in evidence.arms}
    for site, name in evidence.sites.items():
        for arm in evidence.drawn_arms:
            if site not in found[arm]:
                rows.append([name, arm.method.label, *[MASKED] * len(_columns())])
                continue
            chance = found[evidence.random].get(site) if arm.sample.ranked else None
            rows.append([name, arm.method.label, *_cells(found[arm][site], chance)])
            if found[arm][site].total:
                marks.append(estimate_mark(arm.method.label, name, found[arm][site]))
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
        summary=_sites_with_lift(evidence.exact),
        charts=[chart],
        table=Table([Column("site", _("Site")), Column("sample", _("Sample")), *_columns()], rows, sectioned=True),
        note=rounding_note(evidence, evidence.arms),
    )


def _precision_at_sites(evidence: Evidence, arm: Arm) -> dict[str, Precision]:
    return {site: statistics.precision(drawn) for site, drawn in evidence.by_site(arm).items()}


def _sites_with_lift(evidence: Evidence) -> str:
    """Name the sites where a ranking beats chance. Nothing is said where there was nothing to compare."""
    chance = _precision_at_sites(evidence, evidence.random)
    lifts = [
        (site, ratio(found, chance[site]))
        for arm in evidence.ranked
        for site, found in _precision_at_sites(evidence, arm).items()
        if found.total and chance[site].total
    ]
    if not lifts:
        return ""
    if not (beaten := {site for site, lift in lifts if (lift.low or 0) > 1}):
        return _("At no single site does a ranking beat the random sample by more than chance allows.")
    return _("A ranking beats the random sample by more than chance allows at these sites: %(sites)s.") % {
        "sites": ", ".join(name for site, name in evidence.sites.items() if site in beaten)
    }


def comparison(evidence: Evidence) -> Exhibit | None:
    rows = []
    for first, second in combinations(evidence.ranked, 2):
        gap = statistics.compare(first.sample, second.sample)
        shared = len(set(first.sample.rows.tolist()) & set(second.sample.rows.tolist()))
        rows.append([first.method.label, second.method.label, shared, first.precision, second.precision, gap])
    columns = [
        Column("first", _("First ranking")),
        Column("second", _("Second ranking")),
        Number("shared", _("Shared items")),
        Counted("first_precision", _("Precision of the first")),
        Counted("second_precision", _("Precision of the second")),
        PointsInterval("difference", _("Difference in points"), share_label=_("Difference of the shares")),
    ]
    if not rows:
        return None
    return Exhibit(
        title=_("Rankings compared"),
        summary=_leads(evidence.exact),
        table=Table(columns, rows),
        note=_("The interval of a difference allows for the items that both rankings drew."),
    )


def _leads(evidence: Evidence) -> str:
    """Name each ranking that is more precise than another by more than chance allows."""
    leads = []
    for first, second in combinations(evidence.ranked, 2):
        gap = statistics.compare(first.sample, second.sample)
        if (gap.low or 0) > 0 or (gap.high or 0) < 0:
            ahead, behind = (first, second) if (gap.value or 0) > 0 else (second, first)
            leads.append(
                _("%(ahead)s has a higher precision than %(behind)s.")
                % {"ahead": ahead.method.label, "behind": behind.method.label}
            )
    return " ".join(leads) or _("The verdicts do not show that one ranking is more precise than another.")


def by_depth(evidence: Evidence) -> Exhibit | None:
    if not evidence.ranked:
        return None
    deepest = max(len(arm.sample) for arm in evidence.ranked)
    chance = evidence.random.precision
    depths = sorted({*(n for n in _ROUND_DEPTHS if n < deepest), *(len(arm.sample) for arm in evidence.ranked)})
    rows: list[list[Any]] = [[n, *(_precision_of_top(arm, n) for arm in evidence.ranked)] for n in depths]
    label = _("Random: %(share)s") % {"share": percent(chance.value)}
    chart = Chart(
        key="lines",
        form="lines",
        title=_("Precision over the number of top items"),
        alternative=_("Each ranking’s precision over n, against a band for the random sample at %(share)s.")
        % {"share": with_interval(chance)}
        if chance.total
        else _("Each ranking’s precision over n."),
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
        summary=_early_leader(evidence, depths[(len(depths) - 1) // 2]),
        charts=[chart],
        table=Table(columns, rows),
        note=_("The grey band is the interval of the random sample’s precision.") if chance.total else "",
    )


def _early_leader(evidence: Evidence, n: int) -> str:
    """Name the ranking with the highest precision in its top n."""
    exact = {arm.method: _precision_of_top(arm, n) for arm in evidence.exact.ranked}
    known = {method: share.value for method, share in exact.items() if share and share.value is not None}
    if not known:
        return ""
    arm = evidence.arm_of(max(known, key=known.__getitem__))
    if not (share := _precision_of_top(arm, n)):
        return ""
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
    random = evidence.random
    total = statistics.findings_in_population(random.sample, evidence.population)
    population = evidence.population if not evidence.masked or evidence.population >= SMALLEST_SHOWN else MASKED
    rows: list[list[Any]] = [[_("All sites"), population, random.precision, total]]
    drawn = evidence.by_site(random)
    for site, name in evidence.sites.items():
        size = evidence.site_sizes[site]
        if site in evidence.masked_sites:
            rows.append([name, MASKED, MASKED, MASKED])
        elif site in drawn:
            findings = statistics.findings_in_population(drawn[site], size)
            rows.append([name, size, statistics.precision(drawn[site]), findings])
        else:
            rows.append([name, size, MASKED, MASKED])
    columns = [
        Column("site", _("Site")),
        Number("items", _("Items in the population")),
        Counted("prevalence", _("Prevalence")),
        Interval("findings", _("Estimated findings"), format=whole),
    ]
    summary = _("Judging the whole population (%(population)s items) would give about %(findings)s findings.") % {
        "population": evidence.size_text(evidence.population),
        "findings": with_interval(total, whole),
    }
    note = _("From the random sample alone. Each row is estimated by itself, so the sites need not add up.")
    if not evidence.has_random_sample:
        note = _("These estimates need a random sample, and this study has none.")
    return Exhibit(
        title=_("Findings in the whole population"),
        summary="" if total.value is None else summary,
        table=Table(columns, rows),
        note=f"{note} {rounding_note(evidence, [random])}".strip(),
    )
