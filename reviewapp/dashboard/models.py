from django.db import models

from reviewapp.jobs.models import Job
from reviewapp.review.models import Study


class Report(models.Model):
    """A study's report as it stood at closing. No later change, not even of the software, touches it."""

    EDITION = 2
    """Raised when reports were wrong or told too much. Edition 1 has exact sizes, and conclusions that masking bent."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    pages = models.JSONField(default=dict, help_text="The HTML in each language. Empty until the job is done.")
    edition = models.PositiveSmallIntegerField(default=1, help_text="Of the software that wrote the pages.")


class Tabulation(models.Model):
    """The files from which a large study's results are read. They follow from its rows."""

    FORMAT = 1
    """Raised when the files change their shape or meaning. They are then written again."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="tabulation")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+", help_text="Unless the draw wrote them.")
    folder = models.CharField(max_length=255, blank=True, help_text="Empty until they are written.")
    format = models.PositiveSmallIntegerField()
