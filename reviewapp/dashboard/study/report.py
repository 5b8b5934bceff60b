"""A study's report."""

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.translation import get_language

from reviewapp.dashboard import masking
from reviewapp.dashboard.exhibit import built
from reviewapp.dashboard.models import Report
from reviewapp.dashboard.printing import with_pictures
from reviewapp.dashboard.study.headline import overview
from reviewapp.dashboard.study.methods import paragraphs
from reviewapp.dashboard.study.pages import study_builders
from reviewapp.dashboard.study.published import PublishedEvidence
from reviewapp.jobs.models import Job
from reviewapp.review.models import Study
from reviewapp.web.errors import StateError
from scoring.progress import Progress, no_progress


def render_report(study: Study, progress: Progress = no_progress, *, revised: bool = False) -> str:
    """The masked report as HTML, in the active language."""
    evidence = PublishedEvidence(study)
    context = {
        "study": study,
        "title": study.name,
        "revised": revised,
        **overview(evidence),
        "methods": paragraphs(evidence),
        "masking": masking.EXPLANATION,
        "exhibits": with_pictures(built(study_builders(evidence)).values(), progress),
    }
    return render_to_string("dashboard/report.html", context)


def report_of(study: Study) -> str:
    """The stored report of a closed study, or a draft of an open one."""
    if not study.is_closed:
        return render_report(study)
    if not (pages := Report.objects.get(study=study).pages):
        raise StateError("The report is still being written. Ask again in a moment.")
    return pages.get(get_language()) or pages[settings.LANGUAGE_CODE]


def needs_revision(study: Study) -> bool:
    """Whether the study's stored report is of an earlier edition, so that a revised one is published in its place."""
    return Report.objects.filter(study=study, edition__lt=Report.EDITION).exclude(pages={}).exists()


def awaited_job(study: Study) -> Job | None:
    """The job that has yet to write the closed study's report, if there is one."""
    return Job.objects.filter(pk__in=Report.objects.filter(study=study, pages={}).values("job")).first()
