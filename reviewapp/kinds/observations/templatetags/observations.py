"""Where each mark of the review page's two pictures goes, in the units of their SVGs."""

from typing import Any, NamedTuple

import numpy as np
from django import template
from django.utils.translation import gettext

from reviewapp.extracts.kinds import Presented
from reviewapp.kinds.observations.showing import SERIES, Series
from reviewapp.web.text import local_number
from scoring.observations.columns import ROLES
from scoring.observations.histogram import BARS, TALLEST, Histogram
from scoring.values.numbers import rounded

register = template.Library()

_LEFT, _WIDTH = 50, 660
_TOP, _HEIGHT = 28, 150
_BAR_WIDTH, _FLOOR, _BAR_UNIT = 12, 80, 6
_FIRST_BAR = 92
_OFF_SCALE = 0.07


class Point(NamedTuple):
    x: int
    y: int
    text: str
    own: bool


@register.filter
def role_label(name: str) -> str:
    return gettext(ROLES.labels[name])


@register.simple_tag
def observation(fields: list[Presented]) -> dict[str, Any]:
    by_name = {field["name"]: field for field in fields}
    series: Series = by_name.pop(SERIES)["value"]
    pairs = zip(series["times"], series["values"], strict=True)
    return {
        "fields": list(by_name.values()),
        "number": series["numbers"][series["own"]],
        "rows": [(time, value, place == series["own"]) for place, (time, value) in enumerate(pairs)],
        "points": _points(series),
        "timed": None not in series["hours"],
    }


@register.inclusion_tag("observations/_distribution.html")
def distribution(packed: str, number: float) -> dict[str, Any]:
    histogram = Histogram.unpacked(packed)
    place = float(histogram.place(np.array([number]))[0])
    off_scale = place != (shown_at := min(max(place, -_OFF_SCALE), 1 + _OFF_SCALE))

    def x(at: float) -> int:
        return round(_FIRST_BAR + at * BARS * _BAR_WIDTH)

    heights = [int(digit) * _BAR_UNIT for digit in histogram.heights]
    return {
        "bars": [(x(bar / BARS), _FLOOR - height, height) for bar, height in enumerate(heights) if height],
        "ticks": [(x(at), local_number(rounded(histogram.value_at(at), 3))) for at in (0, 0.25, 0.5, 0.75, 1)],
        "low": local_number(rounded(histogram.low)),
        "high": local_number(rounded(histogram.high)),
        "logarithmic": histogram.logarithmic,
        "marker": x(shown_at),
        "marker_top": _FLOOR - TALLEST * _BAR_UNIT - 6,
        "value": local_number(rounded(number, 10)),
        "before": "← " if off_scale and place < 0 else "",
        "after": " →" if off_scale and place > 0 else "",
    }


def _points(series: Series) -> list[Point]:
    places = [place for place, number in enumerate(series["numbers"]) if number is not None]
    if len(places) < 2:
        return []
    evenly = _spread(np.array(places, float))
    hours = np.array([series["hours"][place] for place in places], float)
    # Mostly by time, and partly in even steps, which keeps close readings and their labels apart.
    across = evenly if np.isnan(hours).any() or not np.ptp(hours) else (_spread(hours) + evenly) / 2
    numbers = np.array([series["numbers"][place] for place in places], float)
    # A steady series must look steady, so the height stands for at least a fifth of the values' size.
    up = _spread(numbers, least=0.2 * np.abs(numbers).max())
    return [
        Point(
            round(_LEFT + _WIDTH * x), round(_TOP + _HEIGHT * (1 - y)), series["values"][place], place == series["own"]
        )
        for place, x, y in zip(places, across.tolist(), up.tolist(), strict=True)
    ]


def _spread(values: np.ndarray, least: float = 0) -> np.ndarray:
    """The values scaled to lie between 0 and 1, around the middle."""
    return 0.5 + (values - (values.min() + values.max()) / 2) / (max(np.ptp(values), least) or 1)
