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
from scoring.evaluation.sample import Sample


class Finding(NamedTuple):
    holders: tuple[Method, ...]
    """The methods whose samples hold it."""
    ranks: dict[Method, int]


def _region_name(holders: tuple[Method, ...]) -> str:
    names = " + ".join(method.label for method in holders)
    return names if len(holders) > 1 else _("Only %(sample)s") % {"sample": names}


def overlap(evidence: Evidence) -> Exhibit:
    samples = {arm.method: arm.sample for arm in evidence.arms}
    regions = statistics.overlap(samples)
    holders = statistics.memberships(samples)
    rows, marks = [], []
    for region in regions:
        name = _region_name(region.samples)
        sample = samples[region.samples[0]]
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
            shown = {method: evidence.shown_rank(each[position]) for method, each in ranks.items()}
            found[row] = Finding(holders[row], shown)
    return list(found.values())


def ranks(evidence: Evidence) -> Exhibit | None:
    findings = _findings(evidence)
    methods = [arm.method for arm in evidence.ranked]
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
        summary=_first_to_reach_all(evidence),
        charts=[_rank_chart(findings, *pair, evidence) for pair in combinations(methods, 2)],
        table=Table(columns, rows),
        note=_("Rank 1 is the most suspicious item. Percentages are of the population."),
    )


def _first_to_reach_all(evidence: Evidence) -> str:
    """Name the ranking that holds every finding of the ranked samples in its shortest top, if one alone does."""
    ranked = [
        finding.ranks for finding in _findings(evidence.exact) if any(method.ranking for method in finding.holders)
    ]
    if not ranked or len(evidence.ranked) < 2:
        return ""
    depths = {arm.method: max(ranks[arm.method] for ranks in ranked) for arm in evidence.ranked}
    first, second, *_others = sorted(depths, key=depths.__getitem__)
    if depths[first] == depths[second]:
        return ""
    return _("%(method)s is the first to reach every finding of the ranked samples, at rank %(rank)s of %(total)s.") % {
        "method": first.label,
        "rank": whole(evidence.shown_rank(depths[first])),
        "total": evidence.size_text(evidence.population),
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
    if not evidence.value_counts or not any(arm.precision.count for arm in evidence.arms):
        return None
    sites = {"": _("All sites"), **(evidence.sites if len(evidence.sites) > 1 else {})}
    drawn = {arm: {"": arm.sample, **evidence.by_site(arm)} for arm in evidence.arms}
    samples = [drawn[arm].get(site) for site in sites for arm in evidence.drawn_arms]
    varieties = [None if sample is None else _varieties(evidence, sample) for sample in samples]
    rows = [
        [variable, *(MASKED if counts is None else counts[variable] for counts in varieties)]
        for variable in evidence.variables_by_variety
    ]
    columns = [
        Number(f"{site or 'all'}_{arm.method.key}", arm.method.label, name)
        for site, name in sites.items()
        for arm in evidence.drawn_arms
    ]
    return Exhibit(
        title=_("Diversity of the findings"),
        summary=_most_diverse(evidence.exact),
        table=Table([Column("variable", _("Variable")), *columns], rows),
        note=_("The number of distinct values among each sample’s findings. More findings tend to have more values."),
    )


def _most_diverse(evidence: Evidence) -> str:
    """Name the sample whose findings alone have the most distinct values in the most variables."""
    arms = [arm for arm in evidence.arms if arm.precision.total]
    if len(arms) < 2:
        return ""
    wins = dict.fromkeys(arms, 0)
    for counts in zip(*(_varieties(evidence, arm.sample).values() for arm in arms), strict=True):
        if counts.count(max(counts)) == 1:
            wins[arms[counts.index(max(counts))]] += 1
    best = max(wins, key=wins.__getitem__)
    if not wins[best]:
        return ""
    return _("The findings of %(sample)s have the most distinct values in %(count)s of %(total)s variables.") % {
        "sample": best.method.label,
        "count": whole(wins[best]),
        "total": whole(len(evidence.value_counts)),
    }


def _varieties(evidence: Evidence, sample: Sample) -> dict[str, int]:
    """Each variable's number of distinct values among the sample's findings."""
    found = evidence.drawn.positions_of(sample.items[sample.findings])
    return {name: distinct_values(evidence.values(name).codes[found]) for name in evidence.value_counts}
