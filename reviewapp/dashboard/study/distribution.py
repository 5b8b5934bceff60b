"""How the samples differ from the population."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import INK, Axis, Chart, Mark, estimate_mark, percent_axis
from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.phrases import percent, thousandths, value_name, whole, with_interval
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.spread import (
    Spread,
    counted,
    estimated,
    in_population,
    in_sample,
    rarer_values,
    shift_between,
)
from reviewapp.dashboard.tables import MASKED, Column, Number, Portion, Table, Value
from scoring.evaluation.distribution import Shift, commonest_first
from scoring.evaluation.intervals import Share

_CHARTED = 8


def _sites_in(evidence: Evidence, spread: Spread, counts: Mapping[str, int]) -> list[Any]:
    hidden = evidence.hidden(counts)
    return [MASKED if site in hidden else spread.portion(site) for site in evidence.sites]


def _portion_columns(evidence: Evidence) -> list[Column]:
    samples = (Portion(arm.method.key, arm.method.label) for arm in evidence.arms)
    return [Portion("population", _("Population")), *samples]


def _share_chart(evidence: Evidence, title: str, rows: list[list[Any]]) -> Chart:
    series = {_("Population"): INK, **evidence.colours}
    return Chart(
        key="bars",
        form="bars",
        title=title,
        alternative=_("Shares in the population and in each sample. The table below has the figures."),
        series=series,
        marks=[
            estimate_mark(label, value_name(name), share)
            for name, *shares in rows
            for label, share in zip(series, shares, strict=False)
            if isinstance(share, Share) and share.total
        ],
        x=percent_axis(_("Share of items")),
    )


def sites(evidence: Evidence) -> Exhibit:
    portions = [_sites_in(evidence, counted(evidence.study.site_counts), evidence.study.site_counts)]
    for arm in evidence.arms:
        counts = Counter(arm.sample.sites.tolist())
        # Strata fix each site's share by design, so there is nothing to weight or to estimate.
        spread = counted(counts) if arm.sample.stratified else estimated(arm, arm.sample.sites)
        portions.append(_sites_in(evidence, spread, counts))
    rows = [list(row) for row in zip(evidence.sites.values(), *portions, strict=True)]
    gains = [
        (share.value - overall.value, arm.method.label, name, share, overall)
        for name, overall, *shares in rows
        for arm, share in zip(evidence.ranked, shares, strict=False)
        if MASKED not in (share, overall) and share.total and share.low > overall.value
    ]
    summary = ""
    if gains:
        _gain, method, name, share, overall = max(gains, key=lambda gain: gain[0])
        summary = _(
            "%(method)s favours the site %(site)s: %(share)s of its sample, against %(overall)s of the population."
        ) % {"method": method, "site": name, "share": with_interval(share), "overall": percent(overall.value)}
    return Exhibit(
        title=_("Sites in the population and the samples"),
        summary=summary,
        charts=[_share_chart(evidence, _("Share of each site"), rows)],
        table=Table([Column("site", _("Site")), *_portion_columns(evidence)], rows),
        note=_("The random sample was drawn in equal parts from the sites.") if evidence.study.stratified else "",
    )


def _weighted_note(evidence: Evidence) -> str:
    return _("The random sample’s shares are weighted to the population.") if evidence.study.stratified else ""


def shifts(evidence: Evidence) -> Exhibit:
    population = {name: in_population(evidence, name) for name in evidence.value_counts}
    drawn = {arm: {name: in_sample(evidence, arm, name) for name in population} for arm in evidence.arms}
    found = {
        arm: {name: shift_between(evidence, population[name], spreads[name]) for name in population}
        for arm, spreads in drawn.items()
    }
    shown, rows = evidence.ranked or [evidence.random], []
    for arm in shown:
        for name in sorted(population, key=lambda name: -(found[arm][name].divergence or 0)):
            divergences = [found[each][name].divergence for each in (arm, evidence.random)]
            extremes = _extremes(found[arm][name], population[name], drawn[arm][name])
            rows.append([arm.method.label, name, *divergences, *extremes])
    shifted = [name for name in population if any(found[arm][name].divergence for arm in shown)]
    order = sorted(shifted, key=lambda name: -max(found[arm][name].divergence or 0 for arm in shown))
    summary = _("The samples differ most from the population in: %(variables)s.") % {"variables": ", ".join(order[:3])}
    chart = Chart(
        key="bars",
        form="bars",
        title=_("The variables that shift most"),
        alternative=summary,
        series=evidence.colours,
        marks=[
            Mark(arm.method.label, divergence, name, thousandths(divergence))
            for name in order[:_CHARTED]
            for arm in evidence.arms
            if (divergence := found[arm][name].divergence) is not None
        ],
        x=Axis(_("Divergence from the population"), "~f"),
    )
    return Exhibit(
        title=_("Shift in every variable"),
        summary=summary if order else "",
        charts=[chart],
        table=Table(_shift_columns(), rows, sectioned=True),
        note=_(
            "The Jensen–Shannon divergence is 0 for equal shares and 1 for no value in common. "
            "That of the random sample shows how much chance alone gives."
        ),
    )


def _extremes(found: Shift, population: Spread, sample: Spread) -> list[Any]:
    cells: list[Any] = []
    for value in (found.most_over, found.most_under):
        cells += [None] * 3 if value is None else [value, population.portion(value), sample.portion(value)]
    return cells


def _shift_columns() -> list[Column]:
    columns = [
        Column("sample", _("Sample")),
        Column("variable", _("Variable")),
        Number("divergence", _("Sample"), _("Divergence"), thousandths),
        Number("random_divergence", _("Random"), _("Divergence"), thousandths),
    ]
    for key, group in (("over", _("Most over-drawn")), ("under", _("Most under-drawn"))):
        columns += [
            Value(key, _("Value"), group),
            Portion(f"{key}_population", _("Population"), group),
            Portion(f"{key}_sample", _("Sample"), group),
        ]
    return columns


def values(evidence: Evidence) -> Exhibit:
    rows = []
    for name in [evidence.variable] if evidence.variable else evidence.value_counts:
        spreads = [in_population(evidence, name), *(in_sample(evidence, arm, name) for arm in evidence.arms)]
        named = [*commonest_first(spreads[0].amounts), *([rarer_values()] if evidence.masked else [])]
        rows += [[name, value, *(spread.portion(value) for spread in spreads)] for value in named]
    title = _("Commonest values of %(variable)s") % {"variable": evidence.variable}
    columns = [Column("variable", _("Variable")), Value("value", _("Value")), *_portion_columns(evidence)]
    return Exhibit(
        title=_("Values in the population and the samples"),
        charts=[_share_chart(evidence, title, [row[1:] for row in rows[:_CHARTED]])] if evidence.variable else [],
        table=Table(columns, rows, sectioned=True),
        note=_weighted_note(evidence),
        download_only=not evidence.variable,
    )


def distinct(evidence: Evidence) -> Exhibit:
    hidden = evidence.hidden(evidence.study.site_counts)
    rows = [
        [
            name,
            variety,
            *(MASKED if site in hidden else len(evidence.value_counts[name].get(site, ())) for site in evidence.sites),
        ]
        for name, variety in evidence.variables_by_variety.items()
    ]
    columns = [Column("variable", _("Variable")), Number("all_sites", _("All sites"))]
    return Exhibit(
        title=_("Distinct values in the population"),
        summary=_("The population has %(items)s items and %(variables)s variables.")
        % {"items": whole(evidence.population), "variables": whole(len(evidence.value_counts))},
        table=Table([*columns, *(Number(f"site_{site}", name) for site, name in evidence.sites.items())], rows),
        note=_("Numbers are counted by their bins, and missing is a value of its own."),
    )
