"""Studies and worklists, as an analyst reaches them."""

from uuid import UUID

from django.db.models import Case, F, Func, IntegerField, OuterRef, QuerySet, Subquery, When
from django.shortcuts import get_object_or_404

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract, Source
from reviewapp.extracts.selectors import LARGE_FIELDS, require_unblinded
from reviewapp.jobs.models import Job
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import rankings_of
from reviewapp.review.models import Item, Study, Worklist

_LARGE_FIELDS = [f"extract__{name}" for name in LARGE_FIELDS]


def get_study(public_id: UUID) -> Study:
    """The study, for its progress, team and closing, which a reviewer who is also an analyst may see."""
    found = Study.objects.select_related("extract__source", "settings", "job").defer(*_LARGE_FIELDS)
    return get_object_or_404(found, public_id=public_id)


def study_for(user: User, public_id: UUID) -> Study:
    """The study, for its samples and results, which no blinded user may see."""
    study = get_study(public_id)
    require_unblinded(user, study.extract.source)
    return study


def undrawn_study(extract: Extract, public_id: str) -> Study | None:
    """The extract's study with this id, if its draw has failed or was cancelled."""
    preparing = Study.objects.filter(extract=extract, state=Study.State.PREPARING)
    return next((study for study in preparing if str(study.public_id) == public_id and study.stopped_job), None)


def studies() -> QuerySet[Study]:
    """All studies, the latest first. Subqueries count the items of one page, where a join would count them all."""
    counted = Study.objects.annotate(item_count=_items_having("review"), judged_count=_items_having("settled_at"))
    return counted.select_related("extract__source", "job").defer(*_LARGE_FIELDS).order_by("-pk")


def _items_having(field: str) -> Case:
    count = Func(F(field), function="COUNT", output_field=IntegerField())
    counted = Subquery(Item.objects.filter(review=OuterRef("pk")).values(count=count))
    return Case(When(state=Study.State.PREPARING, then=0), default=counted)


def worklist_for(user: User, public_id: UUID) -> Worklist:
    worklist = get_object_or_404(Worklist.objects.select_related("extract__source", "ranking"), public_id=public_id)
    require_unblinded(user, worklist.extract.source)
    return worklist


def usable_rankings(extract: Extract) -> QuerySet[Ranking]:
    """The rankings of the whole extract that are ready or on their way, the latest first."""
    return rankings_of(extract).filter(population__isnull=True).exclude(job__state__in=Job.STOPPED)


def worklists_of(extract: Extract) -> QuerySet[Worklist]:
    return Worklist.objects.filter(extract=extract).select_related("job", "ranking__job").order_by("-pk")


def running_worklists(source: Source) -> QuerySet[Worklist]:
    """The source's open worklist and those being prepared to take its place, oldest first."""
    running = [Worklist.State.PREPARING, Worklist.State.OPEN]
    return Worklist.objects.filter(extract__source=source, state__in=running).order_by("pk")


def later_worklist(extract: Extract) -> Worklist | None:
    """The source's running worklist, if it has moved on to a later extract."""
    return running_worklists(extract.source).filter(extract__gt=extract.pk).select_related("extract").last()
