from django.db import models

from reviewapp.extracts.models import Extract
from reviewapp.review.models import Item


class FindingsCopy(models.Model):
    """Says which state of verdicts an extract's copied findings are of."""

    extract = models.OneToOneField(Extract, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)


class CopiedFinding(models.Model):
    """A line of an extract's correction list. Only the extract's files tell which records a verdict covers."""

    extract = models.ForeignKey(Extract, models.CASCADE, related_name="+", db_index=False)
    row = models.PositiveBigIntegerField()
    # A constraint would make copying take locks on the items that experts are judging.
    item = models.ForeignKey(Item, models.CASCADE, related_name="+", db_constraint=False)
    source_id = models.TextField()
    fields = models.TextField(help_text="With | between them.")
    note = models.TextField()
    answer = models.TextField(default="", help_text="The line is void once the item has another.")
    standing_id = models.BigIntegerField(
        default=0, help_text="Where its status hangs, so that a new one needs no copy."
    )
    superseded_at = models.DateTimeField(null=True, help_text="A status of this time is of what was asked before.")
    simulated = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["extract", "row"], name="one_copy_of_a_finding")]
