from django.dispatch import Signal

extract_locking = Signal()
"""Sent with `extract` and `actor` before `extract_deleting`, for later stages to lock their rows of it."""

extract_deleting = Signal()
"""Sent with `extract` in the transaction that deletes it, so that what other extracts copied from it goes too."""

extract_emptying = Signal()
"""Sent with `extract` after `extract_deleting`, for later stages to delete their largest tables' rows in bulk."""

newest_changed = Signal()
"""Sent with a source's newest `extract` in the transaction that imports it or changes its settings."""
