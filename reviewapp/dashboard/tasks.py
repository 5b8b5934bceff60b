from typing import Any

from django.conf import settings
from django.db import transaction
from django.dispatch import receiver
from django.utils import translation

from reviewapp.accounts.models import Role
from reviewapp.dashboard.models import Report, Tabulation
from reviewapp.dashboard.study.report import render_report
from reviewapp.dashboard.study.tabulating import is_large, study_cells, tabulate
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import job_type
from reviewapp.jobs.running import Run
from reviewapp.review.locking import lock
from reviewapp.review.models import Study
from reviewapp.review.signals import study_closed, study_copied
from scoring.progress import part_of

QUICK_REPORT_CELLS = 500_000
"""Up to so many draws times variables, a report takes a few seconds."""


@job_type("write_report", queue=Queue.SHORT, role=Role.ANALYST)
def write_report(run: Run, study_id: int) -> None:
    if not (study := Study.objects.filter(pk=study_id).first()):
        return
    pages: dict[str, str] = {}
    share = 1 / len(settings.LANGUAGES)
    for done, (language, _name) in enumerate(settings.LANGUAGES):
        with translation.override(language):
            pages[language] = render_report(study, part_of(run.progress, done * share, (done + 1) * share))
    with run.finishing():
        Report.objects.filter(study=study).update(pages=pages, edition=Report.EDITION)


@job_type("tabulate_study", queue=Queue.LONG, role=Role.ANALYST)
def tabulate_study(run: Run, study_id: int) -> None:
    if study := Study.objects.filter(pk=study_id).first():
        tabulate(run, study)


def awaited_tabulation(study: Study) -> Job | None:
    """The job that writes a large study's files, if an earlier version drew it. It is started if need be."""
    current = Tabulation.objects.filter(study=study, format=Tabulation.FORMAT).select_related("job")
    if not (tabulation := current.first()):
        if not is_large(study):
            return None
        with transaction.atomic():
            lock(study)
            if not (tabulation := current.first()):
                fresh = {"job": tabulate_study.start(study_id=study.pk), "folder": "", "format": Tabulation.FORMAT}
                tabulation, _created = Tabulation.objects.update_or_create(study=study, defaults=fresh)
    return None if tabulation.folder else tabulation.job


@receiver(study_copied)
def _study_copied(study: Study, run: Run, **_: Any) -> None:
    if is_large(study):
        tabulate(run, study)


@receiver(study_closed)
def _study_closed(study: Study, **_: Any) -> None:
    queue = Queue.LONG if study_cells(study) > QUICK_REPORT_CELLS else Queue.SHORT
    Report.objects.create(study=study, job=write_report.start(queue=queue, study_id=study.pk))
