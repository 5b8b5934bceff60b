"""Orders a worklist of any kind by what the verdicts so far have taught."""

from scoring.learning.learner import Learner

__all__ = ["Learner"]
