"""Tells whether two extracts hold the same items, without reading either."""

import numpy as np
import pandas as pd

from reviewapp.extracts.models import Extract, Source

SKETCH_SIZE = 2_048
LEAST_SHARE = 0.1
"""Unrelated tables of a few coded columns have some twins in common by chance."""


def sketch(fingerprints: np.ndarray) -> list[int]:
    """Fingerprints are hashes, so the smallest are a random sample, and the same one wherever the items turn up."""
    return np.sort(pd.unique(fingerprints))[:SKETCH_SIZE].tolist()


def shared(first: list[int], second: list[int]) -> float:
    """Of the smaller extract's items, the estimated share that the other holds too."""
    cut = min((each[-1] for each in (first, second) if len(each) == SKETCH_SIZE), default=2**64)
    one, other = ({key for key in each if key <= cut} for each in (first, second))
    return len(one & other) / max(min(len(one), len(other)), 1)


def sources_holding(extract: Extract) -> list[Source]:
    """The sources that a study of this extract blinds: its own, and any with the same file or many of its items."""
    others = Extract.objects.filter(source__kind_name=extract.source.kind_name).exclude(source=extract.source)
    holding = {
        source
        for source, sha256, its_sketch in others.values_list("source", "sha256", "sketch")
        if sha256 == extract.sha256 or shared(extract.sketch, its_sketch) >= LEAST_SHARE
    }
    return [extract.source, *Source.objects.filter(pk__in=holding)]
