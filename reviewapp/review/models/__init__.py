from reviewapp.review.models.packing import FieldNames
from reviewapp.review.models.queue import Assignment, Item, Offer, Outcome, Review, Verdict
from reviewapp.review.models.sharing import Handover, Route, Routing
from reviewapp.review.models.standing import Standing
from reviewapp.review.models.study import Draw, Reviewer, Sample, Study
from reviewapp.review.models.worklist import Worklist

__all__ = [
    "Assignment",
    "Draw",
    "FieldNames",
    "Handover",
    "Item",
    "Offer",
    "Outcome",
    "Review",
    "Reviewer",
    "Route",
    "Routing",
    "Sample",
    "Standing",
    "Study",
    "Verdict",
    "Worklist",
]
