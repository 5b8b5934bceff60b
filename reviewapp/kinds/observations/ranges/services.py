from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract
from reviewapp.jobs.models import Job
from reviewapp.jobs.services import cancel_job
from reviewapp.kinds.observations.models import Experiment
from reviewapp.kinds.observations.ranges.selectors import experiment_of, last_experiment, profiled_measures
from reviewapp.kinds.observations.tasks import run_part
from reviewapp.web.errors import StateError
from scoring.messages import InputError
from scoring.observations.measures import FEWEST_VALUES
from scoring.observations.ranges import RANGE_LIMITS, Range, Ranges, read_ranges

MOST_PARTS = 8

STARTED = Action("experiment.started", _("Started an experiment against reference ranges"), hints_at_scores=True)
DELETED = Action("experiment.deleted", _("Deleted an experiment"), hints_at_scores=True)


def start_experiment(*, actor: User, extract: Extract, file: File | None = None, seed: int = 0) -> Experiment:
    """Start an experiment in place of the extract's last. Without a file, it has the source's last ranges."""
    name, ranges = _ranges(extract, file)
    covered = _covered(extract, Ranges(ranges))
    with transaction.atomic():
        Extract.objects.select_for_update(no_key=True).get(pk=extract.pk)
        delete_experiment(actor=actor, extract=extract)
        experiment = Experiment.objects.create(
            extract=extract, settings=extract.settings, name=name, ranges=ranges, seed=seed, created_by=actor
        )
        for number in range(min(covered, MOST_PARTS)):
            part = experiment.parts.create(number=number)
            part.job = run_part.start(part_id=part.pk)
            part.save()
        STARTED.record(actor, experiment, source=extract.source, ranges=len(ranges), seed=seed)
    return experiment


@transaction.atomic
def delete_experiment(*, actor: User, extract: Extract) -> None:
    if experiment := experiment_of(extract):
        jobs = Job.objects.filter(pk__in=list(experiment.parts.values_list("job", flat=True)), state__in=Job.UNFINISHED)
        DELETED.record(actor, experiment, source=extract.source)
        experiment.delete()
        # Jobs are locked last, and one may end until then.
        for job in jobs.order_by("pk"):
            with suppress(StateError):
                cancel_job(actor=actor, job=job)


def _ranges(extract: Extract, file: File | None) -> tuple[str, list[Range]]:
    if file is None:
        if earlier := last_experiment(extract.source):
            return earlier.name, earlier.ranges
        raise InputError("Choose a file of reference ranges.")
    RANGE_LIMITS.check("file_bytes", file.size)
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        path = Path(folder) / "ranges"
        path.write_bytes(file.read())
        return (file.name or "")[:255], read_ranges(path)


def _covered(extract: Extract, ranges: Ranges) -> int:
    if count := sum(
        bool(one["count"] >= FEWEST_VALUES and ranges.of(key)) for key, one in profiled_measures(extract).items()
    ):
        return count
    raise InputError("No range fits a code that can be scored. Write codes and units as the extract’s overview does.")
