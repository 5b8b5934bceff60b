from django.db import models
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.models import Extract


class Status(models.TextChoices):
    OPEN = "open", _("Not sent")
    SENT = "sent", _("Sent")
    CORRECTED = "corrected", _("Corrected")
    CONFIRMED_AT_SOURCE = "confirmed_at_source", _("Confirmed at source")
    UNRESOLVABLE = "unresolvable", _("Unresolvable")


class FollowUp(models.Model):
    """The status of one record's finding. It holds in later extracts while the id and the values stay the same."""

    extract = models.ForeignKey(Extract, models.CASCADE, related_name="+", db_index=False)
    row = models.PositiveBigIntegerField()
    source_id = models.TextField()
    fingerprint = models.CharField(max_length=16)
    status = models.CharField(max_length=20, choices=Status)
    changed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["extract", "row"], name="one_status_for_a_finding")]
