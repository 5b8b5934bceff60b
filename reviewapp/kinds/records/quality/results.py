"""The stored shapes of a quality check."""

from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

FORMAT = 1
"""Raised when these shapes or the methods behind them change. Stored checks are then made again."""


class Gravity(TextChoices):
    IMPOSSIBLE = "impossible", _("Impossible")
    UNLIKELY = "unlikely", _("Unlikely")
    DUPLICATE = "duplicate", _("Probably a duplicate")


class Difference(TextChoices):
    """How a record differs from the delivery before."""

    ADDED = "added", _("Added")
    CHANGED = "changed", _("Changed")
    GONE = "gone", _("Gone")


class DeliveredRows(Struct, frozen=True):
    previous: int
    """The primary key of the extract that was compared with."""
    rows: dict[Difference, list[int]]
    """In rising order. Those that are gone are rows of the previous extract."""
    changed_from: list[int]
    """Each changed record's row in the previous extract."""


class Problem(Struct, frozen=True):
    """The records that fail one rule."""

    rule: str
    is_own: bool
    message: dict[str, Any]
    gravity: Gravity
    records: int


class BreakPlace(Struct, frozen=True, array_like=True):
    """Where a break lies."""

    reporter: str
    field: str
    period: str
    value: str
    """Only of a difference from the peers. Of a jump, one delivery may tell the rise and the next the fall."""
    near: tuple[str, ...]
    """The periods that another delivery could name for the same break."""


class Glance(Struct, frozen=True):
    """What the overview shows, which is small."""

    rules_run: int
    records: dict[Gravity, int]
    largest: list[Problem]
    reporter_column: str
    time_column: str
    breaks: list[BreakPlace]
    without_period: int
    """How many records the search for breaks left out."""
    why_no_breaks: dict[str, Any] | None
    """The stored message that says why none were searched for."""

    @property
    def axes(self) -> tuple[str, str]:
        return self.reporter_column, self.time_column
