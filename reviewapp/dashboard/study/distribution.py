"""How the samples differ from the population."""

from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import INK, Axis, Chart, Mark, estimate_mark, percent_axis
from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.phrases import percent, thousandths, value_name, whole, with_interval
from reviewapp.dashboard.study.evidence import Arm, Evidence, Method
from reviewapp.dashboard.study.headline import rounding_note
from reviewapp.dashboard.study.spread import (
    Extreme,
    SampleShift,
    exact_shifts,
    in_population,
    in_sample,
    published_divergence,
)
from reviewapp.dashboard.tables import MASKED, Column, Number, Portion, Table, Value, census
from scoring.evaluation.distribution import commonest_first
from scoring.evaluation.intervals import Share

_CHARTED = 8
"""The most variables or values in one chart, which then fits a page."""


def _portion_columns(evidence: Evidence) -> list[Column]:
    samples = (Portion(arm.method.key, arm.method.label) for arm in evidence.drawn_arms)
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
    portions = [_sites_in_population(evidence), *(_sites_in_sample(evidence, arm) for arm in evidence.drawn_arms)]
    rows = [[name, *(shares.get(site, MASKED) for shares in portions)] for site, name in evidence.sites.items()]
    design = _("The random sample was drawn site by site, in parts as equal as the sites’ sizes allow.")
    return Exhibit(
        title=_("Sites in the population and the samples"),
        summary=_favoured_site(evidence),
        charts=[_share_chart(evidence, _("Share of each site"), rows)],
        table=Table([Column("site", _("Site")), *_portion_columns(evidence)], rows),
        note=f"{design if evidence.stratified else ''} {rounding_note(evidence, evidence.arms)}".strip(),
    )


def _sites_in_population(evidence: Evidence) -> dict[str, Share]:
    sizes = evidence.site_sizes.items()
    return {site: census(size, evidence.population) for site, size in sizes if site not in evidence.masked_sites}


def _sites_in_sample(evidence: Evidence, arm: Arm) -> dict[str, Share]:
    by_site = evidence.by_site(arm)
    # Strata fix each site's share by design, and an interval would tell which of the rounded counts are exact.
    if arm.sample.stratified or evidence.rounds_sites_of(arm):
        return {site: census(len(drawn), len(arm.sample)) for site, drawn in by_site.items()}
    codes = np.full(len(arm.sample), len(by_site))
    for code, site in enumerate(by_site):
        codes[arm.sample.sites == site] = code
    portions = arm.sample.portions(codes, len(by_site) + 1)
    return {site: portions.share(code) for code, site in enumerate(by_site)}


def _favoured_site(evidence: Evidence) -> str:
    """Name the ranking and the site whose share is furthest above the population's, by more than chance allows."""
    population = {site: share.value or 0 for site, share in _sites_in_population(evidence.exact).items()}
    gains = {
        (arm.method, site): (share.value or 0) - population[site]
        for arm in evidence.exact.ranked
        for site, share in _sites_in_sample(evidence.exact, arm).items()
        if (share.low or 0) > population[site]
    }
    if not gains:
        return ""
    method, site = max(gains, key=gains.__getitem__)
    names = {"method": method.label, "site": evidence.sites[site]}
    share = _sites_in_sample(evidence, evidence.arm_of(method)).get(site)
    overall = _sites_in_population(evidence).get(site)
    if not share or not overall:
        return _("%(method)s favours the site %(site)s.") % names
    sentence = _(
        "%(method)s favours the site %(site)s: %(share)s of its sample, against %(overall)s of the population."
    )
    return sentence % (names | {"share": with_interval(share), "overall": percent(overall.value)})


def _weighted_note(evidence: Evidence) -> str:
    return _("The random sample’s shares are weighted to the population.") if evidence.stratified else ""


