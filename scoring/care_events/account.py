"""A fitted tree detector's `Account` in words."""

from collections.abc import Iterator

import pandas as pd

from scoring.care_events.cart import COMBINED, Cart
from scoring.care_events.detector import CHART_REVIEW, TreeDetector
from scoring.care_events.growing import AIMS
from scoring.care_events.published import PublishedTree
from scoring.care_events.validity import MEASURES
from scoring.evaluation.intervals import Share
from scoring.messages import Message, translatable

METHODS = {
    **{name: aim.label for name, aim in AIMS.items()},
    COMBINED: translatable("Combined method"),
    PublishedTree.name: PublishedTree.label,
}
"""The label of each entry that an `Account` can have."""

NOT_RANDOM = translatable(
    "The labels do not come from a random sample of the patients. The trees and their validity may not hold for all."
)


def describe_trees(detector: TreeDetector, output: pd.DataFrame) -> Iterator[Message]:
    """Say which rules flag, how valid the trees are, and how many patients of the ranked table they flag."""
    account = detector.account_
    if isinstance(detector, Cart):
        for leaf, path in account.trees[detector.aim].tree.leaves():
            if leaf.flags:
                yield Message("A rule that flags: %(steps)s", steps=[step.sentence for step in path])
        yield Message("Patients for chart review: %(count)s.", count=int((output["combined"] == CHART_REVIEW).sum()))
    for name, counts in account.validity.items():
        shares = [_describe_share(measure, share) for measure, share in counts.shares().items() if share.total]
        yield Message(
            "%(method)s, on labels that it has not seen: %(shares)s", method=Message(METHODS[name]), shares=shares
        )
    if account.unlike_the_rest:
        yield Message(NOT_RANDOM)
    yield Message("Patients flagged: %(count)s.", count=int(output["flagged"].sum()))
    if recorded := int(output["flagged"][output["score"] == 0].sum()):
        yield Message(
            "Of those, already recorded, and so last with the score 0: %(count)s. "
            "To compare scores with recorded outcomes, add --set recorded_last=false.",
            count=recorded,
        )


def _describe_share(measure: str, share: Share) -> Message:
    return Message(
        "%(measure)s %(count)s/%(total)s (%(low)s to %(high)s).",
        measure=Message(MEASURES[measure]),
        count=share.count,
        total=share.total,
        low=f"{share.low:.1%}",
        high=f"{share.high:.1%}",
    )
