"""Draws charts as SVG. Text and lines take the picture's `color`, so one drawing serves light and dark.

It is plain Python, since a web process draws what users have typed: native code would end the whole process on an input
or a memory limit that it does not expect.
"""

from reviewapp.dashboard.charts import Chart
from reviewapp.dashboard.drawing.canvas import Canvas
from reviewapp.dashboard.drawing.frame import draw_heading
from reviewapp.dashboard.drawing.plane import draw_plane
from reviewapp.dashboard.drawing.rows import draw_rows


def draw(chart: Chart, ink: str) -> str:
    canvas = Canvas(chart.width, chart.height, ink, chart.title, chart.alternative)
    top = draw_heading(canvas, chart)
    if chart.is_plane:
        draw_plane(canvas, chart, top)
    else:
        draw_rows(canvas, chart, top)
    return canvas.svg()
