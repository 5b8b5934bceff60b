"""The limits of a measure's plausible range that experts' verdicts call for."""

from collections.abc import Sequence

import numpy as np

QUANTILES = (0.01, 0.25, 0.5, 0.75, 0.99)


def proposed_limits(
    plausible: Sequence[float], implausible: Sequence[float], quantiles: Sequence[float]
) -> tuple[float | None, float | None]:
    """On each side, a limit that contradicts the fewest verdicts. None where no verdict calls for one.

    `quantiles` are the measure's values at the `QUANTILES`.
    """
    good, bad, marks = (np.array(values, float) for values in (plausible, implausible, quantiles))
    return _lower_limit(good, bad, marks), _upper_limit(good, bad, marks)


def _lower_limit(plausible: np.ndarray, implausible: np.ndarray, quantiles: np.ndarray) -> float | None:
    """A skewed measure's fence lies below 0, where no value falls. On the scale of logarithms it does not."""
    if (mirrored := _upper_limit(-plausible, -implausible, -quantiles[::-1])) is not None:
        return -mirrored
    if quantiles[1] <= 0:
        return None

    def mirrored_logs(values: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return -np.log(np.maximum(values, 0))

    mirrored = _upper_limit(*map(mirrored_logs, (plausible, implausible, quantiles[::-1])))
    return None if mirrored is None else float(np.exp(-mirrored))


def _upper_limit(plausible: np.ndarray, implausible: np.ndarray, quantiles: np.ndarray) -> float | None:
    _, first, median, third, common = quantiles
    # A value inside Tukey's fence can only be wrong for its patient, so it sets no limit for all.
    fence = third + 1.5 * (third - first)
    good, bad = np.sort(plausible), np.sort(implausible[implausible > fence])
    gains = (len(bad) - np.searchsorted(bad, bad)) - (len(good) - np.searchsorted(good, bad))
    if not len(bad) or gains.max() <= 0:
        return None
    first_out = bad[gains == gains.max()].max()
    known = np.append(good, common)
    last_in = known[known < first_out].max(initial=fence)
    return float(min((first_out + last_in) / 2, last_in + 2 * (last_in - median)))
