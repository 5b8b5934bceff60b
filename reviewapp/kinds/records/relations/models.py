from django.db import models

from reviewapp.extracts.models import Extract, SourceSettings
from reviewapp.jobs.models import Job


class LearnedRelations(models.Model):
    """Where an extract's relations are stored. They are learned again under other settings or another detector."""

    extract = models.OneToOneField(Extract, models.CASCADE, related_name="+")
    settings = models.ForeignKey(SourceSettings, models.CASCADE, related_name="+")
    version = models.PositiveSmallIntegerField(help_text="That of the detector.")
    job = models.ForeignKey(
        Job, models.PROTECT, null=True, related_name="+", help_text="None if a ranking learned them."
    )
    relations_path = models.CharField(max_length=255, blank=True, help_text="Empty until they are learned.")
    exceptions_path = models.CharField(max_length=255, blank=True)

    @property
    def is_ready(self) -> bool:
        return bool(self.relations_path)
