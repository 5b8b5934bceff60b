"""Lines and points between two numeric axes."""

from reviewapp.dashboard.charts import GREY, Chart, Mark
from reviewapp.dashboard.drawing import frame
from reviewapp.dashboard.drawing.canvas import FONT_SIZE, Canvas, Point, shortened, text_width
from reviewapp.dashboard.drawing.frame import BELOW_AXIS, GAP, LINE_HEIGHT, MARGIN, Plot
from reviewapp.dashboard.drawing.scales import Scale, is_number

LONGEST_TEXT = 160


def draw_plane(canvas: Canvas, chart: Chart, top: float) -> None:
    x = Scale.of(chart.x, [*(mark.x for mark in chart.marks), *frame.guide_values(chart, "x")])
    highs = [mark.high for mark in chart.marks] if chart.form == "periods" else []
    highs += [min(up for across, up in curve.points if across <= x.high) for curve in chart.curves if chart.marks]
    y = Scale.of(chart.y, [*(mark.y for mark in chart.marks), *highs, *frame.guide_values(chart, "y")])
    left = MARGIN + LINE_HEIGHT + max((text_width(y.label(tick)) for tick in y.ticks), default=0) + GAP
    plot = Plot(left, top, chart.width - MARGIN - frame.label_overhang(x), chart.height - MARGIN - BELOW_AXIS)
    _draw_vertical_axis(canvas, plot, y)
    frame.draw_horizontal_axis(canvas, plot, x)

    def place(across: float | str, up: float | str) -> Point:
        return plot.at(x.share(float(across)), y.share(float(up)))

    if chart.diagonal:
        canvas.line([place(end, end) for end in (0, 1)], GREY, stroke_dasharray="3 3")
    for curve in chart.curves:
        shown = [place(across, up) for across, up in curve.points if y.low <= up <= y.high and across <= x.high]
        canvas.line(shown, GREY, stroke_dasharray=curve.dashes)
    # The first series matters most, so it lies on top.
    for number, (name, colour) in reversed(list(enumerate(chart.series.items()))):
        marks = [mark for mark in chart.marks if mark.series == name and is_number(mark.x)]
        points = [place(mark.x, mark.y) for mark in marks if is_number(mark.y)]
        for stretch in _stretches(marks, chart) if chart.form in ("lines", "periods") else ():
            if len(stretch) > 1:
                frame.draw_series_line(canvas, number, [place(mark.x, mark.y) for mark in stretch], colour)
        for point in points if chart.form != "lines" or len(points) == 1 else ():
            canvas.symbol(number, point, colour, size=0.75, opacity=0.8)
        for mark in marks if chart.form == "periods" else ():
            if is_number(mark.low) and is_number(mark.high):
                ends, width = [place(mark.x, mark.low), place(mark.x, mark.high)], 2 if is_number(mark.y) else 9
                canvas.line(ends, colour, stroke_width=width, opacity=0.45)
    if chart.form == "funnel":
        _draw_texts(canvas, plot, [(mark, place(mark.x, mark.y)) for mark in chart.marks if is_number(mark.y)])
    for guide in chart.guides:
        frame.draw_guide(canvas, plot, guide, x if guide.axis == "x" else y)


def _stretches(marks: list[Mark], chart: Chart) -> list[list[Mark]]:
    """The marks that one line joins. None crosses a period without a value, where it would show a trend."""
    stretches: list[list[Mark]] = []
    for mark in (each for each in marks if is_number(each.y)):
        if not stretches or (chart.form == "periods" and mark.x > stretches[-1][-1].x + 1):
            stretches.append([])
        stretches[-1].append(mark)
    return stretches


def _draw_texts(canvas: Canvas, plot: Plot, placed: list[tuple[Mark, Point]]) -> None:
    """Each beside its point, unless it would cover an earlier one."""
    taken: list[tuple[float, float, float]] = []
    for mark, (x, y) in placed:
        text = shortened(mark.text, LONGEST_TEXT)
        width = text_width(text)
        left = x + GAP if x + GAP + width <= plot.right else x - GAP - width
        if text and not any(
            abs(y - at) < FONT_SIZE and left < end and start < left + width for start, end, at in taken
        ):
            taken.append((left, left + width, y))
            canvas.text(text, (x + GAP, y) if left > x else (x - GAP, y), "start" if left > x else "end")


def _draw_vertical_axis(canvas: Canvas, plot: Plot, scale: Scale) -> None:
    for tick in scale.ticks:
        x, y = plot.at(0, scale.share(tick))
        canvas.line([(x - GAP / 2, y), (plot.right, y)], GREY, opacity=0.25)
        canvas.text(scale.label(tick), (x - GAP, y), "end")
    canvas.text(scale.axis.title, (MARGIN + LINE_HEIGHT / 3, plot.at(0, 0.5)[1]), "middle", upright=True)
