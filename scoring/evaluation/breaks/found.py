"""A break as it is stored and shown."""

from typing import Literal

from msgspec import Struct


class Point(Struct, frozen=True, array_like=True):
    """One period of a step's chart, or one reporter of a funnel plot."""

    label: str
    count: int
    total: int
    reference: float | None
    """The share among the other reporters: in that period, or for that reporter's mix of cases."""


class Break(Struct, frozen=True):
    form: Literal["step", "episode", "peers"]
    """A step lasts, an episode ends again, and "peers" is a lasting difference from the other reporters."""
    group: str
    """The reporter, or "" for all."""
    field: str
    value: str
    """"" is missing."""
    before: float
    """The value's share before the change, or the share that the peers have for the same mix of cases."""
    after: float
    records: int
    """How many records `after` is counted in."""
    strength: float
    """The difference in standard errors, which allow for more spread than chance."""
    points: tuple[Point, ...]
    period: str = ""
    """The first period that is nearer to `after` than to `before`."""
    usual: tuple[str, ...] = ()
    """The periods that `before` is counted in."""
    changed: tuple[str, ...] = ()
    """The periods that `after` is counted in. Any between these and `usual` are the transition."""
    opposite: tuple[str, ...] = ()
    """The field's values that moved most the other way."""
    related: tuple[str, ...] = ()
    """Other fields whose change follows from this one."""
