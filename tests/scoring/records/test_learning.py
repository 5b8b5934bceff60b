from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from scoring.learning import Learner
from scoring.records.conflict.layout import Layout
from scoring.records.learning import learner_of_records
from scoring.records.learning.features import pair_features
from scoring.replay import Pool
from tests.clinic import clinic, spoil


class Ranking(NamedTuple):
    table: pd.DataFrame
    scores: np.ndarray
    fields: list
    groups: dict

    def order(self, found=(), cleared=(), marked=(), scale=lambda scores: scores):
        labels = pd.DataFrame(
            [(row, True, marked) for row in found] + [(row, False, ()) for row in cleared],
            columns=["position", "finding", "fields"],
        )
        learner = learner_of_records(self.table, scale(self.scores), self.fields, 0)
        priorities = learner.priorities(labels)
        assert np.array_equal(Learner.from_arrays(learner.to_arrays()).priorities(labels), priorities)
        order = np.argsort(-priorities)
        return order[~np.isin(order, labels["position"])]

    def play(self, answers, budget):
        rows = np.arange(len(self.table))
        return Pool(rows, self.fields, rows, learner_of_records(self.table, self.scores, self.fields, 0)).play(
            answers, budget
        )


@pytest.fixture(scope="module")
def ranking():
    """Two patterns share the top, and a third lies far below them."""
    table, random = clinic(3000), np.random.default_rng(1)
    groups = {
        "side": spoil(table, "prostate", 100, side="L"),
        "sex": spoil(table, "breast", 60, sex="M"),
        "morphology": spoil(table, "ovary", 20, morphology="8500/3"),
    }
    scores, fields = random.random(len(table)), [()] * len(table)
    for (name, rows), height in zip(groups.items(), (3, 3, 1), strict=True):
        scores[rows] += height
        for row in rows:
            fields[row] = (name, "site")
    return Ranking(table, scores, fields, groups)


def share(rows, group):
    return np.isin(rows, group).mean()


def test_without_verdicts_the_order_nearly_follows_the_scores(ranking):
    by_score, order = np.argsort(-ranking.scores), ranking.order()
    assert order[0] == by_score[0]
    assert share(order[:50], by_score[:50]) >= 0.9


def test_the_scale_of_the_scores_does_not_matter(ranking):
    found = ranking.groups["side"][:3]
    assert np.array_equal(ranking.order(found), ranking.order(found, scale=lambda scores: np.exp(scores) - 1000))


@pytest.mark.parametrize(("confirmed", "cleared"), [("side", "sex"), ("sex", "side")])
def test_more_of_what_was_confirmed_and_less_of_what_was_cleared(ranking, confirmed, cleared):
    order = ranking.order(ranking.groups[confirmed][:3], ranking.groups[cleared][:3])
    assert share(order[:30], ranking.groups[confirmed]) >= 0.85
    assert share(order[:30], ranking.groups[cleared]) <= 0.04


def test_a_few_wrong_answers_do_not_turn_a_pattern(ranking):
    side, sex = ranking.groups["side"], ranking.groups["sex"]
    order = ranking.order([*side[:8], *sex[:2]], [*side[8:10], *sex[2:10]])
    assert share(order[:30], side) >= 0.8


def test_a_new_kind_of_fault_surfaces_before_a_rich_one_is_used_up(ranking):
    answers = np.isin(np.arange(3000), [*ranking.groups["side"], *ranking.groups["morphology"]])
    asked = ranking.play(answers, 120)
    assert share(asked[:40], ranking.groups["morphology"]) > 0
    assert answers[asked].mean() >= 0.88


def test_a_finding_teaches_most_about_the_fields_that_the_expert_marked():
    table = clinic(2000)
    both = spoil(table, "prostate", 3, side="L", sex="F")
    side, sex = spoil(table, "prostate", 20, 3, side="L"), spoil(table, "prostate", 20, 23, sex="F")
    scores = np.isin(np.arange(2000), [*both, *side, *sex]).astype(float)
    ranking = Ranking(table, scores, [()] * 2000, {})
    assert share(ranking.order(both, marked=("side",))[:15], side) >= 0.9
    assert share(ranking.order(both, marked=("sex",))[:15], sex) >= 0.9


@pytest.mark.parametrize("rows", [1, 3])
@pytest.mark.parametrize("columns", [[], ["sex"], ["sex", "site"]])
def test_a_tiny_or_bare_pool_follows_its_scores(rows, columns):
    ranking = Ranking(clinic(3)[columns][:rows], -np.arange(rows, dtype=float), [("elsewhere",)] * rows, {})
    assert ranking.order().tolist() == list(range(rows))
    assert ranking.order(range(rows)[:1], marked=("elsewhere",)).tolist() == list(range(1, rows))


def test_pair_features_are_those_that_a_plain_count_finds(ranking):
    table = ranking.table[:1500]
    layout = Layout.of(table)
    levels = layout.encode(table)
    has = [np.isin(levels[:, place] - layout.starts[place], trait.levels) for place, trait in layout.traits]
    wanted = []
    for first, second in np.ndindex(len(has), len(has)):
        both, expected = has[first] & has[second], has[first].sum() * has[second].mean()
        rare = np.log((expected + 1) / (both.sum() + 1)) > 0.5 and expected - both.sum() > 2.5 * expected**0.5
        if layout.trait_fields[first] < layout.trait_fields[second] and both.sum() >= 2 and rare:
            wanted.append(both.tolist())
    found = pair_features(layout, levels, np.ones(len(table))).values.toarray().T > 0
    assert len(wanted) > 1
    assert sorted(found.tolist()) == sorted(wanted)
