from itertools import combinations
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from scoring.evaluation.ranks import RankComparison, bergmann_hommel, compare_ranks, holm
from scoring.messages import InputError
from scoring.observations.experiment import MARGINS, PAPERS_BEST, SAMPLES, rated, run_trials
from scoring.observations.proposed_limits import proposed_limits
from scoring.observations.ranges import Range, Ranges, read_ranges
from scoring.observations.super_encoder import Features, input_count


def test_the_grid_has_the_papers_492_configurations():
    assert sum(map(input_count, get_args(Features))) * len(SAMPLES) * len(MARGINS) == 492


def test_a_trial_counts_flags_against_the_range_and_parts_share_the_codes():
    values = [*np.linspace(36, 38, 297), 0, 98.6, 38.1]
    data = pd.DataFrame({"code": np.repeat(["a", "b", "c"], 300), "value": values * 3})
    ranges = Ranges([Range("A", "", 30, 38), Range("b", "", None, None)])

    first, second = (rated(run_trials(data, ranges, part=(part, 2))).set_index("configuration") for part in (0, 1))

    assert first.loc[PAPERS_BEST, ["measure", "outside", "outside_flagged", "inside_flagged"]].tolist() == [
        "a",
        3,
        2,
        0,
    ]
    assert first.at[PAPERS_BEST, "j"] == pytest.approx(2 / 3)
    assert second["j"].isna().all()
    assert second.at["robust", "specificity"] == pytest.approx(298 / 300)


def test_friedmans_test_agrees_with_scipy_on_ties():
    results = np.random.default_rng(0).integers(0, 4, (12, 5)) + np.arange(5) // 2

    found = compare_ranks(results)

    assert (found.chi_squared, found.p_value) == pytest.approx(tuple(stats.friedmanchisquare(*results.T)))
    assert found.mean_ranks.argmin() == 4
    assert compare_ranks(np.ones((3, 2))).p_value == 1


def test_the_critical_difference_is_the_papers():
    assert compare_ranks(np.ones((360, 7))).critical_difference == pytest.approx(0.475, abs=5e-4)


def test_bars_join_only_the_longest_stretches():
    assert RankComparison(np.array([4.6, 1, 2, 2.4, 3.2]), 0, 0, 1.5, {}).alike_runs() == [(0, 2), (1, 3), (3, 4)]


def test_bergmann_and_hommel_use_what_pairs_imply_of_each_other():
    # If one pair of three differs, at most one other can be equal.
    assert bergmann_hommel(np.array([0.01, 0.04, 0.2]), 3) == pytest.approx([0.03, 0.04, 0.2])

    raw = np.random.default_rng(0).random(len(list(combinations(range(6), 2)))) ** 6
    assert holm(raw) == pytest.approx(multipletests(raw, method="holm")[1])
    assert ((raw <= bergmann_hommel(raw, 6)) & (bergmann_hommel(raw, 6) <= holm(raw))).all()


def test_ranges_may_be_open_and_have_decimal_commas(tmp_path):
    (tmp_path / "r.csv").write_text("Code;Unit;Min;Max\nK;mmol/L;1,5;12\nCRP;;0;\n")

    assert read_ranges(tmp_path / "r.csv") == [Range("K", "mmol/L", 1.5, 12), Range("CRP", "", 0, None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("code,low\nK,1", "needs the columns"),
        ("code,low,high\nK,9,1", "line 2 the low limit"),
        ("code,low,high\nNa,1,9\nK,1,much", "Line 3 needs"),
        ("code,low,high\nK,1,9\nk,2,8", "Line 3 repeats"),
    ],
)
def test_bad_ranges_are_refused_with_their_line(tmp_path, text, message):
    (tmp_path / "r.csv").write_text(text)

    with pytest.raises(InputError, match=message):
        read_ranges(tmp_path / "r.csv")


def test_a_proposed_limit_follows_most_verdicts_and_ignores_slips_among_ordinary_values():
    quantiles = (35, 36.5, 37, 37.5, 39)

    assert proposed_limits([30, 41, 42], [0, 20, 40, 44], quantiles) == (25, 43)
    assert proposed_limits([], [37.9], quantiles) == (None, None)
    assert proposed_limits([], [9_999], quantiles) == (None, 43)
