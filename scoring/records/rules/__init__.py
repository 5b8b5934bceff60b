"""Checks on records: a built-in set modelled on the IARC and ENCR checks, and analysts' own."""

from scoring.records.rules.book import RuleBook
from scoring.records.rules.built_in import BUILT_IN, FAMILIES
from scoring.records.rules.condition import TESTS, Condition
from scoring.records.rules.coverage import Coverage, Unlock, coverage
from scoring.records.rules.detector import RuleDetector
from scoring.records.rules.family import BuiltInRule, Family, Hits
from scoring.records.rules.rule import SEVERITIES, Rule

__all__ = [
    "BUILT_IN",
    "FAMILIES",
    "SEVERITIES",
    "TESTS",
    "BuiltInRule",
    "Condition",
    "Coverage",
    "Family",
    "Hits",
    "Rule",
    "RuleBook",
    "RuleDetector",
    "Unlock",
    "coverage",
]
