from django.dispatch import Signal

ranking_finished = Signal()
"""Sent with `ranking` inside the transaction that makes its result appear."""

labels_wanted = Signal()
"""Sent with a new `ranking` whose detector learns. Whoever holds the verdicts answers with `freeze_labels`."""

judged_rows_wanted = Signal()
"""Sent with an `index` and `fingerprints`. Answered with the rows of the records that were once judged under those."""
