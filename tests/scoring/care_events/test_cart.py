from copy import copy

import msgspec
import numpy as np
import pandas as pd
import pytest

from scoring.care_events.cart import FOLDS, TRAINING_FOLDS, Cart
from scoring.care_events.detector import Account
from scoring.care_events.growing import PENALTIES, FullTree, within_one_standard_error
from scoring.care_events.indicators import LEARNED_FROM, feature, indicator_table
from scoring.care_events.validity import Counts, reading_curve
from scoring.messages import InputError
from scoring.simulate.care_events import simulate_care_events
from tests.scoring.care_events.cohorts import cohort_of


@pytest.fixture(scope="module")
def simulated():
    patients, events, truth = simulate_care_events(900)
    return indicator_table(cohort_of(patients, events)), truth["recurrence"].to_numpy() == 1


@pytest.fixture(scope="module")
def cart(simulated):
    return Cart().fit(simulated[0])


def test_trees_find_the_recurrences_of_unlabelled_patients(simulated, cart):
    data, recurred = simulated
    unlabelled = (data["known"] < 0).to_numpy()

    assert Counts.of(cart.anomaly_score(data)[unlabelled] > 0.5, recurred[unlabelled]).f_score() > 0.8
    assert not cart.account_.unlike_the_rest


def test_the_validity_table_is_of_the_held_out_part(cart):
    account = cart.account_
    shares = {name: counts.shares() for name, counts in account.validity.items()}
    grown, held = account.trees["ppv"].tree.patients, sum(account.validity["ppv"])

    assert grown + held == account.labelled
    assert held / account.labelled == pytest.approx(0.4, abs=0.06)
    assert shares["combined"]["accuracy"].value >= max(shares[aim]["accuracy"].value for aim in ("sensitivity", "ppv"))
    assert msgspec.json.decode(msgspec.json.encode(account), type=Account) == account


def test_no_label_shapes_the_score_of_its_patient_or_the_trees_that_are_tested_on_it(simulated, cart):
    data = simulated[0]
    flipped = (cart.folds(data) == TRAINING_FOLDS) & (data["known"] >= 0).to_numpy()

    other = Cart().fit(data.assign(known=np.where(flipped, 1 - data["known"], data["known"])))

    unlabelled = data.assign(known=-1)[flipped]
    np.testing.assert_array_equal(other.anomaly_score(unlabelled), cart.anomaly_score(unlabelled))
    assert other.trees_[FOLDS] == cart.trees_[FOLDS]
    assert other.trees_[0] != cart.trees_[0]


def test_the_known_outcome_only_moves_a_recorded_recurrence_to_the_end(simulated, cart):
    data, in_place = simulated[0], copy(cart).set_params(recorded_last=False)
    scores = in_place.anomaly_score(data)

    np.testing.assert_array_equal(in_place.anomaly_score(data.iloc[::-7].assign(known=1)), scores[::-7])
    np.testing.assert_array_equal(cart.anomaly_score(data), np.where(data["known"] == 1, 0, scores))


def test_no_chart_is_asked_for_where_the_recurrence_is_recorded(simulated, cart):
    disputed = simulated[0][cart.assess(simulated[0]).details["combined"] == "chart_review"]

    assert all("trees_disagree" in each.fields for each in cart.explain(disputed.assign(known=-1)))
    assert {"trees_disagree" in each.fields for each in cart.explain(disputed.assign(known=1))} == {False}


def test_a_patient_goes_to_chart_review_where_the_two_trees_disagree(simulated, cart):
    data = simulated[0][simulated[0]["known"] < 0]
    sensitive, precise = (cart.account_.trees[aim].tree.answers(data)[0] for aim in ("sensitivity", "ppv"))

    combined = cart.assess(data).details["combined"]

    assert (sensitive != precise).any()
    np.testing.assert_array_equal(combined == "chart_review", sensitive != precise)
    np.testing.assert_array_equal(combined == "recurrence", sensitive & precise)


def test_a_patient_whose_chart_must_be_read_shares_no_cause(simulated, cart):
    assessed = cart.assess(simulated[0][simulated[0]["known"] < 0])
    has_cause = np.array([bool(each.cause) for each in assessed.item_explanations()])
    flagged, needs_chart = assessed.details["status"] == "recurrence", assessed.details["combined"] == "chart_review"

    assert (flagged & needs_chart).any()
    np.testing.assert_array_equal(has_cause[flagged], ~needs_chart[flagged])


def test_verdicts_teach_and_a_selected_sample_is_noticed(simulated):
    data, recurred = simulated
    chosen = data["biopsy_180"].notna()
    verdicts = pd.Series(np.where(recurred, "recurrence", "no_recurrence")).where(chosen, "")

    account = Cart().fit(data.assign(known=-1), verdicts).account_

    assert (account.labelled, account.unlike_the_rest) == (chosen.sum(), True)


def test_too_few_labels_are_refused(simulated):
    with pytest.raises(InputError, match="There are 0 and 900"):
        Cart().fit(simulated[0].assign(known=0))


def test_pruning_equals_a_slow_search(simulated):
    data, recurred = simulated
    features = np.column_stack([feature(data, name) for name in LEARNED_FROM]).astype(np.float32)
    grown = FullTree(features, recurred, cost=4, seed=0)

    def loss(node):
        return min(4 * node.recurrences, node.patients - node.recurrences)

    def least(node, price):
        return min([loss(node) + price, *([sum(least(each, price) for each in node.branches)] * bool(node.branches))])

    def forks(node):
        return [node, *(fork for each in node.branches for fork in forks(each))] if node.branches else []

    whole, flags = grown.pruned(0), grown.flagged(features)
    assert min(fork.patients for fork in forks(whole)) >= 10
    for step in range(0, len(PENALTIES), 4):
        tree, price = grown.pruned(step), PENALTIES[step] * loss(whole)
        assert sum(loss(leaf) + price for leaf, _ in tree.leaves()) == pytest.approx(least(whole, price))
        assert [len(rows) for rows in tree.rows_by_leaf(data)] == [leaf.patients for leaf, _ in tree.leaves()]
        np.testing.assert_array_equal(tree.answers(data)[0], flags[:, step])


def test_trees_that_never_saw_a_metastasis_clear_nobody_who_has_one(cart):
    events = [("a", 0, "Lumpectomy"), ("a", 900, "C79.51"), ("b", 0, "Lumpectomy")]
    data = indicator_table(cohort_of({"patient_id": ["a", "b"], "follow_up_days": 2000}, events))

    assessment = cart.assess(data)

    assert list(assessment.details["status"]) == ["chart_review", "no_recurrence"]
    assert assessment.details["combined"][0] == "chart_review"
    assert not assessment.explanations[assessment.explanation_of[0]].cause


def test_the_smallest_tree_within_one_standard_error_is_chosen():
    errors = np.array([14, 10, 12, 14, 30])
    assert within_one_standard_error(np.arange(100)[:, None] < errors) == 2


def test_the_curve_reads_disputed_charts_first():
    flagged, disputed, recurred = np.array([[1, 0, 0, 0], [0, 0, 0, 1], [1, 0, 1, 1]], bool)
    assert reading_curve(flagged, disputed, np.array([0.9, 0.01, 0.2, 0.1]), recurred) == list(
        enumerate([2, 3, 4, 4, 4])
    )
