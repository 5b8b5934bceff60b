"""Draws charts as SVG. Text and lines take the picture's `color`, so one drawing serves light and dark."""

import json
from collections.abc import Sequence
from typing import Any

import vl_convert
from django.utils.formats import get_format
from django.utils.html import format_html
from django.utils.translation import gettext as _

from reviewapp.dashboard.charts import GREY, INK, Axis, Chart, Guide

Spec = dict[str, Any]
"""A part of a Vega-Lite specification."""

_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
_DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4], [12, 3]]
_SHAPES = ["circle", "triangle-up", "square", "cross", "diamond", "triangle-down"]
_DOT: Spec = {"filled": True, "size": 90, "opacity": 1}
_TEXT = {"field": "text"}
_CONFIG = {
    "font": _FONT,
    "background": "transparent",
    "aria": False,
    "view": {"stroke": None},
    "title": {"color": INK, "anchor": "start", "fontSize": 14, "offset": 10},
    "text": {"color": INK, "fontSize": 12},
    "axis": {
        **{"labelColor": INK, "labelFontSize": 12, "labelLimit": 300, "labelPadding": 6},
        **{"titleColor": INK, "titleFontSize": 12, "titleFontWeight": "normal", "titlePadding": 8},
        **{"domainColor": GREY, "tickColor": GREY, "gridColor": GREY, "gridOpacity": 0.2},
    },
    "legend": {"labelColor": INK, "labelFontSize": 12, "labelLimit": 240, "orient": "top", "symbolOpacity": 1},
}


def draw(chart: Chart) -> str:
    layers = [*_FORMS[chart.form](chart), *(layer for guide in chart.guides for layer in _guide(guide))]
    if chart.diagonal:
        corners, stroke = [{"x": 0, "y": 0}, {"x": 1, "y": 1}], {"color": GREY, "strokeDash": [3, 3], "strokeWidth": 1}
        diagonal = _layer("line", stroke, x=_number("x"), y=_number("y"))
        layers.insert(0, diagonal | {"data": {"values": corners}})
    picture = {
        "data": {"values": [{**mark._asdict(), "order": order} for order, mark in enumerate(chart.marks)]},
        "layer": layers,
        "title": chart.title,
        "width": chart.width,
        "height": chart.height,
        "autosize": {"type": "fit", "contains": "padding"},
        "config": _CONFIG,
    }
    # Marks may hold NumPy's numbers.
    spec = json.dumps(picture, default=lambda number: number.item())
    svg = vl_convert.vegalite_to_svg(spec, format_locale=_locale(), allowed_base_urls=[])
    opening, content = svg.split(">", 1)
    described = format_html("<title>{}</title><desc>{}</desc>", chart.title, chart.alternative)
    return f'{opening} role="img">{described}{content}'


def _locale() -> dict[str, Any]:
    return {
        "decimal": get_format("DECIMAL_SEPARATOR"),
        "thousands": get_format("THOUSAND_SEPARATOR"),
        "grouping": [3],
        "currency": ["", ""],
        "percent": _("%(number)s%%") % {"number": ""},
    }


def _layer(form: str, looks: Spec, **encoding: Spec) -> Spec:
    return {"mark": {"type": form, **looks}, "encoding": encoding}


def _number(field: str) -> Spec:
    return {"field": field, "type": "quantitative"}


def _position(field: str, axis: Axis) -> Spec:
    scale: Spec = {"type": "sqrt" if axis.root else "linear", "domainMin": axis.bottom}
    ticks: Spec = {"format": axis.format, "tickCount": 6}
    if axis.format == ",d":
        ticks["tickMinStep"] = 1
    if axis.top:
        scale["domainMax"] = axis.top
    if axis.top and axis.root:
        ticks["values"] = _root_ticks(axis.top)
    return _number(field) | {"title": axis.title, "scale": scale, "axis": ticks}


def _root_ticks(top: float) -> list[float]:
    """Round numbers that stand apart on a square-root scale, where even steps would crowd at its end."""
    ticks = [0.0]
    for tick in (step * 10**power for power in range(0 if top > 1 else -2, 9) for step in (1, 2, 5)):
        if tick <= top and tick**0.5 - ticks[-1] ** 0.5 > top**0.5 / 12:
            ticks.append(tick)
    return ticks


