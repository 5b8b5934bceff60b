"""The fast evidence against slow, obvious versions, and what it must never depend on."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from scoring.progress import no_progress
from scoring.visits import training
from scoring.visits.cooccurrence import Counts
from scoring.visits.gnn import HistoryVariant
from scoring.visits.graph import NOBODY, Graph, earlier_visits
from scoring.visits.neighbours import SHARPNESS, Neighbours
from scoring.visits.pairs import Pairs
from scoring.visits.planting import plant
from scoring.visits.profiles import Profiles
from scoring.visits.ridge import Ridge

TYPES = np.repeat([0, 1, 2], [4, 5, 3])


def graph_of(cells, visits_each=3):
    places = np.arange(len(cells))
    patients, times = (places // visits_each).astype(np.uint64), places % visits_each * 20.0
    return Graph(sparse.csr_array(cells.astype(np.float32)), patients, times, np.ones(len(cells), bool))


CELLS = np.random.default_rng(0).random((60, len(TYPES))) < 0.4


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from([0, 1, 2, 3, np.inf])), min_size=1, max_size=12))
def test_history_holds_the_patients_earlier_visits_latest_first(visits):
    patients, times = np.array(sorted(visits), float).T
    times[np.isinf(times)] = np.nan

    for visit, found in enumerate(earlier_visits(patients, times, 3)):
        earlier = [one for one in range(len(times)) if patients[one] == patients[visit] and times[one] < times[visit]]
        assert found[found != NOBODY].tolist() == earlier[::-1][:3]


@settings(derandomize=True, max_examples=20)
@given(st.integers(0, 1000), st.floats(0, 1))
def test_a_planted_code_has_the_same_type_and_is_new_to_its_visit(seed, share):
    visits, nodes = CELLS.nonzero()
    new, planted = plant(visits, nodes, TYPES, np.ones(len(TYPES)), share, np.random.default_rng(seed))

    assert (TYPES[new] == TYPES[nodes]).all()
    assert ((new != nodes) == planted).all()
    assert not CELLS[visits, new][planted].any()
    assert not planted[TYPES[nodes] == 2].any()
    assert len(set(zip(visits, new, strict=True))) == len(new)


def test_associations_are_the_plain_counts():
    chance = (CELLS.sum(axis=1) ** 2).sum() / CELLS.sum() ** 2
    ((nodes, others, _, associations),) = Pairs(graph_of(CELLS), TYPES).all_associations()

    for node, other, *found in zip(nodes, others, *associations, strict=True):
        own, theirs, both = CELLS[:, node].sum(), CELLS[:, other].sum(), (CELLS[:, node] & CELLS[:, other]).sum()
        plain = [np.log((both + 1) / (own * theirs * chance + 1)), both / (own + 2), both / (theirs + 5)]
        assert found == pytest.approx(plain if node != other else [0, 0, 0], abs=1e-5)


@pytest.mark.parametrize("node", [0, 6])
def test_the_ridge_regresses_a_code_on_the_other_nodes(node):
    others, visits = np.delete(CELLS, node, axis=1), np.flatnonzero(CELLS[:, node])
    centred, penalty = others - others.mean(axis=0), np.diag(4 * np.sqrt(others.sum(axis=0) + 10) + 30)
    plain = centred @ np.linalg.solve(centred.T @ centred + penalty, centred.T @ CELLS[:, node]) + CELLS[:, node].mean()

    evidence = Ridge(graph_of(CELLS), TYPES).evidence(graph_of(CELLS), visits, np.full(len(visits), node))

    assert evidence[:, 0] == pytest.approx(plain[visits], abs=1e-5)


def test_diagnoses_that_never_met_are_alike_if_they_are_treated_alike():
    def charts(*nodes):
        return graph_of(np.array([np.isin(np.arange(len(TYPES)), own) for own in nodes]))

    profiles = Profiles(charts(*[(0, 4, 5), (1, 4, 5), (2, 6, 7), (3, 8)] * 10), TYPES)

    alike, unlike = profiles.evidence(charts((0, 1, 4, 5), (0, 2, 6, 7)), np.array([0, 1]), np.array([0, 0]))

    assert alike[0] > 0 > unlike[0]
    assert (alike[7], unlike[7]) == pytest.approx((1, 0))


def test_neighbours_vote_by_their_similarity_without_the_edge():
    neighbours, (visits, nodes) = Neighbours(graph_of(CELLS), TYPES), CELLS[:5, :9].nonzero()

    for visit, node, found in zip(visits, nodes, neighbours.evidence(graph_of(CELLS), visits, nodes), strict=True):
        rest = CELLS[visit] & (np.arange(len(TYPES)) != node)
        similarity = (CELLS & rest) @ neighbours.weights / (rest.sum() + 4) - neighbours.penalties
        share = np.average(CELLS[:, node], weights=np.exp(SHARPNESS[0] * similarity))
        assert found[0] == pytest.approx(np.log((share / neighbours.shares[node] + 0.01) / (1.01 - share)))


@pytest.mark.parametrize("visits_each", [1, 3])
def test_counted_evidence_is_the_same_to_the_last_bit_for_a_patient_alone(visits_each):
    types = np.repeat([0, 1, 2], [40, 50, 10])
    graph = graph_of(np.random.default_rng(0).random((60, len(types))) < 0.2, visits_each)
    counts = Counts(graph, types)
    visits, nodes = graph.edges[:, types < 2].nonzero()
    together = counts.evidence(graph, visits, nodes)

    for first in range(0, 12, visits_each):
        own = (visits >= first) & (visits < first + visits_each)
        alone = counts.evidence(graph.take(first + np.arange(visits_each)), visits[own] - first, nodes[own])
        assert np.array_equal(alone, together[own])


def trained(monkeypatch, history, gate):
    monkeypatch.setattr(training, "FEWEST_STEPS", 8)
    graph = graph_of(CELLS)
    return training.TrainedNetwork(graph, TYPES, history=history, gate=gate, epochs=1, seed=0, progress=no_progress)


@pytest.mark.parametrize("gate", [False, True])
@pytest.mark.parametrize("history", get_args(HistoryVariant))
def test_a_variant_heeds_what_it_should_and_never_a_later_visit(monkeypatch, history, gate):
    network, edge = trained(monkeypatch, history, gate), (np.array([1]), CELLS[1].nonzero()[0][:1])

    def heeds(graph):
        return not np.allclose(network.evidence(graph, *edge), network.evidence(graph_of(CELLS[:3]), *edge), 0, 1e-9)

    assert not heeds(graph_of(CELLS[[0, 1, 7]]))
    assert heeds(graph_of(CELLS[[7, 1, 2]])) == (history != "none")
    assert heeds(replace(graph_of(CELLS[:3]), times=np.array([0.0, 500, 900]))) == ("-" in history)


def test_an_edge_does_not_help_to_predict_itself(monkeypatch):
    network, cells = trained(monkeypatch, "plain", True), np.zeros((2, len(TYPES)), bool)
    cells[0, [0, 5, 10]] = cells[1, [5, 10]] = True
    total, count = network.network.messages(network._bags(graph_of(cells).edges))
    without_it = network.network.embed(total, count)[1]
    expected = without_it @ network.network.output_embedding[0] + network.network.code_bias[0]

    assert network.evidence(graph_of(cells[:1]), np.array([0]), np.array([0]))[0, 0] == pytest.approx(float(expected))
