"""Whether the samples found the same things: overlap, ranks and diversity."""

from collections import defaultdict
from itertools import combinations
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import COLOURS, GREY, OCHRE, Axis, Chart, Guide, Mark
from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.phrases import percent, whole
from reviewapp.dashboard.study.evidence import Arm, Evidence, Method
from reviewapp.dashboard.tables import MASKED, Column, Counted, Number, Portion, Table, census
from scoring.evaluation import overlap as statistics
from scoring.evaluation.distribution import diversity as distinct_values
from scoring.evaluation.precision import precision


class Finding(NamedTuple):
    holders: tuple[Method, ...]
    ranks: dict[Method, int]


def _region_name(holders: tuple[Method, ...]) -> str:
    names = " + ".join(method.label for method in holders)
    return names if len(holders) > 1 else _("Only %(sample)s") % {"sample": names}


def overlap(evidence: Evidence) -> Exhibit:
    samples = {arm.method: arm.sample for arm in evidence.arms}
    regions, holders = statistics.overlap(samples), statistics.memberships(samples)
    rows, marks = [], []
    for region in regions:
        name, sample = _region_name(region.samples), samples[region.samples[0]]
        inside = [holders[row] == region.samples for row in sample.rows.tolist()]
        rows.append([name, region.records, region.findings, precision(sample.part(inside))])
        marks += [
            Mark(_("Items"), region.records, name, whole(region.records)),
            Mark(_("Findings"), region.findings, name, whole(region.findings)),
        ]
    summary = _("The %(drawn)s draws are %(items)s different items (findings: %(findings)s).") % {
        "drawn": whole(sum(map(len, samples.values()))),
        "items": whole(len(holders)),
        "findings": whole(sum(region.findings for region in regions)),
    }
    pairs = (_in_both(regions, *pair) for pair in combinations(evidence.ranked, 2))
    summary = " ".join([summary, *filter(None, pairs)])
    chart = Chart(
        key="bars",
        form="bars",
        title=_("Items and findings by the samples that hold them"),
        alternative=summary,
        series={_("Items"): GREY, _("Findings"): OCHRE},
        marks=marks,
        x=Axis(_("Count")),
    )
    columns = [
        Column("samples", _("In these samples")),
        Number("items", _("Items")),
        Number("findings", _("Findings")),
        Counted("precision", _("Precision")),
    ]
    return Exhibit(title=_("Overlap of the samples"), summary=summary, charts=[chart], table=Table(columns, rows))


def _in_both(regions: list[statistics.Region[Method]], first: Arm, second: Arm) -> str:
    shared = [region for region in regions if {first.method, second.method} <= set(region.samples)]
    if not shared:
        return ""
    return _("%(first)s and %(second)s share %(items)s (findings: %(findings)s).") % {
        "first": first.method.label,
        "second": second.method.label,
        "items": whole(sum(region.records for region in shared)),
        "findings": whole(sum(region.findings for region in shared)),
    }


def _findings(evidence: Evidence) -> list[Finding]:
    holders = statistics.memberships({arm.method: arm.sample for arm in evidence.arms})
    found = {}
    for arm in evidence.arms:
        ranks = {other.method: arm.ranks_in(other.method).tolist() for other in evidence.ranked}
        for position in arm.sample.findings.nonzero()[0]:
            row = int(arm.sample.rows[position])
            found[row] = Finding(holders[row], {method: each[position] for method, each in ranks.items()})
    return list(found.values())


def ranks(evidence: Evidence) -> Exhibit | None:
    findings, methods = _findings(evidence), [arm.method for arm in evidence.ranked]
    if not findings or not methods:
        return None
    regions = defaultdict(list)
    for finding in findings:
        regions[finding.holders].append(finding.ranks)
    rows = [
        [
            _region_name(holders),
            len(found),
            *(census(max(each[method] for each in found), evidence.population) for method in methods),
        ]
        for holders, found in regions.items()
    ]
    columns = [
        Column("samples", _("In these samples")),
        Number("findings", _("Findings")),
        *(Portion(method.key, method.label, _("Items to review until all are found")) for method in methods),
    ]
    return Exhibit(
        title=_("Where each ranking puts the findings"),
        summary=_reach(findings, methods, evidence.population),
        charts=[_rank_chart(findings, *pair, evidence) for pair in combinations(methods, 2)],
        table=Table(columns, rows),
        note=_("Rank 1 is the most suspicious item. Percentages are of the population."),
    )


