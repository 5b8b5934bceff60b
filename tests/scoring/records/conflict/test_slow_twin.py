"""The fast computations against loops that follow the formulas word for word."""

import numpy as np
import pytest

from scoring import ConflictDetector
from scoring.records.conflict import model, network
from scoring.records.conflict.columns import Numbers
from scoring.records.conflict.ensemble import folds_of, record_keys
from scoring.records.conflict.layout import Layout
from tests.clinic import clinic


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum()


def probabilities(net, record, field):
    rest = sum(net.input_embedding[level] for other, level in enumerate(record) if other != field)
    hidden, block = np.maximum(rest + net.bias_sum, 0), net.blocks[field]
    return softmax(net.log_shares[block] + net.output_embedding[block].astype(float) @ hidden)


def test_the_gradient_of_the_weighted_loss_matches_finite_differences():
    random, table = np.random.default_rng(0), clinic(40)
    layout = Layout.of(table)
    levels, log_shares = layout.encode(table)[:5], random.normal(size=layout.starts[-1])
    weights = random.normal(0, 0.2, (2 * len(layout.traits) + len(layout.names), 4))
    kept_fields, kept_units, trust = random.random(levels.shape) > 0.2, random.random((5, 4)) > 0.2, random.random(5)
    batch = network.Batch(levels.T, np.where(kept_fields, levels, layout.other_levels).T, ~kept_units)

    def loss(at):
        inputs, outputs, bias = np.split(at, [len(layout.traits), 2 * len(layout.traits)])
        inputs, outputs, total = layout.has_trait @ inputs / 0.5, layout.has_trait @ outputs / 0.25, 0
        for (row, field), level in np.ndenumerate(levels):
            others = kept_fields[row] & (np.arange(levels.shape[1]) != field)
            hidden = np.maximum(inputs[levels[row, others]].sum(axis=0) + bias[field], 0) * kept_units[row]
            predicted = softmax((log_shares + outputs @ hidden)[layout.blocks[field]])
            total -= trust[row] * np.log(predicted[level - layout.starts[field]])
        return total / len(levels)

    gradient = network.Parametrisation(layout, log_shares, 0.5, 0.75).gradient(weights, batch, lambda *_: trust)
    for step in random.normal(0, 1e-7, (5, *weights.shape)):
        assert (loss(weights + step) - loss(weights - step)) / 2 == pytest.approx((gradient * step).sum(), rel=1e-4)


def test_scores_follow_the_formula():
    table = clinic(80).replace("none", "")
    detector = ConflictDetector().fit(table)
    [group] = detector.groups_
    layout, ensemble = group.model.layout, group.model.ensemble
    levels = layout.encode(table)
    log_probability, doubt = np.zeros(levels.shape), np.zeros(levels.shape)
    for round_, networks in enumerate(ensemble.rounds):
        folds = folds_of(record_keys(levels, 0), round_, len(networks))
        for (row, field), level in np.ndenumerate(levels):
            predicted, own = probabilities(networks[folds[row]], levels[row], field), level - layout.starts[field]
            column = layout.columns[layout.names[field]]
            ranges = len(column.lowest) if isinstance(column, Numbers) else 0
            near = predicted[max(own - 1, 0) : min(own + 2, ranges)].sum() if own < ranges else predicted[own]
            log_probability[row, field] += np.log(near + (3 / len(table)) ** 2) / len(ensemble.rounds)
            doubt[row, field] -= np.log((predicted**2).sum()) / len(ensemble.rounds)
    usual = np.array([[np.exp(log_probability[levels == level]).mean() for level in record] for record in levels])
    conflicts = np.log(usual) - log_probability - model.DOUBT_WEIGHT * doubt - model.MISSING_DISCOUNT * (table == "")
    *_, second, worst = np.sort(np.log1p(np.exp(conflicts))).T
    assert detector.anomaly_score(table) == pytest.approx(worst + model.SECOND_FIELD_WEIGHT * second, rel=1e-4)
