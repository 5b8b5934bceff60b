"""The director's report and a reporter's. Both are masked, and hold no text that anybody has typed about a record."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import get_language, gettext_lazy, override
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.masking import SMALLEST_ROUNDED
from reviewapp.dashboard.phrases import whole
from reviewapp.dashboard.printing import report_response, with_pictures
from reviewapp.dashboard.tables import Column, Hidden, Number, Table
from reviewapp.kinds.records.quality import routine
from reviewapp.kinds.records.quality.breaks import ShownBreak, Status, shown_breaks
from reviewapp.kinds.records.quality.charts import Comparison, funnel_chart
from reviewapp.kinds.records.quality.decisions import id_of
from reviewapp.kinds.records.quality.indicators import Indicators, label
from reviewapp.kinds.records.quality.models import QualityCheck
from reviewapp.kinds.records.quality.overview import Overview, problems_sentence
from reviewapp.kinds.records.quality.publishing import PUBLISHED, CountedOrBounded, count_text
from reviewapp.web.text import render_message
from scoring.messages import InputError
from scoring.records.quality.tallies import Tally

EXPORTED = Action("quality_report.exported", gettext_lazy("Downloaded a quality report"), hints_at_scores=True)
BREAKS_REPORTED = 10


def reporters(check: QualityCheck) -> dict[str, tuple[str, int]]:
    """By its id, the name and the number of records of each reporter that has enough of them for a report."""
    sizes = check.indicators.reporters.items()
    return {id_of(name): (name, size) for name, size in sizes if name and size >= SMALLEST_ROUNDED}


def report(actor: User, check: QualityCheck, *, reporter: str = "", language: str = "") -> HttpResponse:
    """The report of the reporter with this id, or else the director's. By default in the active language."""
    if reporter and reporter not in reporters(check):
        raise InputError("The extract has no such reporter now. Its reporter column may have changed.")
    with override(language or get_language()):
        context = _for_reporter(check, *reporters(check)[reporter]) if reporter else _for_director(check)
        exhibits = with_pictures(list(filter(None, context["exhibits"])))
        html = render_to_string("records/quality/report.html", context | {"check": check, "exhibits": exhibits})
    EXPORTED.record(actor, check.extract, source=check.extract.source, of="reporter" if reporter else "director")
    return report_response(html)


def _for_director(check: QualityCheck) -> dict[str, Any]:
    indicators, glance = Indicators(check, PUBLISHED), check.glance
    counts = {str(gravity): count_text(records) for gravity, records in glance.records.items()}
    headline = problems_sentence(count_text(check.extract.item_count), counts)
    return {
        "title": check.extract.source.name,
        "headline": headline if glance.rules_run else _("No rule can run on these records."),
        "caveats": routine.caveats(check.extract),
        "exhibits": [
            _largest_problems(check),
            _since_the_delivery_before(check),
            routine.found_and_fixed(check.extract),
            routine.expert_hours(check.extract),
            routine.errors_left(check.extract),
            indicators.overall(),
            _through_time(indicators),
            *_reporters_that_stand_out(indicators),
            *_breaks(shown_breaks(check, PUBLISHED), check),
            indicators.not_computed(),
        ],
    }


def _for_reporter(check: QualityCheck, name: str, size: int) -> dict[str, Any]:
    indicators = Indicators(check, PUBLISHED)
    comparisons = {key: comparison for key in indicators.tallies if (comparison := indicators.peers_of(key, name))}
    compared = {key: comparison for key, comparison in comparisons.items() if name in comparison.names}
    own = [
        each
        for each in shown_breaks(check, PUBLISHED)
        if each.found.group == name and (each.found.period or comparisons)
    ]
    dominated = tuple(year for key in comparisons for year in indicators.dominated_years(key, name) if year)

    def with_peers(period: str) -> bool:
        return bool(comparisons) and not period.startswith(dominated)

    funnels = [
        funnel_chart(each, PUBLISHED, title=label(key), alternative=label(key), named=[name], name=name, alone=True)
        for key, each in compared.items()
    ]
    return {
        "title": name,
        "is_for_reporter": True,
        "headline": _reporters_headline(name, size, compared, len(own)),
        "exhibits": [
            _against_peers(indicators, name, with_peers=set(comparisons)),
            routine.open_queries(check.extract, name),
            _charts_only(_("Among the other reporters"), funnels),
            _through_time(indicators, name),
            *_breaks(own, check, for_reporter=True, with_peers=with_peers),
        ],
    }


