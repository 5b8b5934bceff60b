from functools import cache

import numpy as np
import pandas as pd
import pytest

from reviewapp.cli import main
from scoring.messages import InputError
from scoring.simulate.visits import simulate_visits
from scoring.visits.cooccurrence import Cooccurrence
from scoring.visits.kind import VisitDataset
from scoring.visits.table import Visits

DETECTORS = VisitDataset.detectors
TABLE, TRUTH = simulate_visits(300, seed=3, planted=0.04)
DATA = Visits.of(TABLE)


@cache
def fitted(name):
    return DETECTORS[name]().fit(DATA)


def visits_of(*charts):
    """Each chart is one patient's only visit. Codes in capitals are diagnoses."""
    rows = [
        (n, n, "diagnosis" if c.isupper() else "medication", c) for n, chart in enumerate(charts) for c in chart.split()
    ]
    return Visits.of(pd.DataFrame(rows, columns=["patient", "visit", "type", "code"]))


@pytest.mark.parametrize("name", DETECTORS)
def test_planted_faults_come_first(name):
    wrong = TRUTH["implausible"].to_numpy()

    assert wrong[np.argsort(-fitted(name).anomaly_score(DATA))[: wrong.sum()]].mean() > 0.4


@pytest.mark.parametrize("name", DETECTORS)
def test_an_unseen_code_gets_a_score_and_a_reason(name):
    new = visits_of("NEW new", "I10")

    assert np.isfinite(fitted(name).anomaly_score(new)).all()
    assert "not among those" in str(fitted(name).explain(new)[0].reason)


def test_the_order_of_the_rows_changes_nothing():
    backwards = Visits.of(TABLE[::-1])

    scores = Cooccurrence().fit(backwards).anomaly_score(backwards)[::-1]

    assert scores.tolist() == fitted("cooccurrence").anomaly_score(DATA).tolist()


@pytest.mark.parametrize("charts", [["A"], ["a b", "a"], ["A a"] * 5])
def test_tiny_tables_get_finite_scores(charts):
    data = visits_of(*charts)

    assert np.isfinite(DETECTORS["blend"]().fit(data).anomaly_score(data)).all()


def test_rare_is_not_wrong_unless_rarity_is_asked_for():
    data = visits_of("A a x d", *["R r s"] * 6, "A a x unique", *["A a x", "B b y", "C c z", "D d w"] * 40)
    codes = data.column("code")
    detector = Cooccurrence().fit(data)
    plain, with_rarity = detector.anomaly_score(data), Cooccurrence(rarity=1).fit(data).anomaly_score(data)

    assert plain.argmax() == 3
    assert plain[codes == "r"].max() < 0
    assert plain[codes == "unique"] < with_rarity[codes == "unique"]
    assert (
        str(detector.explain(data)[3].reason)
        == "Absent here, though usual in the 41 patients with d: D (98%); w (98%)."
    )


@pytest.mark.parametrize("parameters", [{"rarity": 2}, {"contamination": -1}, {"history": "all"}])
def test_a_parameter_out_of_range_is_refused(parameters):
    with pytest.raises(InputError, match=next(iter(parameters))):
        DETECTORS["gnn"](**parameters).fit(DATA)


def test_the_command_ranks_each_diagnosis_and_medication_and_flags_a_share(tmp_path):
    TABLE.assign(id="r" + TABLE["id"]).to_csv(path := tmp_path / "visits.csv", index=False)
    out = tmp_path / "out.csv"

    main(["score", str(path), "--kind", "visits", "--id", "id", "--set", "contamination=0.01", "--out", str(out)])

    result = pd.read_csv(out)
    assert list(result)[:5] == ["id", "rank", "score", "reason", "flagged"]
    assert sorted(result["id"]) == sorted("r" + TRUTH["id"])
    assert result["score"].is_monotonic_decreasing
    assert result["flagged"].tolist() == (result.index < len(result) / 100).tolist()
