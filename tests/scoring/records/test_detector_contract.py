"""What holds for every detector of records."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from scoring.messages import InputError, Message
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


def test_a_clone_has_the_parameters_and_nothing_learned(name):
    detector, _, _ = example(name)
    assert vars(clone(detector)) == detector.get_params()
    assert all(attribute.endswith("_") for attribute in vars(detector).keys() - detector.get_params().keys())
    assert clone(detector).set_params(random_state=9).random_state == 9
    with pytest.raises(ValueError, match="no parameter"):
        clone(detector).set_params(random_stat=9)


def test_every_record_gets_a_finite_score(name):
    _, data, scores = example(name)
    assert scores.shape == (len(data),)
    assert np.isfinite(scores).all()
    assert np.ptp(scores) > 0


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


def test_an_empty_batch_has_no_scores(name):
    detector, data, _ = example(name)
    assert (len(detector.anomaly_score(data[:0])), detector.explain(data[:0])) == (0, [])


def test_unseen_values_get_a_score_and_a_reason(name):
    detector, data, _ = example(name)
    strange = pd.concat([data[:1].assign(morphology="9999/9", age_at_diagnosis="140"), data[:1].astype(str) + "?"])
    assert np.isfinite(detector.anomaly_score(strange)).all()
    assert all(str(reason) for _, reason in detector.explain(strange))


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


def test_reasons_name_columns_and_can_be_stored(name):
    detector, data, scores = example(name)
    explanations = detector.explain(data)
    assert explanations[scores.argmax()].fields
    for fields, reason in explanations:
        assert len(set(fields)) == len(fields)
        assert set(fields) <= set(data)
        assert str(Message.from_json(reason.to_json())) == str(reason)


def test_progress_rises_and_can_stop_the_fit(name):
    detector, data, _ = example(name)
    reported = []
    clone(detector).fit(data[:30], progress=reported.append)
    assert reported == sorted(reported)
    assert 0 <= reported[0] <= reported[-1] <= 1

    def cancel(done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        clone(detector).fit(data[:30], progress=cancel)
