from datetime import datetime

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract, Source
from reviewapp.review.models import Item, Standing


class Status(models.TextChoices):
    OPEN = "open", _("Not sent")
    SENT = "sent", _("Sent")
    CORRECTED = "corrected", _("Corrected")
    CONFIRMED_AT_SOURCE = "confirmed_at_source", _("Confirmed at source")
    UNRESOLVABLE = "unresolvable", _("Unresolvable")


ANSWERS = (Status.CORRECTED, Status.CONFIRMED_AT_SOURCE, Status.UNRESOLVABLE)
"""The statuses that a reporter can pick."""
OF_RECORD, GENERAL = "Q", "G"
"""How a query's key begins. The id of its `Standing` or `GeneralQuery` follows."""


class GeneralQuery(models.Model):
    """An analyst's question to one reporter about no single record, such as one about a coding break."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    reporter = models.TextField(blank=True)
    seen = models.JSONField(help_text="A stored message that says what was seen.")
    question = models.TextField(blank=True)
    asked_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class FollowUp(models.Model):
    """How far a query has come. That of a record holds in every extract in which its verdict stands."""

    standing = models.OneToOneField(
        Standing, models.CASCADE, null=True, related_name="+", help_text="The first of its fault."
    )
    general = models.OneToOneField(GeneralQuery, models.CASCADE, null=True, related_name="follow_up")
    items = models.ManyToManyField(Item, related_name="follow_ups", help_text="Replies go to their experts.")
    asked = models.JSONField(default=list, help_text="A digest of each thing that has gone to the reporter.")
    sent_to = models.JSONField(default=list, help_text="A digest of each reporter that it has gone to.")
    status = models.CharField(max_length=20, choices=Status, default=Status.OPEN)
    as_of = models.DateTimeField(null=True, help_text="A list that was made before this does not change the status.")
    sent_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)
    changed_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(standing__isnull=True) ^ models.Q(general__isnull=True), name="follows_one_query"
            )
        ]

    @property
    def key(self) -> str:
        return f"{OF_RECORD}{self.standing_id}" if self.standing_id else f"{GENERAL}{self.general_id}"

    def move_to(self, status: Status, *, now: datetime, as_of: datetime | None) -> None:
        """Set the status. A first sending leaves `as_of` alone, since the list that is sent was made before it."""
        if not (status == Status.SENT and self.status in (Status.OPEN, Status.SENT) and self.answered_at is None):
            self.as_of = as_of
        if status not in ANSWERS:
            self.sent_at = now if status == Status.SENT else None
        self.answered_at = now if status in ANSWERS else None
        self.status, self.changed_at = status, now


class Reply(models.Model):
    """What a reporter wrote in one row of a list. It is kept even where the list was too old to set the status."""

    follow_up = models.ForeignKey(FollowUp, models.CASCADE, related_name="replies")
    status = models.CharField(max_length=20, choices=Status, blank=True)
    right_value = models.TextField(blank=True)
    text = models.TextField(blank=True)
    listed_at = models.DateTimeField(null=True, help_text="When the list was made, if it says so.")
    received_at = models.DateTimeField()
    outdated = models.BooleanField(default=False, help_text="The query had a newer status.")
    read_by = models.ManyToManyField(User, related_name="+")

    @property
    def content(self) -> tuple[str, str, str]:
        return self.status, self.right_value, self.text


class OldFollowUp(models.Model):
    """A status as 0.1.0 stored it, until `upgrading.move_old_statuses` has read the extract's files."""

    extract = models.ForeignKey(Extract, models.CASCADE, related_name="+", db_index=False)
    row = models.PositiveBigIntegerField()
    status = models.CharField(max_length=20, choices=Status)
    changed_at = models.DateTimeField()
