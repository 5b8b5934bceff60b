from django.dispatch import Signal

extract_deleting = Signal()
"""Sent with `extract` in the transaction that deletes it, so that what other extracts copied from it goes too."""
