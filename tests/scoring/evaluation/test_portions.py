from dataclasses import astuple

import numpy as np
import pytest

from scoring.evaluation.intervals import Share, survey_share
from scoring.evaluation.portions import Design, Portions


@pytest.mark.parametrize("seed", range(40))
def test_each_value_has_the_share_and_interval_that_it_has_alone(seed):
    random = np.random.default_rng(seed)
    draws = int(random.choice([1, 2, 7, 60]))
    strata = random.integers(0, random.choice([1, 3]), draws)
    units = random.integers(0, draws, draws) if seed % 2 else np.arange(draws)
    weights = np.array([1, 2.5, 40])[strata]
    codes = strata if seed % 5 == 0 else random.integers(0, 4, draws)
    portions = Portions(Design(weights, units, strata), codes, 4)
    for code in range(5):
        alone = survey_share(codes == code, weights, units, strata)
        assert astuple(portions.share(code)) == pytest.approx(astuple(alone))


def test_an_empty_sample_has_no_share():
    none = np.zeros(0, int)
    assert Portions(Design(np.zeros(0), none, none), none, 2).share(0) == Share()
