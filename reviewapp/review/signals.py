from django.dispatch import Signal

study_copied = Signal()
"""Sent with `study` and `run` by the job that draws it, once its rows are written and before it opens."""

study_closed = Signal()
"""Sent with `study` and `actor`, inside the transaction that closes it."""

replies_wanted = Signal()
"""Sent with `source` and `standing_ids`. The answer is what reporters have replied on those, oldest first."""
