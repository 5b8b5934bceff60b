"""Duplicates and multiple primaries: the evidence that lies in two records."""

from scoring.records.pairs.evidence import pair_hits, partners_of
from scoring.records.pairs.finding import find_pairs

__all__ = ["find_pairs", "pair_hits", "partners_of"]
