import numpy as np
import pandas as pd
import pytest

from scoring.records.rules import RuleBook
from scoring.simulate import registry
from scoring.simulate.registry import simulate_all_sites, simulate_registry
from tests.scoring.records.proposal.tables import proposed


@pytest.fixture(scope="module")
def simulated():
    return simulate_registry()


@pytest.fixture(scope="module")
def clean():
    return simulate_all_sites(30_000, 1, hospitals=20, years=range(2010, 2018), faulty_share=0, duplicate_share=0)[0]


@pytest.mark.parametrize("simulate", [simulate_registry, simulate_all_sites])
def test_the_seed_alone_decides(simulate):
    first, again, other = (simulate(300, seed)[0] for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("size", [0, 1, 50])
@pytest.mark.parametrize("simulate", [simulate_registry, simulate_all_sites])
def test_any_size_gives_text_with_one_truth_for_each_record(simulate, size):
    records, truth = simulate(size)
    assert len(records) == records["record_id"].nunique() == size
    assert truth["id"].equals(records["record_id"])
    assert (records.dtypes == "str").all()


@pytest.mark.parametrize("all_sites", [False, True])
def test_the_truth_names_exactly_the_cells_that_were_changed(simulated, all_sites, monkeypatch):
    records, truth = simulate_all_sites(duplicate_share=0) if all_sites else simulated
    monkeypatch.setattr(registry, "FAULTY_SHARE", 0)
    before, _ = simulate_all_sites(faulty_share=0, duplicate_share=0) if all_sites else simulate_registry()
    for name, column in before.items():
        named = truth["fields"].str.split("|").map(lambda fields, name=name: name in fields)
        assert (column != records[name]).equals(named), name
    assert (truth["implausible"] == "1").mean() == pytest.approx(0.06, abs=0.003)


def test_rules_fail_only_faulty_records_and_miss_a_good_part(simulated):
    records, truth = simulated
    failing = set(np.concatenate([hits.rows for hits in RuleBook(proposed(records)).apply(records)]))
    faulty = set(np.flatnonzero(truth["implausible"] == "1"))
    assert failing < faulty
    assert 0.5 < len(failing) / len(faulty) < 0.8


def test_rare_records_are_often_right(simulated):
    records, truth = simulated
    right = records[truth["implausible"] == "0"]
    assert len(right.query("sex == 'M' and icd10.str.startswith('C50')")) > 30
    assert len(right.query("t_prefix == 'yp' and t == 'is'")) > 30
    assert (right["morphology"].value_counts() < 10).sum() > 10


def test_dates_ages_and_vital_status_agree(clean):
    birth, diagnosis, contact, death = (
        pd.to_datetime(clean[f"date_of_{event}"]) for event in ("birth", "diagnosis", "last_contact", "death")
    )
    assert ((birth <= diagnosis) & (diagnosis <= contact) & (contact <= "2017-12-31")).all()
    assert (contact == death).equals(clean["vital_status"] == "dead")
    before_birthday = diagnosis.dt.strftime("%m%d") < birth.dt.strftime("%m%d")
    assert (diagnosis.dt.year - birth.dt.year - before_birthday == clean["age_at_diagnosis"].astype(int)).all()
    assert (diagnosis.dt.year == clean["year"].astype(int)).all()
    assert (contact - diagnosis).groupby(clean["year"]).mean().is_monotonic_decreasing


def test_a_patient_has_one_life_and_tumours_of_different_organs(clean):
    twice = clean[clean["patient_id"].duplicated(keep=False)]
    distinct = twice.assign(organ=twice["topography"].str[:3]).groupby("patient_id").nunique()
    assert len(distinct) > 500
    assert (distinct[["sex", "date_of_birth", "date_of_last_contact", "date_of_death"]] == 1).all(axis=None)
    assert (distinct["organ"] == 2).all()


def test_hospitals_differ_in_size_and_mix_and_rare_tumours_occur(clean):
    breast = (clean["topography"].str[:3] == "C50").groupby(clean["hospital"]).agg(["size", "mean"])
    assert len(breast) == 20
    assert (breast.max() > 2 * breast.min()).all()
    assert clean["topography"].str[:3].nunique() > 40
    assert (clean["age_at_diagnosis"].astype(int) < 15).sum() > 50
    assert len(clean.query("morphology == '9680/3' and topography.str.startswith('C16')")) > 20


def test_half_of_the_duplicates_have_one_slip_and_all_follow_their_original():
    records, truth = simulate_all_sites(5_000, duplicate_share=0.04)
    copies = truth[truth["duplicate_of"] != ""]
    assert copies["fault"].value_counts().to_dict() == {"duplicate": 100, "duplicate with a slip": 100}
    assert (copies["duplicate_of"] < copies["id"]).all()
    values = records.set_index("record_id").drop(columns=["patient_id", "age_at_diagnosis", "year", "icd10"])
    for copy in copies.itertuples():
        assert "|".join(values.columns[values.loc[copy.id] != values.loc[copy.duplicate_of]]) == copy.fields
