"""Coding breaks: where a field's values jump in time, and where a reporter differs from its peers."""

from scoring.evaluation.breaks.cases import Cases, Field
from scoring.evaluation.breaks.found import Break, Point
from scoring.evaluation.breaks.search import find_breaks

__all__ = ["Break", "Cases", "Field", "Point", "find_breaks"]
