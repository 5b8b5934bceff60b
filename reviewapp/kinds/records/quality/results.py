"""The stored shapes of a quality check."""

from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from msgspec import Struct

FORMAT = 2
"""Raised when these shapes or the methods behind them change. Stored checks are then made again."""


class Gravity(TextChoices):
    IMPOSSIBLE = "impossible", _("Impossible")
    UNLIKELY = "unlikely", _("Unlikely")
    DUPLICATE = "duplicate", _("Probably a duplicate")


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
