from django.db import models

from reviewapp.rankings.models import Ranking
from reviewapp.review.models.queue import Review


class Worklist(Review):
    """Routine review of one ranking, with reasons. Its `job` is the latest refill."""

    ranking = models.ForeignKey(Ranking, models.RESTRICT, related_name="+")
    pool_path = models.CharField(max_length=255, blank=True, help_text="The ranking's first items, ready to copy.")
    shown_path = models.CharField(max_length=255, blank=True, help_text="What an expert sees of them.")
    pairs_path = models.CharField(max_length=255, blank=True, help_text="Their pairs, if they have any.")
    learner_path = models.CharField(max_length=255, blank=True, help_text="What puts them in order.")
    verdicts_since_refill = models.PositiveIntegerField(default=0)
    unqueued = models.JSONField(default=dict, help_text="The items that no refill has copied yet, by queue.")

    @property
    def prefix(self) -> str:
        """The worklist's own files lie below this."""
        return f"{self.extract.prefix}/worklists/{self.public_id}"
