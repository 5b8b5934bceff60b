from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from reviewapp.rankings.listing import delete_abandoned_listings
from reviewapp.rankings.models import Ranking


@receiver(post_delete, sender=Ranking)
def _ranking_deleted(**_: Any) -> None:
    """Delete the listing, also where the ranking went with its extract. If this is cut off, a chore does the rest."""
    transaction.on_commit(delete_abandoned_listings, robust=True)
