from django.db import transaction
from django.utils import timezone

from reviewapp.accounts.models import Role
from reviewapp.extracts.cost import queue_by_size
from reviewapp.extracts.models import Source
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import chore, job_type
from reviewapp.jobs.running import Run
from reviewapp.review.desk.queue import shorten_leases
from reviewapp.review.locking import lock_all
from reviewapp.review.models import Review, Study, Verdict, Worklist
from reviewapp.review.studies import copying, drawing
from reviewapp.review.worklists import pool, refill

QUICK_CELLS = 4_000_000
"""Up to this size, preparing a review takes a few seconds and need not wait behind long jobs."""


@job_type("draw_study", queue=Queue.LONG, role=Role.ANALYST)
def draw_study(run: Run, study_id: int) -> None:
    if study := Study.objects.filter(pk=study_id, state=Review.State.PREPARING).first():
        drawing.draw(run, study)


@job_type("delete_study", queue=Queue.LONG, role=Role.ANALYST)
def delete_study(run: Run, study_id: int) -> None:
    if discarded := Review.objects.filter(pk=study_id).first():
        copying.delete_items(run, discarded)
        with run.finishing():
            copying.delete_with_files(discarded.study)


@job_type("open_worklist", queue=Queue.LONG, role=Role.ANALYST)
def open_worklist(run: Run, worklist_id: int) -> None:
    if worklist := Worklist.objects.filter(pk=worklist_id, state=Review.State.PREPARING).first():
        pool.write_pool(run, worklist)
        source, begun_at = worklist.extract.source, timezone.now()
        refill.refill(run, worklist)
        # Until it opened, experts went on with the worklist before it, and so answered its first items.
        if Verdict.objects.filter(review__extract__source=source, created_at__gte=begun_at).exists():
            refill_running_worklist(source)


@job_type("refill_worklist", queue=Queue.SHORT, role=Role.ANALYST)
def refill_worklist(run: Run, worklist_id: int) -> None:
    if worklist := Worklist.objects.filter(pk=worklist_id, state=Review.State.OPEN).first():
        refill.refill(run, worklist)


def request_refill(worklist: Worklist) -> None:
    """Call it with the review locked. One refill at a time is enough, since each starts from all verdicts."""
    if not Job.objects.filter(pk=worklist.job_id or 0, state__in=Job.UNFINISHED).exists():
        worklist.job = refill_worklist.start(worklist_id=worklist.pk)
        worklist.verdicts_since_refill = 0
        worklist.save(update_fields=["job", "verdicts_since_refill"])


@transaction.atomic
def refill_running_worklist(source: Source) -> None:
    """Refill after verdicts were withdrawn or given elsewhere, even if a refill is under way, which may not know."""
    for worklist in lock_all(Worklist.objects.filter(extract__source=source, state=Review.State.OPEN)):
        worklist.job = refill_worklist.start(worklist_id=worklist.pk)
        worklist.save(update_fields=["job"])


@chore
@transaction.atomic
def start_waiting_reviews() -> None:
    """Prepare each study and worklist whose rankings are all ready."""
    for review in lock_all(Review.objects.filter(state=Review.State.PREPARING, job=None)):
        prepare_if_ready(review)


def prepare_if_ready(review: Review) -> None:
    """Start its job if its rankings are all ready. The review must be locked, or made in this transaction."""
    if all(ranking.ready for ranking in review.needed_rankings):
        queue = queue_by_size(review.extract, QUICK_CELLS)
        if review.blind:
            review.job = draw_study.start(queue=queue, study_id=review.pk)
        else:
            review.job = open_worklist.start(queue=queue, worklist_id=review.pk)
        review.save(update_fields=["job"])


chore(shorten_leases)
