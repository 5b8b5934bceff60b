import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from scoring.messages import InputError, Message
from scoring.records.combined import CombinedDetector
from scoring.records.conflict import ConflictDetector
from scoring.records.rules import Condition, Rule, RuleDetector
from scoring.records.settings import Column, RecordSettings
from scoring.simulate.registry import simulate_registry
from tests.scoring.records.proposal.tables import proposed
from tests.scoring.records.relations import tables


def with_meanings(*names):
    return RecordSettings(tuple(Column(name, meaning=name) for name in names), coding="obds")


def prostates(with_side, total=1000):
    return pd.DataFrame({"icd10": "C61", "sex": "M", "laterality": ["L"] * with_side + ["T"] * (total - with_side)})


@pytest.fixture(scope="module")
def registry():
    records, truth = simulate_registry(2000, seed=3)
    records = records.drop(columns="record_id")
    settings = proposed(records)
    return records, truth, replace(settings, columns=tuple(replace(c, use="variable") for c in settings.columns))


def test_an_error_outranks_a_warning_and_both_are_explained():
    data = prostates(2)
    data.loc[[1, 2], "sex"] = "W"
    detector = RuleDetector(settings=with_meanings(*data)).fit(data)
    warning, both, error, none = detector.anomaly_score(data)[:4]
    assert both > error > warning > none == 0
    fields, reason, *_ = detector.explain(data)[1]
    assert fields == ("icd10", "sex", "laterality")
    assert str(Message.from_json(reason.to_json())) == (
        "The patient is female, but C61 (Prostate, malignant) is a male organ. "
        "A side is coded, but C61 (Prostate, malignant) is not paired."
    )


def test_a_warning_on_the_registrys_practice_counts_for_almost_nothing():
    def score(data):
        return RuleDetector(settings=with_meanings(*data)).fit(data).anomaly_score(data.head(1))[0]

    assert score(prostates(800)) < score(prostates(20)) / 100


def test_a_convention_for_one_morphology_excuses_no_other_failure_of_its_rule():
    tumours = {("C77.3", "8720/3"): 300, ("C44.5", "8720/3"): 100, ("C18.7", "8170/3"): 1, ("C18.7", "8140/3"): 9000}
    data = pd.DataFrame(list(tumours), columns=["topography", "morphology"])
    registry = data.loc[data.index.repeat(list(tumours.values()))]
    detector = RuleDetector(settings=with_meanings(*data)).fit(registry)
    by_convention, right, liver_cell, _ = detector.anomaly_score(data)
    assert (right, liver_cell) == (0, 5)
    assert 0 < by_convention <= 1.5
    assert list(detector.scores_and_failures(data, least_weight=2)[1]) == [2]


def test_an_analysts_error_counts_in_full_however_common_and_keeps_its_words():
    data, own = prostates(800), Rule("1", "error", "100%(x)s wrong", (Condition("laterality", "is_one_of", ("l",)),))
    detector = RuleDetector(settings=RecordSettings(tuple(map(Column, data))), rules=[own]).fit(data)
    assert detector.anomaly_score(data)[[0, -1]].tolist() == [12, 0]
    assert str(detector.explain(data)[0].reason) == "100%(x)s wrong"


def test_a_ranking_by_no_rule_is_refused():
    with pytest.raises(InputError, match="No rule can run"):
        RuleDetector(settings=RecordSettings((Column("sex"),)), switched_off=["duplicate"]).fit(prostates(1))


def test_combined_is_conflict_where_no_rule_can_run_and_no_relation_is_broken(registry):
    records = registry[0].head(300)
    settings = RecordSettings(tuple(map(Column, records)))
    combined = CombinedDetector(settings=settings, random_state=4).fit(records)
    conflict = ConflictDetector(settings=settings, random_state=4).fit(records)
    records = records[combined.relations_.anomaly_score(records) == 0]
    assert np.array_equal(combined.anomaly_score(records), conflict.anomaly_score(records))
    assert combined.explain(records.head(20)) == conflict.explain(records.head(20))


def test_combined_finds_more_than_conflict_and_names_the_faulty_field(registry):
    records, truth, settings = registry
    combined = CombinedDetector(settings=settings).fit(records)
    top, top_of_conflict = (np.argsort(-each.anomaly_score(records))[:80] for each in (combined, combined.conflict_))
    faulty = (truth["implausible"] == "1").to_numpy()
    assert faulty[top].mean() > max(0.75, faulty[top_of_conflict].mean())
    hits = top[faulty[top]]
    explained = zip(truth["fields"].iloc[hits], combined.explain(records.iloc[hits]), strict=True)
    assert np.mean([bool(set(planted.split("|")) & set(found.fields)) for planted, found in explained]) > 0.9
    reasons = [str(reason) for _, reason, *_ in combined.explain(records[combined.rules_.anomaly_score(records) > 1])]
    assert any(". In the data, " in reason for reason in reasons)
    assert not any("No values clash" in reason for reason in reasons)


def test_no_value_is_proposed_for_a_field_that_other_columns_bear_out():
    table = tables.records(0, 600)[["born", "seen", "left", "age"]]
    table["age_group"] = [f"G{age // 10}" for age in table["age"].astype(int)]
    table.loc[0] = "1942-03-01", "2020-06-01", "2020-07-01", "68", "G6"
    born, seen = (
        Column(n, "unscored", why="date", meaning=m) for n, m in [("born", "birth_date"), ("seen", "diagnosis_date")]
    )
    others = Column("left", "unscored", why="date"), Column("age", "number", meaning="age_at_diagnosis")
    settings = RecordSettings((born, seen, *others, Column("age_group", role="derived")))
    assert RuleDetector(settings=settings).fit(table).explain(table)[0].proposed == (("age", "78"),)
    explanation = CombinedDetector(settings=settings).fit(table).explain(table)[0]
    assert explanation.fields[0] != "age"
    assert explanation.proposed == ()
    table.loc[0, "age_group"] = ""
    assert CombinedDetector(settings=settings).fit(table).explain(table)[0].proposed == ()


def test_an_empty_column_is_no_suspect_beside_one_that_states_the_same():
    data = pd.DataFrame({"topography": ["C20.9"], "morphology": "8140/3", "stage": "IIA", "t": "T3", "n": "N2"})
    pair = [Column(name, meaning="m", staging=name) for name in ("clinical", "pathological")]
    settings = RecordSettings((*with_meanings(*data).columns, *pair))
    data = data.assign(clinical="", pathological="M0")
    fields = RuleDetector(settings=settings).fit(data).explain(data)[0].fields
    assert ("pathological" in fields, "clinical" in fields) == (True, False)
