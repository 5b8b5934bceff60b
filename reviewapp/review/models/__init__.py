from reviewapp.review.models.queue import Assignment, Item, Offer, Outcome, Review, Verdict
from reviewapp.review.models.standing import Standing
from reviewapp.review.models.study import Draw, Reviewer, Sample, Study
from reviewapp.review.models.worklist import Worklist

__all__ = [
    "Assignment",
    "Draw",
    "Item",
    "Offer",
    "Outcome",
    "Review",
    "Reviewer",
    "Sample",
    "Standing",
    "Study",
    "Verdict",
    "Worklist",
]
