"""Duplicates and multiple primaries, from a table to its ranking."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.oncology.multiple_primaries import Count, Tumour, count_of
from scoring.ranker import Ranker
from scoring.reading import Report, Table
from scoring.records.kind import RecordDataset
from scoring.records.pairs.blocking import NEIGHBOURS, neighbours
from scoring.records.pairs.comparison import fields_of
from scoring.records.settings import Column
from scoring.records.withholding import with_column_uses
from scoring.runner import load_files, score_files
from scoring.simulate.registry import simulate_all_sites, simulate_registry
from tests.shared_data import shared_file


def loaded(records):
    return RecordDataset.load({"records.csv": Table(records, np.arange(len(records)), Report("CSV"))}, {})


def found(dataset):
    return {(first, second): rule for first, second, rule in dataset.pairs.itertuples(index=False)}


@cache
def clean():
    return simulate_all_sites(400, seed=2, faulty_share=0, duplicate_share=0)[0]


def with_copy(**changes):
    """The clean records with a changed copy of a left breast's ductal carcinoma in row 400, and the original's row."""
    records = clean()
    alone = records.drop_duplicates("patient_id", keep=False)
    row = alone.query("topography == 'C50.4' and morphology == '8500/3' and laterality == 'L'").index[0]
    return pd.concat([records, records.loc[[row]].assign(**changes)], ignore_index=True), row


NEW = {"record_id": "T9", "patient_id": "P9"}
LATER = {"record_id": "T9", "date_of_diagnosis": "2026-05-05", "tumour_size_mm": "77", "nodes_examined": "41"}
VAGUE = {"topography": "C50.9", "icd10": "C50.9", "morphology": "8010/3", "laterality": "U", "grade": "U", "t": "X"}


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({}, "repeated-row"),
        ({"age_at_diagnosis": "33"}, "repeated-id"),
        (NEW, "duplicate"),
        ({"record_id": "T9"}, "duplicate"),
        (NEW | {"date_of_birth": "1931-03-17"}, "duplicate"),
        (NEW | {"date_of_diagnosis": "2016-03-17"}, "duplicate"),
        (NEW | {"topography": "C50.9", "icd10": "C50.9"}, "duplicate"),
        (NEW | {"hospital": "H99", "vital_status": "dead", "date_of_last_contact": "2026-01-01"}, "duplicate"),
        (NEW | VAGUE, "duplicate"),
        (NEW | LATER | {"topography": "C18.7", "icd10": "C18.7", "morphology": "8140/3"}, None),
        (LATER | {"morphology": "8520/3"}, "multiple-primary"),
        (LATER | {"laterality": "R"}, "multiple-primary-apart"),
        (LATER | {"morphology": "9120/3"}, None),
        (LATER | {"morphology": "8500/2"}, None),
        ({"record_id": "T9", "topography": "C25.0", "icd10": "C25.0"}, None),
        (LATER | {"topography": "C25.0", "date_of_birth": "1931-03-17"}, "patient-differs"),
    ],
)
def test_each_kind_of_pair_fails_its_own_rule(changes, rule):
    records, row = with_copy(**changes)
    assert found(loaded(records)) == ({(row, 400): rule} if rule else {})


def test_two_tumours_of_one_colon_on_one_day_are_no_duplicate():
    alone = clean().drop_duplicates("patient_id", keep=False)
    row = alone.query("topography == 'C18.7' and morphology == '8140/3'").index[0]
    second = clean().loc[[row]].assign(record_id="T9", topography="C18.2", icd10="C18.2")
    assert found(loaded(pd.concat([clean(), second], ignore_index=True))) == {(row, 400): "multiple-primary-apart"}


def test_near_dates_and_a_swapped_day_and_month_agree():
    days = pd.DataFrame({"day": ["2020-03-01", "2020-02-27", "2020-01-03", "2020-07-09", "2020-03"]})
    [field] = fields_of(days.astype("category"), [Column("day", "unscored", "date")])
    agreement = np.transpose(field.agreement(np.array([[0, 1], [0, 2], [0, 3], [1, 4]])))
    assert agreement.astype(int).tolist() == [[1, 1, 0], [1, 1, 1], [1, 0, 0], [1, 0, 0]]


def test_a_patient_s_id_may_repeat_for_another_tumour_and_a_missing_id_names_nobody():
    other = {"topography": "C18.7", "icd10": "C18.7", "morphology": "8140/3"}
    records, row = with_copy(**LATER | other)
    records.loc[:3, "patient_id"] = ["", "", "NA", "NA"]
    assert found(loaded(records.drop(columns="record_id"))) == {}
    records, row = with_copy(**LATER)
    assert found(loaded(records.drop(columns="record_id"))) == {(row, 400): "multiple-primary"}


@pytest.mark.parametrize("column", ["record_id", "patient_id"])
def test_a_placeholder_for_an_id_pairs_nobody(column):
    dataset = loaded(clean())
    records = dataset.frames["records"].astype({column: str})
    records.loc[:24, column] = "X0"
    assert found(RecordDataset({"records": records}, dataset.settings)) == {}


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("C19.9 8140", "C20.9 8480", Count.ONE),
        ("C18.7 8140", "C20.9 8140", Count.TWO),
        ("C18.2 8140", "C18.7 8140", Count.ONE_BUT_RECORDED_APART),
        ("C18.2 8140", "C18.9 8140", Count.ONE),
        ("C65.9 8120", "C67.2 8130", Count.ONE),
        ("C34.1 8070", "C34.1 8140", Count.TWO),
        ("C34.1 8010", "C33.9 8140", Count.ONE),
        ("C44.3 8090", "C44.3 8070", Count.TWO),
        ("C77.9 9680", "C16.9 9699", Count.ONE),
        ("C77.9 9680", "C77.9 9650", Count.TWO),
        ("C42.1 9861", "C77.9 9590", Count.ONE),
        ("C44.9 9140", "C05.9 9140", Count.ONE),
        ("C56.9 8441 3 l", "C56.9 8460 3 r", Count.ONE),
        ("C64.9 8310 3 l", "C64.9 8310 3 r", Count.ONE_BUT_RECORDED_APART),
        ("C50.4 none", "C50.4 8500", Count.UNKNOWN),
    ],
)
def test_iarc_s_rules_count_two_tumours_in_either_order(first, second, count):
    first, second = Tumour(*first.split()), Tumour(*second.split())
    assert count_of(first, second) == count_of(second, first) == count


def test_planted_duplicates_are_found_also_where_no_column_has_a_meaning():
    records, truth = simulate_all_sites(3_000, duplicate_share=0.04)
    originals = pd.Index(truth["id"]).get_indexer(truth["duplicate_of"])
    planted = {(originals[row], row) for row in np.flatnonzero(originals >= 0)}
    opaque = records.drop(columns=["record_id", "patient_id"]).map(lambda value: value and f"v{hash_of(value)}")
    for table in (records, opaque.set_axis([f"x{n}" for n in range(opaque.shape[1])], axis=1)):
        called = {pair for pair, rule in found(loaded(table)).items() if rule == "duplicate"}
        assert len(called & planted) >= 0.95 * max(len(planted), len(called))


def hash_of(value):
    return value.encode().hex()


def test_a_file_that_holds_everything_twice_is_all_duplicates():
    records = clean().drop(columns=["record_id", "patient_id"])
    pairs = found(loaded(pd.concat([records, records], ignore_index=True)))
    assert pairs.keys() == {(row, row + 400) for row in range(400)}


def test_a_narrow_table_has_twins_and_no_duplicates():
    dataset = loaded(simulate_registry(5_000)[0].drop(columns=["hospital", "year"]))
    assert dataset.items["fingerprint"].duplicated().any()
    assert found(dataset) == {}


@pytest.mark.parametrize("name", ["tcga/planted.csv", "hospital/dirty.csv", "layouts/seerstat.csv"])
def test_dependent_columns_make_no_duplicates(name):
    assert found(load_files(shared_file(name))) == {}


def test_intervals_that_add_up_count_once():
    rng = np.random.default_rng(0)
    waited, treated, lived = (rng.geometric(chance, 3_000) for chance in (0.05, 0.03, 0.02))
    terms = {"a": waited, "b": treated, "c": lived, "ab": waited + treated, "bc": treated + lived + 1}
    records = pd.DataFrame(terms | {"abc": waited + treated + lived, "age": rng.integers(40, 90, 3_000)})
    assert found(loaded(records.astype(str))) == {}


def test_the_duplicates_of_a_real_registry_are_neighbours_in_its_file():
    pairs = found(load_files(shared_file("fosp/colorectal.csv.gz")))
    assert len(pairs) > 40
    assert np.mean([second - first == 1 for first, second in pairs]) > 0.95


@pytest.mark.parametrize("layout", ["naaccr", "canreg", "encr", "german"])
def test_the_tumour_that_is_registered_twice_is_found_in_each_layout(layout):
    assert found(load_files(shared_file(f"layouts/{layout}.csv"))) == {(42, 800): "duplicate"}


@settings(derandomize=True, max_examples=3, deadline=None)
@given(st.integers(0, 1000))
def test_the_pairs_do_not_depend_on_the_order_of_rows_or_columns(seed):
    dataset = loaded(simulate_all_sites(300, seed, duplicate_share=0.05)[0])
    records = dataset.frames["records"].sample(frac=1, random_state=seed)
    shuffled = RecordDataset({"records": records.reset_index(drop=True).iloc[:, ::-1]}, dataset.settings)
    rows = records.index.to_numpy()
    assert {tuple(sorted(rows[list(pair)])): rule for pair, rule in found(shuffled).items()} == found(dataset) != {}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 5), max_size=NEIGHBOURS + 1))
def test_blocking_gives_each_pair_with_one_key(keys):
    rows = np.arange(len(keys))
    pairs = sorted(map(tuple, neighbours(np.array(keys), rows, rows[::-1])))
    assert pairs == [(one, other) for one in rows for other in rows[one + 1 :] if keys[one] == keys[other]]


def test_a_placeholder_for_an_id_costs_linear_work():
    rows = np.arange(10_000)
    assert len(neighbours(np.zeros_like(rows), rows, rows)) < NEIGHBOURS * len(rows)


@pytest.mark.parametrize("method", ["rules", "combined"])
def test_both_records_rank_first_with_the_partner_and_the_differences(method, tmp_path):
    records, row = with_copy(**NEW, morphology="8520/3")
    records.to_csv(path := tmp_path / "records.csv", index=False)
    ranked = score_files(path, method=method, id_column="record_id").set_index("id")
    first = records["record_id"][row]
    assert set(ranked.index[:2]) == {first, "T9"}
    assert ranked.loc["T9", "fields"].startswith("morphology")
    assert ranked.loc["T9", "reason"].startswith(
        f"One tumour seems to be registered twice. The other record has the id {first}. "
        "morphology is 8520/3 here and 8500/3 there."
    )


def test_batches_and_populations_keep_the_partner_and_a_switch_removes_it():
    records, row = with_copy(**NEW)
    dataset = loaded(records)

    def ranker(rows=None, **context):
        made = Ranker(dataset, dataset.build_detector("rules", {}, dataset.settings, 0, **context), rows)
        made.fit()
        return made

    whole = ranker().scores()
    assert whole[row] == whole[400] > 0 == ranker().own_scores()[400]
    assert ranker(np.arange(390, 401)).scores()[-1] == whole[400]
    dataset.assessed_at_once = 150
    assert all(np.array_equal(part.scores, whole[batch]) for batch, part in ranker().assessments())
    assert ranker(switched_off=["duplicate"]).scores()[400] == 0
    assert set(ranker().own_ranks(ranker().own_scores())[[row, 400]]) == {400, 401}


def test_a_hidden_column_is_neither_compared_nor_quoted():
    records, _ = with_copy(**NEW, hospital="SECRET")
    dataset = loaded(records)
    dataset = RecordDataset(dataset.frames, with_column_uses(dataset.settings, {"hospital": "hidden"}, imported=True))
    partners = dataset.partners(dataset.build_detector("rules", {}, dataset.settings, 0))
    reasons = {str(pairing.differences) for pairing in partners.describe(partners.table)}
    assert reasons == {"No value differs."}
