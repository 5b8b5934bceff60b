from typing import Any

from django.conf import settings
from django.dispatch import receiver
from django.utils import translation

from reviewapp.accounts.models import Role
from reviewapp.dashboard.models import Report
from reviewapp.dashboard.study.report import render_report
from reviewapp.jobs.models import Queue
from reviewapp.jobs.registry import job_type
from reviewapp.jobs.running import Run
from reviewapp.review.models import Study
from reviewapp.review.signals import study_closed
from scoring.progress import part_of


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


@receiver(study_closed)
def _study_closed(study: Study, **_: Any) -> None:
    Report.objects.create(study=study, job=write_report.start(study_id=study.pk))
