from django.db import models

from reviewapp.extracts.models import Extract
from reviewapp.review.models.queue import Item


class Standing(models.Model):
    """Ties whatever experts say of an item to one record of the source, in this extract and all later ones.

    It is written with the item, so a verdict writes nothing here. `standing.verdicts` tells whether it still stands.
    """

    item = models.ForeignKey(Item, models.CASCADE, related_name="standings")
    extract = models.ForeignKey(Extract, models.CASCADE, related_name="+", help_text="The first that has the record.")
    row = models.PositiveBigIntegerField()
    record_id = models.TextField(help_text="Empty for a record that only its values identify.")
    own_values = models.JSONField(
        default=dict, help_text="Those that differ from the item’s `compared`, such as a twin’s patient."
    )
    namesakes = models.JSONField(default=list, help_text="For each other record with this id, the values that differ.")
    withdrawn_at = models.DateTimeField(null=True, help_text="An answer that is older than this does not count.")
