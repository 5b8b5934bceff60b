"""What a worklist of tumour records learns from."""

from scoring.records.learning.features import learned_columns
from scoring.records.learning.learner import learner_of_records

__all__ = ["learned_columns", "learner_of_records"]
