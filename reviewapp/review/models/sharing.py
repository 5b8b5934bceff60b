"""Who gets which of a source's items. It outlasts each worklist, and holds no value and no id."""

from django.db import models
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.extracts.models import Extract, Source


class Routing(models.Model):
    source = models.OneToOneField(Source, models.CASCADE, related_name="+")
    column = models.TextField(help_text="It may be hidden from experts.")


class Route(models.Model):
    """One of the experts who get the items with one value in the source's routing column."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    key = models.CharField(max_length=16, help_text="A hash of the source, the column and the value.")
    expert = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["expert", "key"], name="one_row_for_a_route")]


class Handover(models.Model):
    """A record that one expert is to judge, whatever their sites and whatever was said of it before."""

    extract = models.ForeignKey(
        Extract,
        models.CASCADE,
        related_name="+",
        help_text="In the source’s other extracts the record is found as that of a verdict is.",
    )
    row = models.PositiveBigIntegerField()
    expert = models.ForeignKey(User, models.PROTECT, related_name="+")
    returned = models.BooleanField(default=False, help_text="The expert has lost the role, or the record’s site.")
    created_at = models.DateTimeField(default=timezone.now)
