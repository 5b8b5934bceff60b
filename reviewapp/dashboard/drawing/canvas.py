"""The elements of an SVG picture."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate
from xml.etree.ElementTree import Element, SubElement, tostring

from reviewapp.dashboard.charts import INK

Attribute = str | float
Point = tuple[float, float]

FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
FONT_SIZE = 12
SYMBOLS = [
    "M-4.7,0a4.7,4.7 0 1,0 9.4,0a4.7,4.7 0 1,0 -9.4,0z",
    "M0,-5.5L5.5,4L-5.5,4z",
    "M-4.2,-4.2h8.4v8.4h-8.4z",
    "M-1.8,-5h3.6v3.2h3.2v3.6h-3.2v3.2h-3.6v-3.2h-3.2v-3.6h3.2z",
    "M0,-5.5L5.5,0L0,5.5L-5.5,0z",
    "M0,5.5L5.5,-4L-5.5,-4z",
]
"""Circle, triangle, square, cross, diamond and inverted triangle, so that colour is never the only signal."""

_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
"""Control characters and what else XML forbids."""
_EMS = dict.fromkeys(" !'(),-./:;I[]fijlrt|", 0.38) | dict.fromkeys("%+<=>@MWmw…−", 1.0)
"""Narrow and wide characters, in font sizes. The viewer chooses the font, so these are of a wide one, DejaVu Sans."""


def text_width(text: str, size: float = FONT_SIZE) -> float:
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return _EMS.get(character, 0.74 if character.isupper() else 0.64)


def shortened(text: str, width: float) -> str:
    """The text if it fits, else its start and an ellipsis."""
    if text_width(text) <= width:
        return text
    room = width / FONT_SIZE - _ems("…")
    return text[: sum(ems <= room for ems in accumulate(map(_ems, text)))] + "…"


class Canvas:
    """Keywords become SVG attributes, with hyphens for underscores."""

    def __init__(self, width: int, height: int, ink: str, title: str, description: str) -> None:
        self.width = width
        self.root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", color=ink, fill=INK)
        self.root.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
        self.root.attrib |= {"font-family": FONT, "font-size": str(FONT_SIZE)}
        self.add("title", title)
        self.add("desc", description)

    def add(self, tag: str, text: str = "", /, **attributes: Attribute) -> Element:
        named = {name.replace("_", "-"): _written(value) for name, value in attributes.items()}
        element = SubElement(self.root, tag, named)
        element.text = _NOT_TEXT.sub("\N{REPLACEMENT CHARACTER}", str(text))
        return element

    def text(self, text: str, at: Point, anchor: str = "start", *, upright: bool = False, **looks: Attribute) -> None:
        """Centred on the point across its line. An `upright` text reads from bottom to top."""
        if text:
            transform = f"translate({_pair(at)})" + (" rotate(-90)" if upright else "")
            self.add("text", text, transform=transform, dy="0.35em", text_anchor=anchor, **looks)

    def line(self, points: Iterable[Point], colour: str, **looks: Attribute) -> None:
        self.add("polyline", points=" ".join(map(_pair, points)), fill="none", stroke=colour, **looks)

    def rectangle(self, corner: Point, opposite: Point, colour: str, **looks: Attribute) -> None:
        (left, right), (top, bottom) = map(sorted, zip(corner, opposite, strict=True))
        self.add("rect", x=left, y=top, width=right - left, height=bottom - top, fill=colour, **looks)

    def symbol(self, number: int, at: Point, colour: str, size: float = 1, **looks: Attribute) -> None:
        transform = f"translate({_pair(at)}) scale({size})"
        self.add("path", d=SYMBOLS[number % len(SYMBOLS)], transform=transform, fill=colour, **looks)

    def svg(self) -> str:
        return tostring(self.root, encoding="unicode")


def _written(value: Attribute) -> str:
    return value if isinstance(value, str) else f"{round(float(value), 2):g}"


def _pair(point: Point) -> str:
    return ",".join(map(_written, point))
