"""What every form of chart has around its marks: a title, a legend, axes and guides."""

import textwrap
from typing import NamedTuple

from reviewapp.dashboard.charts import GREY, Chart, Guide
from reviewapp.dashboard.drawing.canvas import Canvas, Point, shortened, text_width
from reviewapp.dashboard.drawing.scales import Scale, is_number

MARGIN, GAP, LINE_HEIGHT = 5, 8, 18
BELOW_AXIS = 42
"""Room for the labels of the horizontal axis, and its title."""
TITLE_SIZE, MOST_TITLE_LINES = 14, 2
BOLD_WIDENING = 1.1
KEY_WIDTH, LONGEST_KEY_TEXT = 24, 240
DASHES = ["none", "7 3", "2 2", "9 3 2 3", "4 4", "12 3"]


class Plot(NamedTuple):
    """The rectangle that holds the marks, in pixels."""

    left: float
    top: float
    right: float
    bottom: float

    def at(self, across: float, up: float) -> Point:
        """The point at these shares of the width and the height, from the lower left corner."""
        return self.left + across * (self.right - self.left), self.bottom - up * (self.bottom - self.top)


def draw_heading(canvas: Canvas, chart: Chart) -> float:
    """Draw the title and the legend. Returns where the room below them begins."""
    title, room = str(chart.title), chart.width - 2 * MARGIN
    fitting = len(title) * room / max(room, text_width(title, TITLE_SIZE * BOLD_WIDENING))
    y = MARGIN + LINE_HEIGHT / 2
    for line in textwrap.wrap(title, max(1, int(fitting)), max_lines=MOST_TITLE_LINES, placeholder="…"):
        canvas.text(line, (MARGIN, y), font_size=TITLE_SIZE, font_weight="bold")
        y += LINE_HEIGHT
    return (_draw_legend(canvas, chart, y + GAP / 2) if chart.grouped else y) + GAP / 2


def _draw_legend(canvas: Canvas, chart: Chart, y: float) -> float:
    x: float = MARGIN
    for number, (name, colour) in enumerate(chart.series.items()):
        text = shortened(str(name), LONGEST_KEY_TEXT)
        width = KEY_WIDTH + GAP / 2 + text_width(text)
        if x + width > chart.width - MARGIN:
            x, y = MARGIN, y + LINE_HEIGHT
        if chart.form == "lines":
            draw_series_line(canvas, number, [(x, y), (x + KEY_WIDTH, y)], colour)
        elif chart.form == "bars":
            canvas.rectangle((x + KEY_WIDTH - 10, y - 5), (x + KEY_WIDTH, y + 5), colour)
        else:
            canvas.symbol(number, (x + KEY_WIDTH - 5, y), colour)
        canvas.text(text, (x + KEY_WIDTH + GAP / 2, y))
        x += width + GAP
    return y + LINE_HEIGHT


def draw_series_line(canvas: Canvas, number: int, points: list[Point], colour: str) -> None:
    canvas.line(points, colour, stroke_width=2, stroke_dasharray=DASHES[number % len(DASHES)], stroke_linejoin="round")


def guide_values(chart: Chart, axis: str) -> list[float | None]:
    return [value for guide in chart.guides if guide.axis == axis for value in (guide.at, guide.low, guide.high)]


def label_overhang(scale: Scale) -> float:
    """How far the last label of a horizontal axis may reach past its end."""
    return max((text_width(scale.label(tick)) for tick in scale.ticks), default=0) / 2


def draw_horizontal_axis(canvas: Canvas, plot: Plot, scale: Scale) -> None:
    free_from = 0.0
    for tick in scale.ticks:
        (x, y), label = plot.at(scale.share(tick), 0), scale.label(tick)
        canvas.line([(x, plot.top), (x, y + GAP / 2)], GREY, opacity=0.25)
        if x - text_width(label) / 2 >= free_from:
            canvas.text(label, (x, y + GAP / 2 + LINE_HEIGHT / 2), "middle")
            free_from = x + text_width(label) / 2 + GAP / 2
    canvas.line([plot.at(0, 1), plot.at(0, 0), plot.at(1, 0)], GREY)
    half_title, width = text_width(str(scale.axis.title)) / 2, canvas.width
    middle = min(plot.at(0.5, 0)[0], max(width - half_title, width / 2))
    canvas.text(scale.axis.title, (middle, plot.bottom + BELOW_AXIS - LINE_HEIGHT / 2), "middle")


def draw_guide(canvas: Canvas, plot: Plot, guide: Guide, scale: Scale) -> None:
    def place(value: float, along: float) -> Point:
        share = scale.share(value)
        return plot.at(share, along) if guide.axis == "x" else plot.at(along, share)

    if is_number(guide.low) and is_number(guide.high):
        canvas.rectangle(place(guide.low, 0), place(guide.high, 1), guide.colour, opacity=0.2)
    if not is_number(guide.at):
        return
    canvas.line([place(guide.at, 0), place(guide.at, 1)], guide.colour, stroke_dasharray="4 4")
    x, y = place(guide.at, guide.along)
    half_length = text_width(str(guide.text)) / 2
    if guide.axis == "x":
        middle = min(max(y, plot.top + half_length), plot.bottom - half_length)
        canvas.text(guide.text, (x - GAP, middle), "middle", upright=True, font_size=11)
    else:
        middle = min(max(x, plot.left + half_length), plot.right - half_length)
        canvas.text(guide.text, (middle, y - GAP), "middle", font_size=11)
