"""What holds for both detectors, and for the command that runs them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewapp.cli import main
from scoring.messages import InputError
from scoring.observations.kind import ObservationDataset
from scoring.simulate.observations import simulate_observations

DETECTORS = ObservationDataset.detectors
each_detector = pytest.mark.parametrize("detector", DETECTORS.values(), ids=list(DETECTORS))


@pytest.fixture(scope="module")
def data():
    table = simulate_observations(40)[0].query("code in ['Temperature', 'Glucose']").reset_index(drop=True)
    return table.rename(columns={"patient_id": "patient"}).assign(
        value=table["value"].astype(float), time=pd.to_datetime(table["time"]).dt.day
    )


@each_detector
def test_scores_owe_nothing_to_the_order_of_rows_or_to_other_patients(detector, data):
    fitted = detector().fit(data)
    scores = fitted.anomaly_score(data)
    shuffled, one = data.sample(frac=1, random_state=0), data[data["patient"] == "P00007"]

    assert (detector().fit(shuffled).anomaly_score(shuffled) == scores[shuffled.index]).all()
    assert (fitted.anomaly_score(one) == scores[one.index]).all()
    assert (fitted.assess(data).scores == scores).all()


@each_detector
def test_each_unit_is_modelled_apart_and_the_rest_says_why_it_is_not_scored(detector, data):
    new = pd.DataFrame(
        {"code": ["glucose", "Glucose", "Unseen", "Glucose"], "unit": ["MG/DL", "mmol/L", "", "mg/dL"]}
    ).assign(value=[110, 110, 1, np.nan])
    fitted = detector().fit(data)

    assert fitted.flagged(new).tolist() == [False, True, False, False]
    _, flagged, unseen, text = fitted.explain(new)
    assert flagged.fields == ("value", "code", "unit")
    assert "fewer than 20 values" in str(unseen.reason)
    assert "no number" in str(text.reason)


@each_detector
def test_a_table_without_numbers_is_refused(detector):
    with pytest.raises(InputError, match="with numbers"):
        detector().fit(pd.DataFrame({"code": ["K"], "value": ["4"]}))


@each_detector
@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.sampled_from([0, -1, 999]) | st.floats(-1e99, 1e99).map(lambda x: round(x, 30)), min_size=1, max_size=30
    ),
    st.lists(st.integers(-1, 1), min_size=1, max_size=3),
)
def test_any_numbers_get_finite_scores_and_a_reason(detector, values, bounds):
    data = pd.DataFrame({"code": "x", "value": np.resize(values, 60).astype(float), "bound": np.resize(bounds, 60)})
    data["patient"] = data.index // 6
    scores, explanations = detector().fit(data).scored_and_explained(data)

    assert np.isfinite(scores).all()
    assert not any("nan" in str(reason) for _, reason, *_ in explanations)


def test_the_command_ranks_every_row_and_flags_the_simulated_faults(tmp_path):
    table, truth = simulate_observations(100, seed=5)
    table.to_csv(tmp_path / "in.csv", index=False)

    main(["score", str(tmp_path / "in.csv"), "--out", str(tmp_path / "out.csv"), "--kind", "observations"])

    ranked = pd.read_csv(tmp_path / "out.csv")
    wrong = truth["implausible"].to_numpy()[ranked["id"] - 1] == "1"
    assert list(ranked)[:5] == ["id", "rank", "score", "reason", "flagged"]
    assert sorted(ranked["id"]) == list(range(1, len(table) + 1))
    assert ranked["score"].is_monotonic_decreasing
    assert wrong[ranked["flagged"] == 1].mean() > 0.95
    assert ranked["flagged"][wrong].mean() > 0.9


def test_the_command_fits_on_other_files_and_keeps_ids_as_written(tmp_path):
    simulate_observations(20)[0].to_csv(tmp_path / "old.csv", index=False)
    (tmp_path / "new.csv").write_text("key;code;value;unit\n007;Temperature;37,2;°C\n7;Temperature;98,6;°C\n", "utf-8")
    new, old, out = (str(tmp_path / f"{name}.csv") for name in ("new", "old", "out"))

    main(["score", new, "--train", old, "--out", out, "--kind", "observations", "--id", "key"])

    assert pd.read_csv(out, dtype=str)[["id", "flagged"]].to_numpy().tolist() == [["7", "1"], ["007", "0"]]