class _VariableShifts:
    """One variable's shift in each sample, with exact figures."""

    def __init__(self, evidence: Evidence, name: str, exact: list[SampleShift]) -> None:
        self.name = name
        self.exact = {arm.method: found for arm, found in zip(evidence.arms, exact, strict=True)}

    def largest(self, methods: list[Method]) -> float:
        return max(self.exact[method].divergence or 0 for method in methods)

    def divergence(self, method: Method) -> Any:
        return self.exact[method].divergence

    def extremes(self, method: Method) -> list[Any]:
        """The most over-drawn and the most under-drawn value, each with its shares of the population and the sample."""
        both = self.exact[method].most_over, self.exact[method].most_under
        return [cell for extreme in both for cell in (self._cells(method, extreme) if extreme else [None] * 3)]

    def _cells(self, method: Method, extreme: Extreme) -> list[Any]:
        return list(extreme)


class _MaskedShifts(_VariableShifts):
    """The exact figures decide what is said, and the methods give what may be shown."""

    def __init__(self, evidence: Evidence, name: str, exact: list[SampleShift]) -> None:
        super().__init__(evidence, name, exact)
        self._population = in_population(evidence, name)
        self._samples = {arm.method: in_sample(evidence, arm, name) for arm in evidence.arms}
        self._value_count = evidence.exact.variables_by_variety[name]

    def divergence(self, method: Method) -> Any:
        if (exact := super().divergence(method)) is None:
            return None
        return published_divergence(exact, self._value_count, self._population, self._samples[method])

    def _cells(self, method: Method, extreme: Extreme) -> list[Any]:
        if (value := extreme.value) not in self._population.amounts:
            return [MASKED] * 3
        return [value, self._population.portion(value), self._samples[method].portion(value)]


def shifts(evidence: Evidence) -> Exhibit:
    shown_as = _MaskedShifts if evidence.masked else _VariableShifts
    variables = [shown_as(evidence, name, exact) for name, exact in exact_shifts(evidence).items()]
    random = evidence.random.method
    listed = [arm.method for arm in evidence.ranked] or [random]
    rows = [
        [method.label, each.name, each.divergence(method), each.divergence(random), *each.extremes(method)]
        for method in listed
        for each in sorted(variables, key=lambda each: -each.largest([method]))
    ]
    order = sorted((each for each in variables if each.largest(listed)), key=lambda each: -each.largest(listed))
    summary = _("The samples differ most from the population in: %(variables)s.") % {
        "variables": ", ".join(each.name for each in order[:3])
    }
    chart = Chart(
        key="bars",
        form="bars",
        title=_("The variables that shift most"),
        alternative=summary,
        series=evidence.colours,
        marks=[
            Mark(arm.method.label, divergence, each.name, thousandths(divergence))
            for each in order[:_CHARTED]
            for arm in evidence.arms
            if (divergence := each.divergence(arm.method)) not in (None, MASKED)
        ],
        x=Axis(_("Divergence from the population"), "~f"),
    )
    notes = [_("The Jensen–Shannon divergence is 0 for equal shares and 1 for no value in common.")]
    if evidence.has_random_sample:
        notes.append(_("That of the random sample shows how much chance alone gives."))
    if evidence.masked:
        notes.append(_("Where it could reveal a count, it is estimated from the rounded ones. The order is exact."))
    return Exhibit(
        title=_("Shift in every variable"),
        summary=summary if order else "",
        charts=[chart],
        table=Table(_shift_columns(), rows, sectioned=True),
        note=" ".join(notes),
    )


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
        spreads = [in_population(evidence, name), *(in_sample(evidence, arm, name) for arm in evidence.drawn_arms)]
        named = [*commonest_first(spreads[0].amounts), *([_("Rarer values")] if evidence.masked else [])]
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
    hidden = evidence.masked_sites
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
        % {"items": evidence.size_text(evidence.population), "variables": whole(len(evidence.value_counts))},
        table=Table([*columns, *(Number(f"site_{site}", name) for site, name in evidence.sites.items())], rows),
        note=_("Numbers are counted by their bins, and missing is a value of its own."),
    )
