"""What a worklist of tumour records learns from."""

from scoring.records.learning.learner import learner_of_records

__all__ = ["learner_of_records"]
