import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.evaluation.sampling import allocate, in_overlap, random_sample, review_positions
from scoring.order import most_suspicious_first
from scoring.values.fingerprints import fingerprints

KEYS = np.arange(1000, dtype=np.uint64)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 300), st.dictionaries(st.text(max_size=2), st.integers(1, 100), min_size=1))
def test_sites_get_equal_parts_as_far_as_their_counts_allow(size, counts):
    sizes = allocate(size, counts)
    assert sum(sizes.values()) == min(size, sum(counts.values()))
    assert all(sizes[site] == counts[site] or max(sizes.values()) - 1 <= sizes[site] < counts[site] for site in counts)


def test_every_item_is_equally_likely_to_be_drawn():
    times = np.bincount(np.concatenate([random_sample(KEYS[:20], 5, seed)[0] for seed in range(2000)]))
    assert times.min() > 430
    assert times.max() < 570


def test_one_seed_gives_unrelated_samples_ties_order_and_overlap():
    drawn = np.isin(KEYS, random_sample(KEYS, 500, 7)[0])
    ties = np.argsort(most_suspicious_first(np.zeros(1000), KEYS, 7))
    choices = np.corrcoef([drawn, ties, review_positions(KEYS, 7), in_overlap(KEYS, 0.5, 7)])
    assert np.abs(choices - np.eye(4)).max() < 0.1


def test_fingerprints_never_change_since_verdicts_are_stored_under_them():
    frame = pd.DataFrame({"a": ["x", "y"], "b": ["y", "x"]})
    assert (
        fingerprints(frame, ["a", "b"]).tolist()
        == fingerprints(frame, ["b", "a"]).tolist()
        == [2812476544001427492, 15422962490875938447]
    )
