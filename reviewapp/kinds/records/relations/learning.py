"""Keeps the relations that a ranking has learned, or learns them in a job where none has."""

from django.db import transaction
from django.db.models import QuerySet

from reviewapp.accounts.models import Role
from reviewapp.extracts.cost import queue_by_size
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.parts import cancel
from reviewapp.jobs.registry import job_type
from reviewapp.jobs.running import Run
from reviewapp.kinds.records.relations.models import LearnedRelations
from reviewapp.kinds.records.relations.storing import write_relations
from reviewapp.kinds.records.rules.hits import shown_settings
from scoring.progress import part_of
from scoring.records.relations import RelationDetector


def current(extract: Extract) -> QuerySet[LearnedRelations]:
    return LearnedRelations.objects.filter(
        extract=extract, settings=extract.settings_id, version=RelationDetector.version
    )


def ready(extract: Extract) -> LearnedRelations | None:
    return current(extract).exclude(relations_path="").first()


def wanted(extract: Extract) -> LearnedRelations:
    """The extract's relations. If they are missing or outdated, a job starts to learn them."""
    if learned := current(extract).select_related("job").first():
        return learned
    with transaction.atomic():
        extract = _locked(extract)
        queue = queue_by_size(extract, RelationDetector.quick_cells)
        return current(extract).first() or _replace_relations(
            extract, job=learn.start(queue=queue, extract_id=extract.pk)
        )


@job_type("records.learn_relations", queue=Queue.LONG, role=Role.ANALYST)
def learn(run: Run, extract_id: int) -> None:
    own = LearnedRelations.objects.filter(extract=extract_id, job=run.job)
    if (learned := own.first()) and learned.settings_id == learned.extract.settings_id:
        extract = learned.extract
        detector = RelationDetector(settings=shown_settings(extract.settings), as_of=extract.created_at.date())
        data = StoredIndex(extract).attributes(c.name for c in detector.settings.columns if c.why != "free_text")
        paths = write_relations(extract, detector.fit(data, progress=part_of(run.progress, 0, 0.9)))
        with run.finishing():
            own.update(**paths)


def keep(run: Run, extract: Extract, detector: RelationDetector) -> None:
    """Stores what a ranking's job has learned from the whole extract, under the settings that `extract` has."""
    if ready(extract):
        return
    paths = write_relations(extract, detector)
    with run.writing():
        if _locked(extract).settings_id == extract.settings_id:
            _replace_relations(extract, **paths)


def _locked(extract: Extract) -> Extract:
    return Extract.objects.select_for_update(no_key=True).only("source", "settings", "item_count").get(pk=extract.pk)


def _replace_relations(extract: Extract, **fields: object) -> LearnedRelations:
    earlier = LearnedRelations.objects.filter(extract=extract)
    jobs = Job.objects.filter(pk__in=list(earlier.exclude(job=None).values_list("job", flat=True)))
    earlier.delete()
    learned = LearnedRelations.objects.create(
        extract=extract, settings_id=extract.settings_id, version=RelationDetector.version, **fields
    )
    cancel(jobs)
    return learned