def _by_series(chart: Chart, looks: Sequence[Any]) -> Spec:
    legend = {"title": None, "symbolSize": 500 if chart.form == "lines" else 100, "columns": 5 if chart.wide else 3}
    scale = {"domain": list(chart.series), "range": looks}
    return {"field": "series", "scale": scale, "legend": legend if chart.grouped else None}


def _colour(chart: Chart) -> Spec:
    return _by_series(chart, list(chart.series.values()))


def _rows(chart: Chart, x: str = "x") -> Spec:
    categories = list(dict.fromkeys(str(mark.y) for mark in chart.marks))
    scale = {"type": "band", "domain": categories, "paddingInner": 0.25}
    place = {"x": _position(x, chart.x), "y": {"field": "y", "title": None, "scale": scale, "axis": {"ticks": False}}}
    if chart.grouped:
        place["yOffset"] = {"field": "series", "scale": {"type": "band", "domain": list(chart.series)}}
    return place


def _plane(chart: Chart) -> Spec:
    return {"x": _position("x", chart.x), "y": _position("y", chart.y), "color": _colour(chart)}


def _bars(chart: Chart) -> list[Spec]:
    return [
        _layer("bar", {"size": 13}, **_rows(chart), color=_colour(chart)),
        _layer("text", {"align": "left", "dx": 5}, **_rows(chart), text=_TEXT),
    ]


def _intervals(chart: Chart) -> list[Spec]:
    return [
        _layer("rule", {"strokeWidth": 2}, **_rows(chart, "low"), x2={"field": "high"}, color=_colour(chart)),
        _layer("point", _DOT, **_rows(chart), color=_colour(chart), shape=_by_series(chart, _SHAPES)),
        _layer("text", {"align": "left", "dx": 9}, **_rows(chart, "high"), text=_TEXT),
    ]


def _ranks(chart: Chart) -> list[Spec]:
    """A critical-difference diagram: a mark with limits is a bar, and any other hangs from the bars above it."""
    bars, levels = ({"transform": [{"filter": f"datum.low {test} null"}]} for test in ("!==", "==="))
    return [
        levels | _layer("rule", {"color": GREY}, **_rows(chart), y2={"value": 0}),
        bars | _layer("rule", {"strokeWidth": 5, "color": INK}, **_rows(chart, "low"), x2={"field": "high"}),
        levels | _layer("point", _DOT, **_rows(chart), color=_colour(chart)),
        _layer("text", {"align": "right", "dx": -9}, **_rows(chart), text=_TEXT),
    ]


def _lines(chart: Chart) -> list[Spec]:
    looks = {"strokeWidth": 2, "point": len(chart.marks) <= len(chart.series), "clip": True}
    return [_layer("line", looks, **_plane(chart), strokeDash=_by_series(chart, _DASHES), order=_number("order"))]


def _points(chart: Chart) -> list[Spec]:
    return [_layer("point", _DOT | {"size": 45, "opacity": 0.8}, **_plane(chart), shape=_by_series(chart, _SHAPES))]


def _guide(guide: Guide) -> list[Spec]:
    at = {guide.axis: _number("at")}
    place: Spec = {"y": {"expr": f"height * {1 - guide.along}"}, "angle": 270}
    if guide.axis == "y":
        place = {"x": {"expr": f"width * {guide.along}"}}
    layers = [
        _layer("rule", {"color": guide.colour, "strokeDash": [4, 4]}, **at),
        _layer("text", {"align": "center", "baseline": "bottom", "dy": -3, "fontSize": 11, **place}, **at, text=_TEXT),
    ]
    if guide.low is not None:
        limits = {guide.axis: _number("low"), f"{guide.axis}2": {"field": "high"}}
        layers.insert(0, _layer("rect", {"color": guide.colour, "opacity": 0.2}, **limits))
    return [layer | {"data": {"values": [guide._asdict()]}} for layer in layers]


_FORMS = {"bars": _bars, "intervals": _intervals, "lines": _lines, "points": _points, "ranks": _ranks}
