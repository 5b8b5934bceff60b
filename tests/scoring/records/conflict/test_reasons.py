import numpy as np
import pandas as pd
import pytest

from scoring import ConflictDetector
from scoring.reading import read_table
from scoring.records import prepare
from scoring.records.conflict.reasons import WORTH_A_LOOK
from scoring.records.proposal import propose
from scoring.simulate.registry import simulate_registry
from tests.clinic import clinic, spoil
from tests.shared_data import shared_file


def matching(table, phrase):
    """The records that a phrase of a reason describes, found as a reader would."""
    said = phrase.values
    if "first" in said:
        return matching(table, said["first"]) & matching(table, said["second"])
    cells = table[said["column"]]
    if "part" in said and "value" in said:
        return cells.isin([*said["part"], said["value"]])
    if "part" in said:
        return cells.str.startswith(said["part"]) if "starting" in phrase.text else cells.str.endswith(said["part"])
    if "value" in said:
        return cells == said["value"]
    if "low" in said:
        return pd.to_numeric(cells).between(float(said["low"]), float(said["high"]))
    return cells == "" if "missing" in phrase.text else cells != ""


def recount(table, row, reason):
    """Check every value and number of a reason against the table, and that the numbers support it."""
    first, *further = (sentence.values for sentence in reason.values["sentences"])
    claim, count = first["claim"].values, first["count"].values
    assert (matching(table, claim["value"]) & matching(table, claim["context"]))[row]
    assert not any(words in str(first["claim"]) for words in (" from ", "starting", "ending", " or "))
    value, context = (matching(table, count.get(part, claim[part])) for part in ("value", "context"))
    assert value[row] & context[row]
    assert (count["seen"], count["among"]) == ((value & context).sum(), context.sum())
    assert count["seen"] <= max(count["among"] / 10, 1)
    if "expected" in first:
        assert first["expected"] == pytest.approx(context.sum() * value.mean(), rel=0.05, abs=0.05)
        assert first["expected"] >= 2 * count["seen"]
    else:
        assert further
    for usual in further:
        holders = matching(table, usual["value"]) & context
        assert (usual["count"], usual["among"]) == (holders.sum(), context.sum())
        assert not holders[row]


def clashes(explanations):
    return [(row, each.reason) for row, each in enumerate(explanations) if "sentences" in each.reason.values]


def test_a_reason_gives_the_clash_its_counts_and_the_usual_value():
    table = pd.DataFrame([("prostate", "M")] * 99 + [("breast", "F")] * 100 + [("prostate", "F")])
    table = table.set_axis(["site", "sex"], axis=1).assign(side=lambda t: np.where(t["site"] == "breast", "L", ""))
    explanation = ConflictDetector().fit(table).explain(table)[-1]
    assert explanation.fields == ("sex", "site")
    assert str(explanation.reason) == (
        "sex “F” clashes with site “prostate”: it occurs in 1 of 100 such records, against 50 expected. "
        "Usual there: sex “M” (99 of 100)."
    )


def test_every_count_in_a_reason_is_true_of_the_table():
    table = simulate_registry(1200, seed=4)[0]
    found = clashes(ConflictDetector().fit(table).explain(table))
    assert len(found) > 50
    for row, reason in found[:150]:
        recount(table, row, reason)


def test_every_count_in_a_reason_is_true_of_real_records_and_a_proposal_is_their_usual_value():
    table = pd.read_csv(shared_file("tcga/planted.csv"), dtype=str, keep_default_na=False)[::5].reset_index(drop=True)
    explanations = ConflictDetector().fit(table).explain(table)
    for row, reason in clashes(explanations)[:150]:
        recount(table, row, reason)
    proposing = [each for each in explanations if each.proposed]
    assert len(proposing) > 5
    for each in proposing:
        [(name, value)] = each.proposed
        assert name == each.fields[0]
        assert f"Usual there: {name} “{value}”" in str(each.reason)


def test_a_clash_of_three_values_names_all_three():
    random = np.random.default_rng(0)
    first, second = random.integers(2, size=(2, 2000))
    table = pd.DataFrame({"a": first, "b": second, "sum": (first + second) % 2}).astype(str)
    table.loc[len(table)] = ["0", "0", "1"]
    fields, reason, *_ = ConflictDetector().fit(table).explain(table[-1:])[0]
    assert sorted(fields) == ["a", "b", "sum"]
    assert "it occurs in 1 of" in str(reason)


def test_a_sound_record_is_not_said_to_clash():
    table = clinic(400)
    spoil(table, "prostate", 1, sex="F")
    reasons = [str(reason) for _, reason, *_ in ConflictDetector().fit(table).explain(table)]
    assert sum(" clashes with " in reason for reason in reasons) == 1


def test_a_pair_that_is_common_in_a_tiny_table_is_not_called_unusual():
    table = read_table(shared_file("formats/naaccr/synthetic-data_naaccr-210-incidence_10-tumors.xml"))
    records = prepare.variables(table.frame, propose(table), binned=False)
    assert not clashes(ConflictDetector().fit(records).explain(records))


def test_a_tiny_wide_table_has_no_score_that_its_few_records_cannot_bear_out():
    table = simulate_registry(10, seed=2)[0].drop(columns="record_id")
    table = pd.concat([table.add_suffix(str(copy)) for copy in range(6)], axis="columns")
    assert ConflictDetector().fit(table).anomaly_score(table).max() < WORTH_A_LOOK


def test_no_reason_denies_a_high_score_or_rests_on_counts_that_show_nothing():
    table = simulate_registry(100, seed=50)[0]
    scores, explanations = ConflictDetector().fit(table).scored_and_explained(table)
    for score, explanation in zip(scores, explanations, strict=True):
        assert score < WORTH_A_LOOK or "No values clash" not in str(explanation.reason)
    for row, reason in clashes(explanations):
        recount(table, row, reason)
