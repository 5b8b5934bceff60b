"""Lines and points between two numeric axes."""

from reviewapp.dashboard.charts import GREY, Chart
from reviewapp.dashboard.drawing import frame
from reviewapp.dashboard.drawing.canvas import Canvas, text_width
from reviewapp.dashboard.drawing.frame import BELOW_AXIS, GAP, LINE_HEIGHT, MARGIN, Plot
from reviewapp.dashboard.drawing.scales import Scale, is_number


def draw_plane(canvas: Canvas, chart: Chart, top: float) -> None:
    x = Scale.of(chart.x, [*(mark.x for mark in chart.marks), *frame.guide_values(chart, "x")])
    y = Scale.of(chart.y, [*(mark.y for mark in chart.marks), *frame.guide_values(chart, "y")])
    left = MARGIN + LINE_HEIGHT + max((text_width(y.label(tick)) for tick in y.ticks), default=0) + GAP
    plot = Plot(left, top, chart.width - MARGIN - frame.label_overhang(x), chart.height - MARGIN - BELOW_AXIS)
    _draw_vertical_axis(canvas, plot, y)
    frame.draw_horizontal_axis(canvas, plot, x)
    if chart.diagonal:
        corners = [plot.at(x.share(end), y.share(end)) for end in (0, 1)]
        canvas.line(corners, GREY, stroke_dasharray="3 3")
    # The first series matters most, so it lies on top.
    for number, (name, colour) in reversed(list(enumerate(chart.series.items()))):
        points = [
            plot.at(x.share(mark.x), y.share(mark.y))
            for mark in chart.marks
            if mark.series == name and is_number(mark.x) and is_number(mark.y)
        ]
        if chart.form == "lines" and len(points) > 1:
            frame.draw_series_line(canvas, number, points, colour)
            continue
        for point in points:
            canvas.symbol(number, point, colour, size=0.75, opacity=0.8)
    for guide in chart.guides:
        frame.draw_guide(canvas, plot, guide, x if guide.axis == "x" else y)


def _draw_vertical_axis(canvas: Canvas, plot: Plot, scale: Scale) -> None:
    for tick in scale.ticks:
        x, y = plot.at(0, scale.share(tick))
        canvas.line([(x - GAP / 2, y), (plot.right, y)], GREY, opacity=0.25)
        canvas.text(scale.label(tick), (x - GAP, y), "end")
    canvas.text(scale.axis.title, (MARGIN + LINE_HEIGHT / 3, plot.at(0, 0.5)[1]), "middle", upright=True)
