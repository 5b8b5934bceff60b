"""Checks on records, as data: a built-in set modelled on the IARC and ENCR checks, and analysts' own."""

from scoring.records.rules.book import Hits, RuleBook
from scoring.records.rules.built_in import BUILT_IN
from scoring.records.rules.coverage import Coverage, Unlock, coverage
from scoring.records.rules.detector import RuleDetector
from scoring.records.rules.rule import SEVERITIES, TESTS, Condition, Rule

__all__ = [
    "BUILT_IN",
    "SEVERITIES",
    "TESTS",
    "Condition",
    "Coverage",
    "Hits",
    "Rule",
    "RuleBook",
    "RuleDetector",
    "Unlock",
    "coverage",
]
