"""The indicators of an extract, or of one of its reporters, as exhibits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import COLOURS, Chart, Guide, estimate_mark, percent_axis
from reviewapp.dashboard.exhibit import Builders, Exhibit
from reviewapp.dashboard.phrases import percent, value_name, with_interval
from reviewapp.dashboard.tables import Column, Number, Table, Value
from reviewapp.kinds.records.quality.charts import Comparison, funnel_chart, is_dominated, periods_chart
from reviewapp.kinds.records.quality.models import QualityCheck
from reviewapp.kinds.records.quality.publishing import EXACT, Bounded, CountedOrBounded, Exact
from reviewapp.web.text import render_message
from scoring.evaluation.breaks.found import Point
from scoring.evaluation.breaks.peers import LEAST_CASES, LEAST_REPORTERS
from scoring.evaluation.intervals import Share
from scoring.messages import InputError
from scoring.oncology.meanings import STANDARD_WORDS
from scoring.records.quality.indicators import BEYOND_RECORDS, INDICATORS
from scoring.records.quality.tallies import Tallies, Tally

HEADLINE = ("microscopically_verified", "death_certificate_only", "ill_defined_site", "unknown_stage")
CHARTED_SITES = 20
NAMED_OUTLIERS = 5


@dataclass(eq=False)
class Indicators:
    check: QualityCheck
    counts: Exact = EXACT

    @cached_property
    def tallies(self) -> Mapping[str, Tallies]:
        return {key: each for key, each in self.check.indicators.tallies.items() if each.overall.total}

    def chosen(self, key: str = "") -> str:
        if key and key not in self.tallies:
            raise InputError("Choose one of these indicators: %(known)s.", known=list(self.tallies) or "–")
        return key or next(iter(self.tallies), "")

    def builders(self, key: str) -> Builders:
        """All indicators in brief, and the chosen one by each split."""
        splits = {"by_year": self.by_year, "by_reporter": self.by_reporter, "by_site": self.by_site}
        own = {name: partial(build, key) for name, build in (splits | {"by_sex": self.by_sex}).items() if key}
        return {"indicators": self.overall, **own, "all_splits": self.all_splits, "not_computed": self.not_computed}

    @property
    def headline(self) -> str:
        if not self.tallies:
            return _("No indicator can be computed. An admin can say in the extract’s settings what its columns mean.")
        keys = [key for key in HEADLINE if key in self.tallies] or [self.chosen()]
        return " ".join(f"{label(key)}: {percent(self.tallies[key].overall.share.value)}." for key in keys)

    @property
    def note(self) -> str:
        return _(
            "They count malignant tumours without non-melanoma skin cancer, as IARC’s Cancer Incidence in Five "
            "Continents and ENCR’s indicators do. Intervals are Clopper and Pearson’s, at the 95 percent level."
        )

    def definition(self, key: str) -> str:
        return _(INDICATORS[key].definition)

    def share(self, tally: Tally) -> Share | Bounded:
        return self.counts.share(tally.count, tally.total)

    def overall(self) -> Exhibit | None:
        columns = [
            Column("indicator", _("Indicator")),
            CountedOrBounded("share", _("Share of records")),
            Column("definition", _("Definition")),
        ]
        rows = [[label(key), self.share(each.overall), self.definition(key)] for key, each in self.tallies.items()]
        return Exhibit(title=_("The usual indicators"), table=Table(columns, rows), note=self.note) if rows else None

    def by_year(self, key: str, reporter: str = "") -> Exhibit | None:
        """The indicator by year, over all records or at one `reporter`."""
        tallies = self.tallies[key]
        years = tallies.by_reporter_and_year.get(reporter, {}) if reporter else tallies.by["year"]
        points = [Point(year, tally.count, tally.total, None) for year, tally in years.items() if year]
        if not points:
            return None
        title = _("%(indicator)s, by year") % {"indicator": label(key)}
        summary = self._first_and_last(points[0], points[-1])
        others = self._others_by_year(key, reporter) if self.peers_of(key, reporter) else {}
        chart = periods_chart(
            points, self.counts, title=title, alternative=summary, name=reporter or _("All records"), others=others
        )
        table = self._table(_("Year"), {year or _("None, or a stray one"): years[year] for year in _known_first(years)})
        return Exhibit(title=title, summary=summary, charts=[chart] if len(points) > 1 else [], table=table)

    def _first_and_last(self, first: Point, last: Point) -> str:
        before, after = (render_message(self.counts.percent(each.count, each.total)) for each in (first, last))
        figures = {"before": before, "first": first.label, "after": after, "last": last.label}
        return _("From %(before)s in %(first)s to %(after)s in %(last)s.") % figures if first != last else ""

    def _others_by_year(self, key: str, reporter: str) -> dict[str, float]:
        shares, tallies = {}, self.tallies[key]
        dominated = self.dominated_years(key, reporter)
        for year, own in tallies.by_reporter_and_year[reporter].items():
            count, total = tallies.by["year"][year].count - own.count, tallies.by["year"][year].total - own.total
            if year not in dominated and not isinstance(share := self.counts.share(count, total), Bounded):
                shares[year] = share.value or 0
        return shares

    def dominated_years(self, key: str, reporter: str) -> set[str]:
        """The years in which one of this reporter's peers has most of their records."""
        tallies = self.tallies[key]
        peers = [years for name, years in tallies.by_reporter_and_year.items() if name != reporter]
        sizes = {year: [years[year].total for years in peers if year in years] for year in tallies.by["year"]}
        return {year for year in sizes if is_dominated(sizes[year])}

    def comparison(self, key: str) -> Comparison | None:
        """The reporters' funnel.

        None where they are too few to tell how much they usually differ, or to stay unnamed.
        """
        tallies = self.tallies[key]
        points = [
            Point(name, tally.count, tally.total, tallies.expected[name])
            for name, tally in tallies.by["reporter"].items()
            if name and tally.total >= LEAST_CASES and name in tallies.expected
        ]
        return Comparison.of(points) if len(points) >= LEAST_REPORTERS and tallies.overall.count else None

    def peers_of(self, key: str, reporter: str) -> Comparison | None:
        """The comparison, if this reporter may see figures of the others in it."""
        comparison = self.comparison(key) if reporter else None
        return comparison if comparison and comparison.hides_peers_of(reporter) else None

    def expected(self, key: str, reporter: str) -> float | None:
        """The share that the other reporters have for this one's mix of cases."""
        tallies = self.tallies[key]
        if not reporter or reporter not in tallies.expected:
            return None
        return self.counts.of_peers(tallies.expected[reporter])

    def by_reporter(self, key: str) -> Exhibit | None:
        if not (column := self.check.glance.reporter_column):
            return None
        title = _("%(indicator)s, by reporter") % {"indicator": label(key)}
        reporters, charts = self.tallies[key].by["reporter"], []
        summary = _("A funnel plot needs %(reporters)s reporters with %(records)s records each.")
        summary %= {"reporters": LEAST_REPORTERS, "records": LEAST_CASES}
        summary = summary if self.tallies[key].overall.count else _("No record of any reporter is concerned.")
        outliers: list[str] = []
        if comparison := self.comparison(key):
            outliers = comparison.outliers
            summary = _("No reporter differs from the others more than reporters usually do.")
            if outliers:
                summary = _("Beyond the outer limits: %(reporters)s.") % {"reporters": _first_few(outliers)}
            beyond = _("Beyond the limits")
            charts = [
                funnel_chart(comparison, self.counts, title=title, alternative=summary, named=outliers, name=beyond)
            ]
        columns = [
            Value("reporter", column),
            CountedOrBounded("share", _("Share of records")),
            Number("expected", _("The others, for the same mix of cases"), format=self.counts.peers_text),
        ]
        names = dict.fromkeys([*outliers, *reporters])
        rows = [[name, self.share(reporters[name]), self.expected(key, name)] for name in names]
        note = _("The mix of cases is by site, sex and age. The limits allow for how much reporters usually differ.")
        return Exhibit(title=title, summary=summary, charts=charts, table=Table(columns, rows), note=note)

    def by_site(self, key: str) -> Exhibit | None:
        tallies = self.tallies[key]
        sites = dict(sorted(tallies.by["site"].items(), key=lambda pair: -pair[1].total))
        if set(sites) == {""} or key.endswith("_site"):
            return None
        title, overall = _("%(indicator)s, by site") % {"indicator": label(key)}, tallies.overall.share
        summary = _("The commonest sites, against %(share)s over all.") % {"share": with_interval(overall)}
        chart = Chart(
            key="intervals",
            form="intervals",
            title=title,
            alternative=summary,
            series={"": COLOURS[0]},
            marks=[
                estimate_mark("", value_name(site), each.share) for site, each in list(sites.items())[:CHARTED_SITES]
            ],
            guides=[Guide("x", overall.value or 0, "")],
            x=percent_axis(_("Share of records")),
        )
        return Exhibit(title=title, summary=summary, charts=[chart], table=self._table(_("Tumour site"), sites))

    def by_sex(self, key: str) -> Exhibit | None:
        sexes = {_sex_name(sex): tally for sex, tally in self.tallies[key].by["sex"].items()}
        title = _("%(indicator)s, by sex") % {"indicator": label(key)}
        return Exhibit(title=title, table=self._table(_("Sex"), sexes)) if any(sexes) else None

    def all_splits(self) -> Exhibit | None:
        rows = [
            [key, split, group, self.share(tally)]
            for key, tallies in self.tallies.items()
            for split, groups in tallies.by.items()
            for group, tally in groups.items()
            if any(groups)
        ]
        columns = [
            Column("indicator", _("Indicator")),
            Column("by", _("Split by")),
            Value("group", _("Group")),
            CountedOrBounded("share", _("Share of records")),
        ]
        title = _("Every indicator by site, sex, year and reporter")
        return Exhibit(title=title, table=Table(columns, rows), download_only=True) if rows else None

    def not_computed(self) -> Exhibit:
        stored = self.check.indicators
        rows = [[label(key), render_message(why)] for key, why in stored.not_computable.items()]
        rows += [
            [label(key), _("No record is one that it counts.")] for key in stored.tallies if key not in self.tallies
        ]
        rows += [[_(name), _(why)] for name, why in BEYOND_RECORDS.items()]
        columns = [Column("indicator", _("Indicator")), Column("cause", _("Why not"))]
        return Exhibit(title=_("What cannot be computed"), table=Table(columns, rows))

    def _table(self, heading: str, groups: Mapping[str, Tally]) -> Table:
        rows: list[list[Any]] = [[group, self.share(tally)] for group, tally in groups.items()]
        return Table([Value("group", heading), CountedOrBounded("share", _("Share of records"))], rows)


def label(key: str) -> str:
    return _(INDICATORS[key].label)


def _known_first(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: not name)


def _sex_name(sex: str) -> str:
    return _(STANDARD_WORDS["sex"][sex]) if sex in STANDARD_WORDS["sex"] else sex


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:NAMED_OUTLIERS] + ["…"] * (len(names) > NAMED_OUTLIERS))
