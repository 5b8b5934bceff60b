from scoring.detector import Detector
from scoring.records.rules.book import RuleBook
from scoring.records.rules.built_in import BUILT_IN
from scoring.records.rules.detector import DetectorWithRules
from scoring.rule_count import RuleCount


def count_of(book: RuleBook) -> RuleCount:
    return RuleCount(len(book.built_in) + len(book.pairs), len(BUILT_IN), len(book.own), len(book.pairs))


def rule_count(detector: Detector) -> RuleCount:
    """How many rules a detector of records runs."""
    return count_of(detector.rule_book()) if isinstance(detector, DetectorWithRules) else RuleCount(0, len(BUILT_IN))
