from reviewapp.accounts.models import Role
from reviewapp.extracts.data import ExtractData
from reviewapp.jobs.models import Queue
from reviewapp.jobs.registry import job_type
from reviewapp.jobs.running import Run
from reviewapp.kinds.observations.models import Part
from scoring.messages import InputError
from scoring.observations.experiment import run_trials
from scoring.observations.ranges import Ranges
from scoring.observations.two_numbers import with_second_numbers


@job_type("observations.experiment", queue=Queue.LONG, role=Role.ANALYST)
def run_part(run: Run, part_id: int) -> None:
    part = Part.objects.filter(pk=part_id, job=run.job).first()
    if part is None:
        raise InputError("The experiment has been deleted.")
    experiment = part.experiment
    measurements = ExtractData.of(experiment.extract, experiment.settings).dataset.measurements
    # Each number of a result such as 120/80 is measured against its own range.
    data = with_second_numbers(measurements)[0].drop(columns="second", errors="ignore")
    share = (part.number, experiment.parts.count())
    part.trials = run_trials(data, Ranges(experiment.ranges), experiment.seed, share, run.progress)
    with run.finishing():
        part.save(update_fields=["trials"])
