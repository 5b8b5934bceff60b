"""What all reports share. Each is one HTML file that needs nothing else, to print or to pass on."""

from base64 import b64encode
from collections.abc import Collection

from django.http import HttpResponse

from reviewapp.dashboard.charts import Chart
from reviewapp.dashboard.exhibit import Exhibit
from scoring.progress import Progress, no_progress

# A report carries its own styles and pictures, and may load nothing.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"

Pictures = list[tuple[Chart, str]]


def with_pictures(exhibits: Collection[Exhibit], progress: Progress = no_progress) -> list[tuple[Exhibit, Pictures]]:
    """The exhibits that a report shows, each with its charts in Base64."""
    shown = []
    for done, exhibit in enumerate(exhibits):
        progress(done / len(exhibits))
        if exhibit.drawn_charts or not exhibit.download_only or exhibit.is_sentence:
            pictures = [(chart, b64encode(chart.svg().encode()).decode()) for chart in exhibit.drawn_charts]
            shown.append((exhibit, pictures))
    return shown


def report_response(html: str) -> HttpResponse:
    return HttpResponse(html, headers={"Content-Security-Policy": _POLICY})
