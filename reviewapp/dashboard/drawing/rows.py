"""Bars, intervals and ranks: a row for each category, and a lane in it for each series."""

from reviewapp.dashboard.charts import GREY, INK, Chart, Mark
from reviewapp.dashboard.drawing import frame
from reviewapp.dashboard.drawing.canvas import Canvas, shortened, text_width
from reviewapp.dashboard.drawing.frame import BELOW_AXIS, GAP, MARGIN, Plot
from reviewapp.dashboard.drawing.scales import Scale, is_number

LABEL_SHARE = 0.37
"""The most of the picture's width that the names of the rows may take. A mark's own text gets as much."""
LANES_SHARE = 0.8
"""Of a row's height. The rest parts it from the next."""
BAR_HEIGHT = 13


def draw_rows(canvas: Canvas, chart: Chart, top: float) -> None:
    values = [value for mark in chart.marks for value in (mark.x, mark.low, mark.high)]
    scale = Scale.of(chart.x, [*values, *frame.guide_values(chart, "x")])
    longest = LABEL_SHARE * chart.width
    marks = [mark._replace(text=shortened(str(mark.text), longest)) for mark in chart.marks]
    labels = {mark.y: shortened(str(mark.y), longest) for mark in marks}
    left = MARGIN + max(map(text_width, labels.values()), default=0) + GAP
    plot = Plot(left, top, _right_edge(chart, marks, scale, left), chart.height - MARGIN - BELOW_AXIS)
    frame.draw_horizontal_axis(canvas, plot, scale)

    row_height = (plot.bottom - plot.top) / max(len(labels), 1)
    middles = {row: plot.top + (number + 0.5) * row_height for number, row in enumerate(labels)}
    for row, label in labels.items():
        canvas.text(label, (left - GAP, middles[row]), "end")
    numbers = {name: number for number, name in enumerate(chart.series)}
    for mark in marks:
        number = numbers[mark.series]
        lane = ((number + 0.5) / len(numbers) - 0.5) * LANES_SHARE * row_height if chart.grouped else 0
        _Lane(canvas, plot, scale, middles[mark.y] + lane).draw(chart, mark, number)
    for guide in chart.guides:
        frame.draw_guide(canvas, plot, guide, scale)


def _reach(mark: Mark, scale: Scale) -> float:
    """The value at which a mark ends. An interval without an upper limit runs to the end of the axis."""
    if is_number(mark.high):
        return max(mark.high, mark.x) if is_number(mark.x) else mark.high
    if is_number(mark.low):
        return scale.high
    return mark.x if is_number(mark.x) else scale.low


def _right_edge(chart: Chart, marks: list[Mark], scale: Scale, left: float) -> float:
    """As far right as leaves room for the text after each mark."""
    room = chart.width - MARGIN - left
    widths = [room - frame.label_overhang(scale)]
    for mark in marks:
        if chart.form != "ranks" and (share := scale.share(_reach(mark, scale))):
            widths.append((room - GAP - text_width(mark.text)) / share)
    return left + min(widths)


class _Lane:
    """The horizontal line on which one mark is drawn."""

    def __init__(self, canvas: Canvas, plot: Plot, scale: Scale, y: float) -> None:
        self.canvas = canvas
        self.plot = plot
        self.scale = scale
        self.y = y

    def at(self, value: float, right: float = 0, down: float = 0) -> tuple[float, float]:
        return self.plot.at(self.scale.share(value), 0)[0] + right, self.y + down

    def draw(self, chart: Chart, mark: Mark, number: int) -> None:
        colour, reach = chart.series[mark.series], _reach(mark, self.scale)
        if chart.form == "ranks":
            self._draw_rank(mark, colour)
            return
        if is_number(mark.low):
            self.canvas.line([self.at(mark.low), self.at(reach)], colour, stroke_width=2)
        if is_number(mark.x) and chart.form == "bars":
            self.canvas.rectangle(self.at(0, down=-BAR_HEIGHT / 2), self.at(mark.x, down=BAR_HEIGHT / 2), colour)
        elif is_number(mark.x):
            self.canvas.symbol(number, self.at(mark.x), colour)
        self.canvas.text(mark.text, self.at(reach, right=GAP))

    def _draw_rank(self, mark: Mark, colour: str) -> None:
        """In a critical-difference diagram a mark with limits is a bar, and any other hangs from the bars above it."""
        if not is_number(mark.x):
            return
        if is_number(mark.low) and is_number(mark.high):
            self.canvas.line([self.at(mark.low), self.at(mark.high)], INK, stroke_width=5)
        else:
            self.canvas.line([self.at(mark.x, down=self.plot.top - self.y), self.at(mark.x)], GREY)
            self.canvas.symbol(0, self.at(mark.x), colour)
        self.canvas.text(mark.text, self.at(mark.x, right=-GAP), "end")
