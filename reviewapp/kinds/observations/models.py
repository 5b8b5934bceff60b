from hashlib import sha256

from django.db import models

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract, Source, SourceSettings
from reviewapp.jobs.models import Job
from reviewapp.web.models import PublicModel
from scoring.observations.ranges import Range


class Experiment(PublicModel):
    """The detectors' configurations, measured on an extract against reference ranges."""

    extract = models.OneToOneField(Extract, models.CASCADE, related_name="+")
    settings = models.ForeignKey(SourceSettings, models.RESTRICT, related_name="+")
    name = models.CharField(max_length=255, help_text="Of the file that the ranges came from.")
    ranges = models.JSONField(help_text="[code, unit, low, high] for each.")
    seed = models.PositiveIntegerField()
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    @property
    def unfinished_parts(self) -> list["Part"]:
        return [part for part in self.parts.all() if part.trials is None]

    @property
    def done_count(self) -> int:
        return len(self.parts.all()) - len(self.unfinished_parts)


class Part(models.Model):
    """Some of an experiment's codes, for one worker."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="parts")
    number = models.PositiveSmallIntegerField()
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    trials = models.JSONField(null=True, help_text="Counts alone, once the job is done.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["experiment", "number"], name="one_row_for_a_part")]


class AcceptedRange(models.Model):
    """The limits that an analyst has accepted for a code in one unit."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    code = models.TextField()
    unit = models.TextField(blank=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    shaped_by = models.JSONField(default=list, help_text="The ids of the judged items that it was proposed from.")
    accepted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    @property
    def range(self) -> Range:
        return Range(self.code, self.unit, self.low, self.high)

    @property
    def version(self) -> str:
        """A digest of the limits, by which a change from an older reading is noticed."""
        return sha256(
            repr([limit if limit is None else float(limit) for limit in self.range[2:]]).encode()
        ).hexdigest()[:16]
