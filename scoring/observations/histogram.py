"""A code's distribution, small enough to travel with each reason to the worklist's page."""

from typing import NamedTuple, Self

import numpy as np

BARS = 48
TALLEST = 9
_SKEWED = 4


class Histogram(NamedTuple):
    low: float
    high: float
    logarithmic: bool
    heights: str
    """A digit for each bar, by the root of its count, so that a thin tail shows."""

    @classmethod
    def of(cls, values: np.ndarray) -> Self:
        """The histogram of the values that are not far out."""
        low, first, median, third, high = np.quantile(values, [0.001, 0.25, 0.5, 0.75, 0.999], method="nearest")
        logarithmic = bool(low > 0 and high > _SKEWED * median and third > 1.4 * first)
        if not logarithmic and third > first:
            near = values[np.abs(values - median) <= 8 * (third - first)]
            low, high = max(low, near.min()), min(high, near.max())
        blank = cls(float(low), float(high if high > low else low + max(1, abs(low))), logarithmic, "")
        places = blank.place(values[(values >= low) & (values <= high)])
        counts = np.bincount(np.minimum(places * BARS, BARS - 1).astype(int), minlength=BARS)
        return blank._replace(
            heights="".join(f"{bar:.0f}" for bar in np.ceil(TALLEST * np.sqrt(counts / counts.max())))
        )

    def place(self, values: np.ndarray) -> np.ndarray:
        """Each value's position: 0 at the low end and 1 at the high end."""
        if not self.logarithmic:
            return (values - self.low) / (self.high - self.low)
        return np.log(np.maximum(values, self.low / 1e6) / self.low) / np.log(self.high / self.low)

    def value_at(self, place: float) -> float:
        if self.logarithmic:
            return self.low * (self.high / self.low) ** place
        return self.low + place * (self.high - self.low)

    def packed(self) -> str:
        return f"{self.low!r} {self.high!r} {self.logarithmic:d} {self.heights}"

    @classmethod
    def unpacked(cls, text: str) -> Self:
        low, high, logarithmic, heights = text.split()
        return cls(float(low), float(high), logarithmic == "1", heights)
