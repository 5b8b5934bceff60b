from functools import cache

import numpy as np

from scoring.ranker import Ranker
from scoring.reading import Report, Table
from scoring.records.combined import _scores
from scoring.records.kind import RecordDataset
from scoring.records.rules.detector import IMPOSSIBLE, rule_weight
from scoring.records.rules.families.pairs import PAIRS
from scoring.simulate.registry import simulate_all_sites

SYSTEMATIC, TYPOS = np.arange(150), np.arange(200, 210)


@cache
def ranker():
    """An export has made many patients die before their diagnosis, and a few values are mistyped."""
    records = simulate_all_sites(3_500, 0, faulty_share=0, duplicate_share=0)[0]
    records["colour"] = np.random.default_rng(0).choice(["Crimson", "Yellow"], len(records))
    records.loc[SYSTEMATIC, "date_of_death"] = records["date_of_birth"]
    records.loc[TYPOS, "colour"] = [f"Crims{letter}n" for letter in "abcdefghij"]
    dataset = RecordDataset.load({"records.csv": Table(records, np.arange(len(records)), Report("CSV"))}, {})
    fitted = Ranker(dataset, dataset.build_detector("combined", {}, dataset.settings, 0))
    fitted.fit()
    return fitted


def test_impossible_records_come_first_but_leave_room_for_other_faults():
    own_scores, order = ranker().own_scores(), ranker().order(ranker().scores())
    assert own_scores[SYSTEMATIC].min() > own_scores[TYPOS].max()
    assert order[0] in SYSTEMATIC
    assert set(TYPOS) <= set(order[:100])
    assert set(SYSTEMATIC) <= set(order[:250])


def test_no_relation_or_conflict_lifts_a_record_above_an_impossible_one():
    records = ranker().inputs(np.arange(300))
    rules = ranker().detector.rules_.anomaly_score(records)
    is_impossible = rules >= IMPOSSIBLE
    overwhelming = np.where(is_impossible, 0, np.geomspace(1, 1_000, len(records)))
    scores = _scores(rules, overwhelming, overwhelming)
    assert scores[is_impossible].min() > scores[~is_impossible].max()
    assert all(
        rule_weight(rule.severity, 1) * rule.strength < IMPOSSIBLE for rule in PAIRS.rules if rule.severity == "warning"
    )


def test_a_typo_gets_the_reason_and_the_value_of_its_relation():
    for explanation in ranker().explanations(TYPOS):
        assert dict(explanation.proposed)["colour"] == "Crimson"
        assert "one slip from “Crimson”" in str(explanation.reason)


def test_a_man_with_breast_cancer_breaks_no_dependence_but_a_woman_with_prostate_cancer_does():
    records = simulate_all_sites(3_500, 0, faulty_share=0, duplicate_share=0)[0]
    records = records[records["topography"].str.match("C50|C61")][["sex", "topography", "morphology"]]
    records = records.assign(topography=records["topography"].str[:3] + ".9").reset_index(drop=True)
    man, woman = (records.index[records["topography"] == site][0] for site in ("C50.9", "C61.9"))
    records.loc[[man, woman], "sex"] = records.loc[[woman, man], "sex"].to_numpy()
    dataset = RecordDataset.load({"records.csv": Table(records, np.arange(len(records)), Report("CSV"))}, {})
    alone, combined = (
        Ranker(dataset, dataset.build_detector(name, {}, dataset.settings, 0)) for name in ("relations", "combined")
    )
    alone.fit()
    combined.fit()
    assert alone.own_scores()[[man, woman]].all()
    assert set(combined.detector.relations_.faults(combined.inputs(combined.rows))) == {woman}
    assert combined.explanations(np.array([man]))[0].proposed == ()
