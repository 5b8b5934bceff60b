"""What the reports say of the reviewing: the errors found, fixed and left, the experts' hours, and open queries."""

from dataclasses import replace

from django.db.models import Count, Q, QuerySet, Sum
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.phrases import tenths, whole
from reviewapp.dashboard.study.headline import caveats as study_caveats
from reviewapp.dashboard.study.precision import in_population
from reviewapp.dashboard.study.published import PublishedEvidence
from reviewapp.dashboard.tables import Column, Number, Table
from reviewapp.extracts.models import Extract
from reviewapp.findings.errors_found import count_errors
from reviewapp.findings.index import Index
from reviewapp.findings.queries.counts import count_queries
from reviewapp.findings.queries.selectors import Stage, queries_of
from reviewapp.kinds.records.quality.publishing import PUBLISHED, count_text
from reviewapp.review.models import Review, Study, Verdict
from scoring.values.codes import value_key

_SECONDS_IN_AN_HOUR = 3_600


def caveats(extract: Extract) -> list[str]:
    is_simulated = _verdicts(extract).filter(origin=Verdict.Origin.SIMULATED).exists()
    return [_("These findings rest on simulated verdicts, wholly or in part.")] if is_simulated else []


def _verdicts(extract: Extract) -> QuerySet[Verdict]:
    """The verdicts on this extract and on the source's earlier ones, without any of an open study."""
    reviews = Review.objects.filter(extract__source=extract.source_id, extract__lte=extract.pk)
    return Verdict.objects.filter(review__in=reviews.filter(Q(blind=False) | Q(state=Review.State.CLOSED)))


def found_and_fixed(extract: Extract) -> Exhibit:
    title, errors = _("Errors found and fixed"), count_errors(Index(extract))
    if not errors.found and not errors.confirmed:
        return Exhibit.sentence(title, _("No expert has found an error yet."))
    summary = _("Over all deliveries, experts found %(found)s errors. Of these, %(fixed)s are fixed.")
    summary %= {"found": count_text(errors.found), "fixed": count_text(errors.fixed)}
    counts = {
        _("Fixed: a field at fault has changed"): errors.fixed,
        _("Not yet fixed"): errors.remaining,
        _("The record is no longer delivered"): errors.gone,
        _("No error: the reporter has confirmed the values"): errors.confirmed,
    }
    columns = [Column("fate", _("Status")), Number("findings", _("Findings"))]
    rows = [[fate, PUBLISHED.count(count)] for fate, count in counts.items()]
    return Exhibit(title=title, summary=summary, table=Table(columns, rows))


def open_queries(extract: Extract, reporter: str) -> Exhibit:
    """A reporter's queries by stage. The counts are exact, since it gets each of these queries by name."""
    title = _("Your queries")
    own = [query for query in queries_of(Index(extract)) if value_key(query.reporter) == value_key(reporter)]
    counts = count_queries(own).overall
    if not own:
        return Exhibit.sentence(title, _("The registry has no query for you."))
    summary = _("Queries that wait for your answer: %(sent)s. Your next list will bring %(new)s more.")
    summary %= {"sent": whole(counts.sent + counts.overdue), "new": whole(counts.not_sent)}
    rows = [[stage.label, getattr(counts, stage.value)] for stage in Stage]
    columns = [Column("stage", _("Status")), Number("queries", _("Queries"))]
    return Exhibit(title=title, summary=summary, table=Table(columns, rows))


def expert_hours(extract: Extract) -> Exhibit:
    first_answers = _verdicts(extract).filter(revision=1, origin=Verdict.Origin.EXPERT)
    timed = Q(seconds__gte=0)
    given = first_answers.aggregate(all=Count("pk"), timed=Count("pk", filter=timed), sum=Sum("seconds", filter=timed))
    title = _("The experts’ time")
    if not given["timed"]:
        return Exhibit.sentence(title, _("No expert’s verdict has been timed yet."))
    each = given["sum"] / given["timed"]
    hours = each * given["all"] / _SECONDS_IN_AN_HOUR
    summary = _("Experts spent about %(hours)s hours on %(verdicts)s verdicts, or %(seconds)s seconds on each.")
    figures = {"hours": tenths(hours), "verdicts": whole(given["all"]), "seconds": whole(each)}
    note = _("The time runs from showing a record to its first answer. After a long pause, the mean stands in for it.")
    return Exhibit.sentence(title, summary % figures, note)


def errors_left(extract: Extract) -> Exhibit:
    title = _("The errors left")
    studies = Study.objects.filter(extract__source=extract.source_id, extract__lte=extract.pk)
    sampled = studies.filter(state=Review.State.CLOSED, samples__ranking=None, samples__size__gt=0)
    study = sampled.select_related("extract__source", "settings", "tabulation").order_by("closed_at").last()
    if study is None or not (estimate := in_population(evidence := PublishedEvidence(study))).summary:
        return Exhibit.sentence(title, _("Only a closed study with a random sample can estimate them."))
    assert study.closed_at
    origin = _("This is from the study “%(name)s”, which closed on %(date)s. Errors fixed since then are still in it.")
    origin %= {"name": study.name, "date": date_format(localtime(study.closed_at))}
    return replace(estimate, title=title, summary=" ".join([estimate.summary, origin, *study_caveats(evidence)]))