def _reporters_headline(name: str, size: int, compared: dict[str, Comparison], breaks: int) -> str:
    def direction(comparison: Comparison) -> str:
        return _("higher") if comparison.funnel.deviation[comparison.names.index(name)] > 0 else _("lower")

    apart = [f"{label(key)} ({direction(each)})" for key, each in compared.items() if name in each.outliers]
    headline = _("Your %(records)s records are like the other reporters’ in each indicator.")
    if apart:
        headline = _("Your %(records)s records differ from the other reporters’ in: %(indicators)s.")
    elif not compared:
        headline = _(
            "Your %(records)s records cannot be compared: they are too few, or the others could be told apart."
        )
    if breaks:
        headline += " " + _("Coding breaks in your records: %(breaks)s.")
    return headline % {"records": count_text(size), "indicators": "; ".join(apart), "breaks": whole(breaks)}


def _since_the_delivery_before(check: QualityCheck) -> Exhibit | None:
    columns = [
        Column("gravity", _("Such a record is")),
        Number("before", _("The delivery before")),
        Number("records", _("This delivery")),
    ]
    rows = [
        [each.gravity.label, PUBLISHED.count(each.before), PUBLISHED.count(each.records)]
        for each in Overview(check).counts
        if each.before is not None
    ]
    return Exhibit(title=_("Since the delivery before"), table=Table(columns, rows)) if rows else None


def _reporters_that_stand_out(indicators: Indicators) -> Iterator[Exhibit]:
    for key in indicators.tallies:
        if (
            (comparison := indicators.comparison(key))
            and comparison.outliers
            and (found := indicators.by_reporter(key))
        ):
            yield replace(found, download_only=True)


def _largest_problems(check: QualityCheck) -> Exhibit | None:
    columns = [Column("rule", _("Rule")), Column("gravity", _("Such a record is")), Number("records", _("Records"))]
    rows = [
        [_("One of the source’s own rules") if each.is_own else render_message(each.message), each.gravity.label, count]
        for each in check.glance.largest
        if not isinstance(count := PUBLISHED.count(each.records), Hidden)
    ]
    return Exhibit(title=_("The largest problems"), table=Table(columns, rows)) if rows else None


def _against_peers(indicators: Indicators, name: str, *, with_peers: set[str]) -> Exhibit | None:
    columns = [
        Column("indicator", _("Indicator")),
        CountedOrBounded("share", _("Your records")),
        Number("expected", _("The others, for the same mix of cases"), format=PUBLISHED.peers_text),
        Column("definition", _("Definition")),
    ]
    rows = [
        [
            label(key),
            indicators.share(tallies.by["reporter"].get(name, Tally(0, 0))),
            indicators.expected(key, name) if key in with_peers else None,
            indicators.definition(key),
        ]
        for key, tallies in indicators.tallies.items()
    ]
    return Exhibit(title=_("The usual indicators"), table=Table(columns, rows), note=indicators.note) if rows else None


def _through_time(indicators: Indicators, reporter: str = "") -> Exhibit | None:
    exhibits = (indicators.by_year(key, reporter) for key in indicators.tallies)
    charts = [chart for exhibit in exhibits if exhibit for chart in exhibit.charts]
    return _charts_only(_("The indicators through time"), charts)


def _charts_only(title: str, charts: list[Any]) -> Exhibit | None:
    """An exhibit of the charts, without those in which all of the first series is masked."""
    shown = [replace(chart, wide=False) for chart in charts if chart.shows_first_series]
    return Exhibit(title=title, charts=shown, table=Table([], []), download_only=True) if shown else None


def _breaks(
    breaks: list[ShownBreak],
    check: QualityCheck,
    *,
    for_reporter: bool = False,
    with_peers: Callable[[str], bool] = bool,
) -> Iterator[Exhibit]:
    if check.glance.why_no_breaks:
        summary = _("None were searched for, since no column places the records in time.")
    elif breaks:
        summary = _("Where a field’s coding jumps in time, or differs from the other reporters’. The strongest follow.")
    else:
        summary = _("No field’s coding jumps in time or differs from the other reporters’, beyond what is usual.")
    rows = [[status.label, sum(each.status == status for each in breaks)] for status in Status]
    table = Table([Column("status", _("Status")), Number("breaks", _("Coding breaks"))], rows)
    title = _("Coding breaks")
    yield Exhibit(title=title, summary=summary, table=table) if breaks else Exhibit.sentence(title, summary)
    for each in breaks[:BREAKS_REPORTED]:
        exhibit = each.exhibit(for_reporter=for_reporter, with_peers=with_peers)
        yield replace(exhibit, title=f"{exhibit.title} · {each.status.label}")
