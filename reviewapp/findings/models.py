from django.db import models
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.models import Extract
from reviewapp.review.models import Standing


class Status(models.TextChoices):
    OPEN = "open", _("Not sent")
    SENT = "sent", _("Sent")
    CORRECTED = "corrected", _("Corrected")
    CONFIRMED_AT_SOURCE = "confirmed_at_source", _("Confirmed at source")
    UNRESOLVABLE = "unresolvable", _("Unresolvable")


class FollowUp(models.Model):
    """The status of one record's finding, in every extract in which that stands."""

    standing = models.OneToOneField(Standing, models.CASCADE, related_name="+", help_text="The first of its fault.")
    status = models.CharField(max_length=20, choices=Status)
    changed_at = models.DateTimeField()


class OldFollowUp(models.Model):
    """A status as 0.1.0 stored it, until `upgrading.move_old_statuses` has read the extract's files."""

    extract = models.ForeignKey(Extract, models.CASCADE, related_name="+", db_index=False)
    row = models.PositiveBigIntegerField()
    status = models.CharField(max_length=20, choices=Status)
    changed_at = models.DateTimeField()
