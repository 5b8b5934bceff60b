"""Finds records whose values contradict each other."""

from scoring.records.conflict.detector import ConflictDetector

__all__ = ["ConflictDetector"]
