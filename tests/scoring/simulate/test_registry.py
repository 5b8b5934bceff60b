import numpy as np
import pytest

from scoring.records.rules import RuleBook
from scoring.simulate.registry import simulate_registry
from scoring.simulate.registry.patients import draw_records
from tests.scoring.records.proposal.tables import proposed


@pytest.fixture(scope="module")
def simulated():
    return simulate_registry()


def test_the_seed_alone_decides():
    first, again, other = (simulate_registry(300, seed)[0] for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize("size", [0, 1, 50])
def test_any_size_gives_text_with_one_truth_for_each_record(size):
    records, truth = simulate_registry(size)
    assert len(records) == records["record_id"].nunique() == size
    assert truth["id"].equals(records["record_id"])
    assert (records.dtypes == "str").all()


def test_the_truth_names_exactly_the_cells_that_were_changed(simulated):
    records, truth = simulated
    before = draw_records(len(records), np.random.default_rng(0)).as_text()
    for name, column in before.items():
        named = truth["fields"].str.split("|").map(lambda fields, name=name: name in fields)
        assert (column != records[name]).equals(named), name
    assert (truth["implausible"] == "1").mean() == pytest.approx(0.06, abs=0.002)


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
