"""The first answer of every route that can be read, and of each chart that a page names."""

import html
import re
from collections import defaultdict
from statistics import median

from common import forget_peak

from tests.access.table import TABLE
from walkthrough.team import PLACES, Team, finish_jobs, has_jobs, interface_of

CHART = r'<img src="(\?[^"]*)"'


def read_everything(team: Team) -> None:
    """A route that starts a job is read again after it."""
    seconds: dict[str, list[float]] = defaultdict(list)
    charts: list[tuple[str, str]] = []
    forget_peak()
    for route, places in PLACES.items():
        if ":" not in route or "GET" not in TABLE[route] or not team.ids.keys() >= set(places):
            continue
        response = team.send("GET", route)
        if has_jobs():
            seconds["jobs"].append(team.timed.time(finish_jobs)[1])
            response = team.send("GET", route)
        assert response.status_code < 500, route
        if response.status_code == 200:
            interface = "download" if response.streaming else interface_of(route)
            seconds[interface].append(response.seconds)
            if interface == "page":
                charts += [(route, html.unescape(query)) for query in re.findall(CHART, response.text)]
    for interface, taken in sorted(seconds.items()):
        if interface in ("page", "API"):
            team.timed.note("First read, median route", interface, median(taken))
        team.timed.note("First read, slowest route", interface, max(taken))
    for feature in ("First read, slowest chart", "The same again"):
        team.timed.note(feature, "page", max(team.call("GET", route, query=query).seconds for route, query in charts))
