import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import ConflictDetector
from scoring.records.conflict import detector as detector_module
from scoring.records.conflict.group import Group
from scoring.records.conflict.training import Effort
from tests.clinic import clinic, spoil
from tests.shared_data import shared_file


def ranked(table):
    return np.argsort(-ConflictDetector().fit(table).anomaly_score(table), kind="stable")


def test_a_contradiction_of_common_values_outranks_values_that_are_merely_rare():
    table = clinic(1000)
    fault = spoil(table, "prostate", 1, sex="F")
    spoil(table, "colon", 1, hospital="Z")
    spoil(table, "colon", 2, skip=1, morphology="8246/3")
    spoil(table, "breast", 1, age="104")
    spoil(table, "ovary", 4, site="testis", sex="M", code="C62", morphology="9061/3")
    detector = ConflictDetector().fit(table)
    scores = detector.anomaly_score(table)
    assert scores.argmax() == fault[0]
    assert detector.explain(table.iloc[fault])[0].fields[0] == "sex"


def test_a_fault_repeated_fifty_times_still_leads():
    table = clinic(3000)
    faults = spoil(table, "prostate", 50, side="L")
    assert len(set(ranked(table)[:50]) & set(faults)) >= 48


def test_fifty_copies_of_one_faulty_record_do_not_vouch_for_each_other():
    table = clinic(1500)
    copies = table[table["site"] == "ovary"].iloc[[0] * 50].assign(sex="M")
    assert (ranked(pd.concat([table, copies]))[:50] >= len(table)).all()


@pytest.mark.parametrize("records", [60, 200])
def test_a_small_file_is_enough(records):
    table = clinic(records)
    fault = spoil(table, "prostate", 1, morphology="8441/3")
    assert ranked(table)[0] == fault[0]


def test_common_combinations_of_a_narrow_table_are_not_suspect():
    table = clinic(1000)[["site", "sex"]]
    fault = spoil(table, "ovary", 1, sex="M")
    scores = ConflictDetector().fit(table).anomaly_score(table)
    assert scores[fault[0]] > 2 * np.delete(scores, fault).max()


def test_where_most_records_have_twins_a_combination_of_ten_copies_is_no_fault():
    table = clinic(1500).drop(columns="age").assign(ward=np.random.default_rng(1).choice(list("XYZ"), 1500))
    table = pd.concat([table, table[table["site"] == "breast"].iloc[[0] * 10].assign(sex="M")], ignore_index=True)
    fault = spoil(table, "ovary", 1, sex="M")
    assert ranked(table)[0] == fault[0]


def test_a_code_seen_once_is_judged_by_its_parts():
    random = np.random.default_rng(0)
    behaviour = random.choice(["2", "3"], 600)
    table = pd.DataFrame({"morphology": [f"8{random.integers(100, 300)}/{digit}" for digit in behaviour]})
    table["t"] = np.where(behaviour == "2", "is", "3")
    table.loc[0] = ["8999/2", "3"]
    assert ranked(table)[0] == 0


def test_numbers_clash_by_their_distance_and_not_at_the_edge_of_a_range():
    random = np.random.default_rng(0)
    days = random.integers(20 * 365, 90 * 365, 1500)
    table = pd.DataFrame({"age": days // 365, "days": days}).astype(str)
    table.loc[0] = ["30", str(70 * 365)]
    scores = ConflictDetector().fit(table).anomaly_score(table)
    assert scores[0] > scores[1:].max() + 2


def test_ids_and_pandas_own_missing_values_change_nothing():
    table = clinic(100).replace("none", "")
    raw = table.replace("", np.nan).assign(id=[f"P{row}" for row in range(100)], number=np.arange(100))
    expected = ConflictDetector().fit(table).anomaly_score(table)
    assert np.array_equal(ConflictDetector().fit(raw).anomaly_score(raw), expected)


def test_a_large_table_is_fitted_on_a_sample_and_scored_in_chunks(monkeypatch):
    monkeypatch.setattr(detector_module, "FIRST_EFFORT", Effort(records=300))
    table = clinic(900)
    fault = spoil(table, "prostate", 1, code="C56")
    whole = ConflictDetector().fit(table).anomaly_score(table)
    monkeypatch.setattr(detector_module, "CELLS_AT_ONCE", 1000)
    detector = ConflictDetector().fit(table[::-1])
    assert np.array_equal(detector.anomaly_score(table), whole)
    assert whole.argmax() == fault[0]
    assert "a sample of 300 records" in str(detector.explain(table)[fault[0]].reason)


def test_screening_a_large_table_leaves_the_scores_of_its_faults_as_they_are(monkeypatch):
    monkeypatch.setattr(detector_module, "FIRST_EFFORT", Effort(records=600))
    table = clinic(900)
    faults = [*spoil(table, "prostate", 1, code="C56"), *spoil(table, "ovary", 1, sex="M")]
    detector = ConflictDetector().fit(table)
    screened = detector.anomaly_score(table)
    monkeypatch.setattr(Group, "is_screened", False)
    thorough = detector.anomaly_score(table)
    assert not np.array_equal(screened, thorough)
    assert np.array_equal(screened[faults], thorough[faults])
    assert set(np.argsort(-screened)[:2]) == set(faults)


CELLS = st.sampled_from(["", "0", "1", "1,5", "-3", "1e999", "nan", "C50.4", "8500/3", "%(x)s", "ä", None])


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=20))
def test_any_table_of_text_gets_scores_and_reasons(rows):
    table = pd.DataFrame(rows)
    detector = ConflictDetector().fit(table)
    assert np.isfinite(detector.anomaly_score(table)).all()
    assert all(str(reason) for _, reason, *_ in detector.explain(table))


def test_cells_planted_in_real_records_are_found_and_named():
    table = pd.read_csv(shared_file("tcga/planted.csv"), dtype=str)[::3]
    planted = pd.read_csv(shared_file("tcga/planted_truth.csv"), dtype=str)["fields"]
    detector = ConflictDetector().fit(table)
    top = np.argsort(-detector.anomaly_score(table))[:40]
    named = [fields[0] for fields, *_ in detector.explain(table.iloc[top])]
    assert (planted[table.index[top]] == named).mean() >= 0.7
