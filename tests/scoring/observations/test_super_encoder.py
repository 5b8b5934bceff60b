import numpy as np
import pandas as pd
import pytest

from scoring.messages import InputError
from scoring.observations.network import GAIN, loss_and_gradient, widths
from scoring.observations.super_encoder import SuperEncoder


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    values = np.append([0, 3.7, 98.6] * 10, rng.normal(37, 0.7, 20_000).round(1))
    people = {"age": rng.integers(18, 90, len(values)), "sex": rng.choice(["F", "M", ""], len(values))}
    return pd.DataFrame({"code": "Temp", "value": values, **people})


@pytest.mark.parametrize("seed", range(5))
def test_every_seed_flags_the_errors_and_nothing_else(data, seed):
    assert np.flatnonzero(SuperEncoder(random_state=seed).fit(data).flagged(data)).tolist() == list(range(30))


def test_the_margin_is_a_threshold_and_not_a_share(data):
    clean = data[30:]

    assert not SuperEncoder(margin=0.1).fit(clean).flagged(clean).any()


def test_the_architectures_are_the_papers():
    assert [widths(1, 1), widths(2, 2), widths(3, 3)] == [[1, 1, 1], [2, 1, 2], [3, 2, 1, 2, 3]]
    assert widths(12, 12) == [*range(12, 0, -1), *range(2, 13)]


def test_the_score_is_the_distance_from_the_reconstruction(data):
    detector = SuperEncoder(features="value+age+sex", depth=3).fit(data)
    ((centre, span, network),) = detector.models_.values()

    for row, score in zip(data[:5].itertuples(), detector.anomaly_score(data[:5]), strict=True):
        given = (np.array([row.value, row.age, *(row.sex == sex for sex in detector.levels_["sex"])]) - centre) / span
        passed = given
        for matrix, bias in network.layers[:-1]:
            passed = np.tanh(GAIN * (passed @ matrix + bias)) / GAIN
        matrix, bias = network.layers[-1]
        assert score == pytest.approx(np.sqrt(sum((passed @ matrix + bias - given) ** 2)))


def test_the_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    layers = [(3 * rng.normal(size=shape), rng.normal(size=shape[1])) for shape in [(3, 2), (2, 1), (1, 3)]]
    rows, shares = rng.normal(size=(6, 3)), rng.random(6)
    loss, gradient = loss_and_gradient(layers, rows, shares)

    for layer, layer_gradient in zip(layers, gradient, strict=True):
        for part, part_gradient in zip(layer, layer_gradient, strict=True):
            part.flat[0] += 1e-7
            assert (loss_and_gradient(layers, rows, shares)[0] - loss) / 1e-7 == pytest.approx(
                part_gradient.flat[0], rel=1e-3
            )
            part.flat[0] -= 1e-7


@pytest.mark.parametrize(
    ("parameters", "message"), [({"features": "value+race"}, "no column for: race"), ({"depth": 2}, "at most 1")]
)
def test_what_can_not_be_built_is_refused(data, parameters, message):
    with pytest.raises(InputError, match=message):
        SuperEncoder(**parameters).fit(data)
