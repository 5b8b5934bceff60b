"""Learns what holds in a table almost without exception, and finds the exceptions. See docs/relations.md."""

from scoring.records.relations.blame import Fault
from scoring.records.relations.detector import RelationDetector
from scoring.records.relations.relation import Relation

__all__ = ["Fault", "Relation", "RelationDetector"]
