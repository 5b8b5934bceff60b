"""What a chart shows, as plain data. Drawing is left until a browser asks for the picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any, Literal, NamedTuple

from reviewapp.dashboard.phrases import Format, count_of, percent
from scoring.evaluation.intervals import Estimate, Share

# Each has a contrast of at least 3:1 on the light and the dark surface.
COLOURS = ["#2a7fd4", "#d9690f", "#16976b", "#a463d6", "#d6508c", "#998a12", "#1596ab", "#c9574a"]
GREY, OCHRE, INK = "#7d8893", "#b08426", "currentColor"
_INKS = {"light": "#1a232b", "dark": "#e6ebef"}
_MOST_POINTS = 600


class Mark(NamedTuple):
    series: str
    x: float
    y: float | str
    text: str = ""
    low: float | None = None
    high: float | None = None


class Guide(NamedTuple):
    """A dashed line across the chart at a value of one axis, with a band if it has limits."""

    axis: Literal["x", "y"]
    at: float
    text: str
    colour: str = GREY
    low: float | None = None
    high: float | None = None
    along: float = 0.6
    """Where the text stands, as a share of the line from the other axis."""


class Curve(NamedTuple):
    """A grey line behind the marks, such as a funnel's limit."""

    points: Sequence[tuple[float, float]]
    dashes: str = "none"


class Axis(NamedTuple):
    title: str = ""
    format: str = ",d"
    top: float | None = None
    root: bool = False
    bottom: float = 0
    labels: Sequence[str] = ()
    """For an axis of periods: the name of each whole number from 0 on."""


_UNTITLED = Axis()


@dataclass(frozen=True, kw_only=True)
class Chart:
    key: str
    form: Literal["bars", "intervals", "lines", "points", "ranks", "periods", "funnel"]
    """Periods are lines with a symbol and an interval at each mark. A funnel has points with their texts."""
    title: str
    alternative: str
    """What the picture says, for those who can't see it."""
    series: Mapping[str, str]
    """The colour of each, in the legend's order."""
    marks: Sequence[Mark]
    x: Axis
    y: Axis = _UNTITLED
    guides: Sequence[Guide] = ()
    curves: Sequence[Curve] = ()
    diagonal: bool = False
    wide: bool = True

    @property
    def width(self) -> int:
        return 820 if self.wide else 480

    @property
    def is_plane(self) -> bool:
        """Whether both axes hold numbers."""
        return self.form in ("lines", "points", "periods", "funnel")

    @property
    def shows_first_series(self) -> bool:
        """Whether any mark of it has a value, which a masked one lacks."""
        first = next(iter(self.series))
        return any(mark.series == first and not isnan(float(mark.y)) for mark in self.marks)

    @property
    def height(self) -> int:
        """Known before drawing, so that the page does not jump when the picture arrives."""
        if self.is_plane:
            return 460 if self.form == "points" else 340
        rows = len({mark.y for mark in self.marks})
        return 105 + rows * (21 * len(self.series) + 8 if self.grouped else 28)

    @property
    def grouped(self) -> bool:
        """Whether marks need a legend to tell their series, which is otherwise the only one or the row's name."""
        return len(self.series) > 1 and any(mark.y != mark.series for mark in self.marks)

    def svg(self, theme: str = "light") -> str:
        from reviewapp.dashboard.drawing import draw

        return draw(self, _INKS[theme])


def thinned(line: list[Any]) -> list[Any]:
    """The line with no more points than a picture can show, and with both ends."""
    step = len(line) // _MOST_POINTS + 1
    return line[:-1:step] + line[-1:]


def percent_axis(title: str, top: float | None = None) -> Axis:
    return Axis(title, "~%", top)


def estimate_mark(series: str, row: str, estimate: Estimate, format: Format = percent) -> Mark:
    text = format(estimate.value)
    if isinstance(estimate, Share):
        text += f" ({count_of(estimate)})"
    return Mark(series, estimate.value or 0, row, text, estimate.low, estimate.high)
