"""What holds for every detector of records, beyond the contract of all kinds."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from scoring.messages import InputError
from scoring.reading import Report, Table
from scoring.records.kind import RecordDataset
from scoring.simulate.registry import simulate_registry
from scoring.storing import dump_fitted, load_fitted

pytestmark = pytest.mark.parametrize("name", RecordDataset.detectors)


@cache
def example(name):
    records = simulate_registry(200, seed=1)[0]
    dataset = RecordDataset.load({"records.csv": Table(records, np.arange(len(records)), Report("CSV"))}, {})
    detector = dataset.build_detector(name, {}, dataset.settings, seed=3)
    data = dataset.detector_data(detector)
    return detector.fit(data), data, detector.anomaly_score(data)


def test_fits_agree_whatever_the_row_order_the_type_of_text_or_the_other_threads(name):
    detector, data, scores = example(name)
    variants = [data.sample(frac=1, random_state=0), data.astype(object)]
    with ThreadPoolExecutor(2) as threads:
        for refitted in threads.map(lambda variant: clone(detector).fit(variant), variants):
            assert np.array_equal(refitted.anomaly_score(data), scores)
    assert variants[1].equals(data.astype(object))


def test_a_score_and_its_reason_do_not_depend_on_the_batch(name):
    detector, data, scores = example(name)
    explanations = detector.explain(data)
    for rows in ([int(scores.argmax())], [7, 7, 3], list(range(199, 60, -3))):
        batch = data.iloc[rows, ::-1]
        assert np.array_equal(detector.anomaly_score(batch), scores[rows])
        assert detector.explain(batch) == [explanations[row] for row in rows]
        assert np.array_equal(detector.scored_and_explained(batch)[0], scores[rows])


def test_a_stored_detector_scores_and_explains_as_before(name):
    detector, data, scores = example(name)
    loaded = load_fitted(dump_fitted(detector))
    assert loaded.get_params() == detector.get_params()
    assert np.array_equal(loaded.anomaly_score(data), scores)
    assert loaded.explain(data) == detector.explain(data)


def test_unseen_values_get_a_score_and_a_reason(name):
    detector, data, _ = example(name)
    strange = pd.concat([data[:1].assign(morphology="9999/9", age_at_diagnosis="140"), data[:1].astype(str) + "?"])
    assert np.isfinite(detector.anomaly_score(strange)).all()
    assert all(str(reason) for _, reason, *_ in detector.explain(strange))


@pytest.mark.parametrize("rows", [[0], [0, 1], [4, 4, 4]])
def test_a_tiny_table_is_scored(name, rows):
    detector, data, _ = example(name)
    tiny = data.iloc[rows]
    fitted = clone(detector).fit(tiny)
    assert np.isfinite(fitted.anomaly_score(tiny)).all()
    assert len(fitted.explain(tiny)) == len(rows)


def test_an_empty_table_or_a_lost_column_is_refused(name):
    detector, data, _ = example(name)
    with pytest.raises(InputError):
        clone(detector).fit(data[:0])
    with pytest.raises(InputError, match="morphology"):
        detector.anomaly_score(data.drop(columns="morphology"))


def test_reasons_name_columns(name):
    detector, data, scores = example(name)
    explanations = detector.explain(data)
    assert explanations[scores.argmax()].fields
    for fields, *_ in explanations:
        assert set(fields) <= set(data)
