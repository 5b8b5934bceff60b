from functools import cached_property

import msgspec
from django.db import models
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract, Source
from reviewapp.findings.models import GeneralQuery
from reviewapp.jobs.models import Job
from reviewapp.kinds.records.quality.results import FORMAT, DeliveredRows, Glance
from scoring.evaluation.breaks import Break
from scoring.records.quality.tallies import IndicatorReport

LONGEST_NOTE = 2_000


class QualityCheck(models.Model):
    """An extract's problems, indicators and breaks. Its job counts them again whenever their basis has changed."""

    extract = models.OneToOneField(Extract, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    format = models.PositiveSmallIntegerField(help_text="Of the stored results.")
    rules_basis = models.CharField(max_length=64, help_text="A digest of the rules that ran.")
    basis = models.CharField(max_length=64, help_text="A digest of all that the results depend on.")
    glance_json = models.TextField(blank=True, help_text="Empty, like the next three, until the job is done.")
    indicators_json = models.TextField(blank=True)
    breaks_json = models.TextField(blank=True)
    delivered_json = models.TextField(blank=True)

    @property
    def is_ready(self) -> bool:
        return bool(self.glance_json)

    @cached_property
    def glance(self) -> Glance:
        return msgspec.json.decode(self.glance_json, type=Glance)

    @cached_property
    def indicators(self) -> IndicatorReport:
        return msgspec.json.decode(self.indicators_json, type=IndicatorReport)

    @cached_property
    def breaks(self) -> list[Break]:
        """The breaks, strongest first."""
        return msgspec.json.decode(self.breaks_json, type=list[Break])

    @cached_property
    def delivered(self) -> DeliveredRows | None:
        return msgspec.json.decode(self.delivered_json, type=DeliveredRows | None)

    @cached_property
    def previous(self) -> "QualityCheck | None":
        """The finished check of the source's extract before, of which only the glance is loaded."""
        earlier = self.extract.source.extracts.filter(pk__lt=self.extract.pk).order_by("-pk").values("pk")[:1]
        finished = QualityCheck.objects.filter(extract=earlier, format=FORMAT).exclude(glance_json="")
        return finished.only("rules_basis", "glance_json").first()


class BreakDecision(models.Model):
    """What an analyst has done about a break. It holds for that break in the source's other extracts too."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    reporter_column = models.TextField(blank=True)
    reporter = models.TextField(blank=True, help_text="Empty for a break of all records.")
    field = models.TextField()
    period = models.TextField(blank=True, help_text="Empty for a difference from the peers.")
    value = models.TextField(blank=True, help_text="Of a difference from the peers.")
    is_explained = models.BooleanField(help_text="If not, it waits as a query.")
    note = models.TextField(blank=True, help_text="The explanation, or else the question.")
    query = models.OneToOneField(GeneralQuery, models.CASCADE, null=True, related_name="+")
    decided_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    decided_at = models.DateTimeField(default=timezone.now)
