"""An axis's range, ticks and labels."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeGuard

from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import Axis
from reviewapp.web.text import local_number

MOST_STEPS = 8
ROUND_DIGITS = (1, 2, 5)
MOST_ROOT_STEPS = 12


def is_number(value: object) -> TypeGuard[float]:
    """A figure that is missing, masked or infinite has no place on an axis."""
    return value is not None and math.isfinite(value)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Scale:
    axis: Axis
    low: float
    high: float
    ticks: list[float]

    @classmethod
    def of(cls, axis: Axis, values: Iterable[float | str | None]) -> "Scale":
        """From the axis's bottom to its top, or else to a round number. It always holds all values."""
        if axis.labels:
            return cls(axis, -0.5, len(axis.labels) - 0.5, list(range(len(axis.labels))))
        numbers = [float(value) for value in values if is_number(value)]
        low = min([axis.bottom, *numbers])
        high = max([axis.top or low, *numbers])
        if high <= low:
            high = low + 1
        step = _round_step((high - low) / MOST_STEPS, whole=axis.format == ",d")
        steps = range(math.floor(Decimal(f"{low:.9g}") / step), math.ceil(Decimal(f"{high:.9g}") / step) + 1)
        ticks = [float(number * step) for number in steps]
        low = low if low == axis.bottom else ticks[0]
        high = high if axis.top else max(high, ticks[-1])
        return cls(
            axis, low, high, [tick for tick in (_root_ticks(high) if axis.root else ticks) if low <= tick <= high]
        )

    def share(self, value: float) -> float:
        """How far along the axis the value lies, from 0 to 1."""
        linear = min(max((value - self.low) / (self.high - self.low), 0), 1)
        return math.sqrt(linear) if self.axis.root else linear

    def label(self, tick: float) -> str:
        if self.axis.labels:
            return self.axis.labels[int(tick)]
        is_share = self.axis.format == "~%"
        shown = Decimal(f"{100 * tick if is_share else tick:.9g}").normalize()
        number = local_number(float(shown), max(0, -int(shown.as_tuple().exponent))).replace("-", "−")
        return _("%(number)s%%") % {"number": number} if is_share else number


def _round_step(least: float, *, whole: bool) -> Decimal:
    least = max(least, 1 if whole else 1e-9)
    power = Decimal(10) ** math.floor(math.log10(least))
    return next(digit * power for digit in (*ROUND_DIGITS, 10) if float(digit * power) >= least)


def _root_ticks(top: float) -> list[float]:
    """Round numbers that stand apart on a square-root scale, where even steps would crowd at its end."""
    ticks = [0.0]
    for tick in (digit * 10**power for power in range(0 if top > 1 else -2, 9) for digit in ROUND_DIGITS):
        if tick <= top and math.sqrt(tick) - math.sqrt(ticks[-1]) > math.sqrt(top) / MOST_ROOT_STEPS:
            ticks.append(tick)
    return ticks
