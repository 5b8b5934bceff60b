"""What holds for every detector of every kind."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pytest
from sklearn.base import clone

from scoring.dataset import Dataset
from scoring.detector import Assessment, Detector
from scoring.kinds import KINDS, dataset_type
from scoring.messages import InputError, Message
from scoring.reading import Report, Table
from tests.kinds.samples import sample_tables

QUICK_TRAINING = {"epochs": 1, "generated": 100, "steps": 10}
MANUAL = Path(__file__).parents[2] / "docs" / "extending.md"


def manuals_detector():
    exec(re.search(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1], module := {})
    return module["DETECTOR"]


CASES = {f"{kind}-{name}": (kind, each) for kind in KINDS for name, each in dataset_type(kind).detectors.items()}
CASES["the manual's example"] = ("records", manuals_detector())


class Fitted(NamedTuple):
    dataset: Dataset
    detector: Detector
    data: Any
    assessment: Assessment
    progress: list[float]

    def take(self, rows):
        return self.dataset.take(self.data, np.asarray(rows, int))


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr("scoring.visits.training.FEWEST_STEPS", 10)


@cache
def fit(kind, detector_type):
    tables = [Table(frame.astype(str), np.arange(len(frame)), Report("CSV")) for frame in sample_tables(kind)]
    dataset = dataset_type(kind).load({f"{number}.csv": table for number, table in enumerate(tables)}, {})
    parameters = {key: value for key, value in QUICK_TRAINING.items() if key in detector_type.parameters()}
    with patch.dict(dataset.detectors, {detector_type.name: detector_type}):
        detector = dataset.build_detector(detector_type.name, parameters, dataset.settings, seed=3)
    data, progress = dataset.detector_data(detector), []
    assert detector.fit(data, progress=progress.append) is detector
    return Fitted(dataset, detector, data, detector.assess(data), progress)


@pytest.fixture(params=CASES.values(), ids=CASES)
def fitted(request):
    return fit(*request.param)


def test_a_clone_has_the_parameters_and_nothing_learned(fitted):
    detector = fitted.detector
    assert detector.label
    assert detector.description
    assert vars(clone(detector)) == detector.get_params()
    assert all(attribute.endswith("_") for attribute in vars(detector).keys() - detector.get_params().keys())
    assert clone(detector).set_params(random_state=9).random_state == 9
    with pytest.raises(ValueError, match="no parameter"):
        clone(detector).set_params(random_stat=9)


def test_fitting_refuses_each_invalid_parameter(fitted):
    for name in fitted.detector.parameters():
        with pytest.raises(InputError, match=name):
            clone(fitted.detector).set_params(**{name: "nonsense"}).fit(fitted.data)


def test_every_item_gets_a_finite_score_and_each_detail(fitted):
    scores, count = fitted.assessment.scores, len(fitted.dataset.items)
    assert scores.shape == (count,)
    assert np.isfinite(scores).all()
    assert np.ptp(scores) > 0
    assert all(len(column) == count for column in fitted.assessment.details.values())


def test_every_way_to_ask_gives_the_same_scores_and_reasons(fitted):
    detector, scores, explanations = fitted.detector, fitted.assessment.scores, fitted.assessment.item_explanations()
    together = detector.scored_and_explained(fitted.data)
    assert detector.anomaly_score(fitted.data).tolist() == together[0].tolist() == scores.tolist()
    assert detector.explain(fitted.data) == together[1] == explanations


def test_reasons_are_worded_and_can_be_stored(fitted):
    for fields, reason, *_ in fitted.assessment.explanations:
        assert len(set(fields)) == len(fields)
        assert str(reason)
        assert str(Message.from_json(reason.to_json())) == str(reason)


def test_a_score_and_its_reason_depend_only_on_the_items_group(fitted):
    groups, scores = fitted.dataset.items["group"], fitted.assessment.scores
    explanations = fitted.assessment.item_explanations()
    for chosen in ([scores.argmax()], [3, 40, 41]):
        rows = np.flatnonzero(groups.isin(groups.iloc[chosen]))[::-1]
        batch = fitted.detector.assess(fitted.take(rows))
        assert batch.scores.tolist() == scores[rows].tolist()
        assert batch.item_explanations() == [explanations[row] for row in rows]


def test_an_empty_batch_has_no_scores(fitted):
    scores, explanations = fitted.detector.scored_and_explained(fitted.take([]))
    assert (len(scores), explanations) == (0, [])


def test_the_seed_is_the_only_randomness(fitted):
    refitted = clone(fitted.detector).fit(fitted.data)
    assert refitted.anomaly_score(fitted.data).tolist() == fitted.assessment.scores.tolist()


def test_progress_rises_and_can_stop_the_fit(fitted):
    assert fitted.progress == sorted(fitted.progress)
    assert 0 <= fitted.progress[0] <= fitted.progress[-1] <= 1

    def cancel(done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        clone(fitted.detector).fit(fitted.data, progress=cancel)


@pytest.mark.parametrize("case", ["visits-gnn", "reports-cnn"])
def test_jobs_that_train_side_by_side_give_the_scores_of_one_alone(case):
    alone = fit(*CASES[case])
    with ThreadPoolExecutor(2) as threads:
        for detector in threads.map(lambda _: clone(alone.detector).fit(alone.data), range(2)):
            assert np.array_equal(detector.anomaly_score(alone.data), alone.assessment.scores)
