from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from reviewapp.accounts.models import Role
from reviewapp.extracts.cost import queue_by_size
from reviewapp.extracts.models import Extract
from reviewapp.extracts.signals import newest_changed
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.parts import cancel
from reviewapp.jobs.registry import job_type
from reviewapp.jobs.running import Run
from reviewapp.kinds.records.quality.basis import Basis, bases
from reviewapp.kinds.records.quality.counting import check_results
from reviewapp.kinds.records.quality.models import QualityCheck
from reviewapp.kinds.records.quality.results import FORMAT
from scoring.records.kind import RecordDataset

QUICK_CELLS = 2_000_000
_RESULTS = ("glance_json", "indicators_json", "breaks_json", "delivered_json")


@job_type("records.check_quality", queue=Queue.LONG, role=Role.ANALYST)
def check_quality(run: Run, extract_id: int) -> None:
    own = QualityCheck.objects.filter(extract=extract_id, job=run.job)
    if check := own.select_related("extract__source", "extract__settings").first():
        [basis] = bases([check.extract])
        results = check_results(check.extract, run.progress)
        with run.finishing():
            own.update(rules_basis=basis.rules, basis=basis.everything, **results)


def current_checks(extracts: Sequence[Extract]) -> list[QualityCheck]:
    """Each extract's check. One that is missing or outdated is started, and has no results meanwhile."""
    stored = QualityCheck.objects.filter(extract__in=extracts).select_related("job").defer(*_RESULTS[1:])
    by_extract, checks = {check.extract_id: check for check in stored}, []
    for extract, basis in zip(extracts, bases(extracts), strict=True):
        check = by_extract.get(extract.pk)
        checks.append(check if check and check.basis == basis.everything else _start_check(extract, basis))
        checks[-1].extract = extract
    return checks


def current_check(extract: Extract) -> QualityCheck:
    return current_checks([extract])[0]


@transaction.atomic
def _start_check(extract: Extract, basis: Basis) -> QualityCheck:
    Extract.objects.select_for_update(no_key=True).only("pk").get(pk=extract.pk)
    check = QualityCheck.objects.filter(extract=extract).first()
    if check and check.basis == basis.everything:
        return check
    job = check_quality.start(queue=queue_by_size(extract, QUICK_CELLS), extract_id=extract.pk)
    afresh = {"job": job, "format": FORMAT, "rules_basis": basis.rules, "basis": basis.everything}
    afresh |= dict.fromkeys(_RESULTS, "")
    started, _is_new = QualityCheck.objects.update_or_create(extract=extract, defaults=afresh)
    if check:
        cancel(Job.objects.filter(pk=check.job_id))
    return started


@receiver(newest_changed)
def _newest_changed(extract: Extract, **_: Any) -> None:
    if extract.source.kind_name == RecordDataset.name:
        current_check(extract)
