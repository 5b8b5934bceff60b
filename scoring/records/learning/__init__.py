"""Orders a worklist by what the verdicts so far have taught."""

from scoring.records.learning.learner import Learner

__all__ = ["Learner"]