def _reach(findings: list[Finding], methods: list[Method], population: int) -> str:
    ranked = [finding.ranks for finding in findings if any(method.ranking for method in finding.holders)]
    if not ranked or len(methods) < 2:
        return ""
    depths = {method.label: max(each[method] for each in ranked) for method in methods}
    best = min(depths, key=depths.__getitem__)
    return _("%(method)s is the first to reach every finding of the ranked samples, at rank %(rank)s of %(total)s.") % {
        "method": best,
        "rank": whole(depths[best]),
        "total": whole(population),
    }


def _rank_chart(findings: list[Finding], first: Method, second: Method, evidence: Evidence) -> Chart:
    names = {
        (True, False): _("Top of %(ranking)s") % {"ranking": first.label},
        (False, True): _("Top of %(ranking)s") % {"ranking": second.label},
        (True, True): _("Top of both"),
        (False, False): _("Top of neither"),
    }
    both = next(colour for colour in COLOURS[2:] if colour not in (first.colour, second.colour))
    series = dict(zip(names.values(), (first.colour, second.colour, both, GREY), strict=True))
    marks = [
        Mark(names[first in each.holders, second in each.holders], each.ranks[first], each.ranks[second])
        for each in findings
    ]
    guides = []
    for (in_first, in_second), name in names.items():
        axes: list[Any] = [axis for axis, inside in (("x", in_first), ("y", in_second)) if not inside]
        for axis in axes:
            if deepest := max((getattr(mark, axis) for mark in marks if mark.series == name), default=0):
                text = f"{whole(deepest)} ({percent(deepest / evidence.population)})"
                guides.append(Guide(axis, deepest, text, series[name], along=0.35 if in_first or in_second else 0.7))
    x, y = (
        Axis(
            _("Rank in %(ranking)s (square-root scale)") % {"ranking": method.label}, top=evidence.population, root=True
        )
        for method in (first, second)
    )
    return Chart(
        key=f"{first.key}-{second.key}",
        form="points",
        title=_("%(second)s against %(first)s") % {"first": first.label, "second": second.label},
        alternative=_("Each finding’s rank in both rankings. Dashed lines mark the deepest rank of each group."),
        series=series,
        marks=marks,
        guides=guides,
        x=x,
        y=y,
    )


def diversity(evidence: Evidence) -> Exhibit | None:
    if not evidence.variables_by_variety or not any(arm.precision.count for arm in evidence.arms):
        return None
    sites = {"": _("All sites"), **(evidence.sites if len(evidence.sites) > 1 else {})}
    rows, widest = [], {arm.method.label: 0 for arm in evidence.arms}
    hidden = {arm: evidence.hidden_sites(arm) for arm in evidence.arms}
    for variable in evidence.variables_by_variety:
        values = {arm: evidence.values(arm, variable) for arm in evidence.arms}
        counts = {site: [_variety(arm, values[arm], site) for arm in evidence.arms] for site in sites}
        cells = ((site, *cell) for site in sites for cell in zip(evidence.arms, counts[site], strict=True))
        rows.append([variable, *(MASKED if site in hidden[arm] else count for site, arm, count in cells)])
        if counts[""].count(max(counts[""])) == 1:
            widest[evidence.arms[counts[""].index(max(counts[""]))].method.label] += 1
    best = max(widest, key=widest.__getitem__)
    summary = _("The findings of %(sample)s have the most distinct values in %(count)s of %(total)s variables.") % {
        "sample": best,
        "count": whole(widest[best]),
        "total": whole(len(rows)),
    }
    columns = [
        Number(f"{site or 'all'}_{arm.method.key}", arm.method.label, name)
        for site, name in sites.items()
        for arm in evidence.arms
    ]
    return Exhibit(
        title=_("Diversity of the findings"),
        summary=summary if widest[best] else "",
        table=Table([Column("variable", _("Variable")), *columns], rows),
        note=_("The number of distinct values among each sample’s findings. More findings tend to have more values."),
    )


def _variety(arm: Arm, values: Any, site: str) -> int:
    return distinct_values(values[arm.sample.findings & (arm.sample.sites == site if site else True)])
