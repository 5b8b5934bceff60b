import numpy as np
import pandas as pd
import pytest

from reviewapp.cli import main
from scoring import score_files
from tests.clinic import clinic, spoil
from tests.kinds.samples import write_sample
from tests.kinds.systematic import with_one_cause


@pytest.fixture(autouse=True)
def truth(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = clinic(200)
    faults = spoil(table, "prostate", 4, side="L")
    table.iloc[-2:] = table.iloc[[faults[0]] * 2].to_numpy()
    ids = [f"{number:05}" for number in range(200)]
    table.assign(record_id=ids).to_csv("records.csv", index=False)
    truth = pd.DataFrame({"id": ids, "implausible": np.isin(range(200), [*faults, 198, 199]).astype(int).astype(str)})
    truth.to_csv("truth.csv", index=False)
    return truth


def replay(*words, budget=30):
    return main(["replay", "records.csv", "--truth", "truth.csv", "--budget", str(budget), "--out", "out.csv", *words])


def written():
    return pd.read_csv("out.csv", dtype=str)


@pytest.mark.parametrize("rules", [[], ["--no-rules"]])
def test_the_budget_is_written_with_its_answers_faults_first_and_twins_together(truth, rules):
    assert replay("--id", "record_id", *rules) == 0
    asked = written()
    assert len(asked) == asked["id"].nunique() == 30
    assert asked.equals(asked[["id"]].merge(truth))
    assert (asked["implausible"][:15] == "1").sum() == 6
    twins = asked.index[asked["id"].isin([truth["id"][truth["implausible"] == "1"].iloc[0], "00198", "00199"])]
    assert twins.max() - twins.min() == 2


def test_answers_that_were_not_asked_for_change_nothing(truth):
    replay("--id", "record_id", "--no-rules")
    before = written()
    unasked = ~truth["id"].isin(before["id"])
    truth.assign(implausible=truth["implausible"].mask(unasked, "1"), fields="sex").to_csv("truth.csv", index=False)
    replay("--id", "record_id", "--no-rules")
    assert written().equals(before)


def test_a_budget_beyond_the_file_asks_every_row_once_by_its_number(truth):
    truth.assign(id=range(1, 201)).to_csv("truth.csv", index=False)
    assert replay("--no-rules", budget=5000) == 0
    assert sorted(written()["id"].astype(int)) == list(range(1, 201))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda truth: truth.rename(columns={"implausible": "label"}), "Missing: implausible"),
        (lambda truth: truth.replace("1", "maybe"), "must be 0 or 1"),
        (lambda truth: truth[3:], "Records with none: 3"),
        (lambda truth: pd.concat([truth, truth[-1:].assign(implausible="0")]), "both 0 and 1: 1"),
    ],
)
def test_unusable_answers_are_refused_with_their_cause(truth, change, cause, capsys, tmp_path):
    change(truth).to_csv("truth.csv", index=False)
    assert replay("--id", "record_id") == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("budget", ["0", "-1", "many"])
def test_a_budget_must_be_a_positive_number(budget, capsys):
    with pytest.raises(SystemExit):
        replay(budget=budget)
    assert "at least 1" in capsys.readouterr().err


def replay_kind(kind, paths, *words):
    return main(["replay", *map(str, paths), "--kind", kind, "--truth", "truth.csv", "--out", "out.csv", *words])


def test_another_kinds_worklist_gets_past_a_harmless_cause_that_holds_up_its_ranking(tmp_path):
    tables, harmless = with_one_cause("observations")
    paths = write_sample("observations", tmp_path, tables)
    ranked = score_files(*paths, kind="observations", id_column="observation_id")
    is_finding = ranked["flagged"].astype(bool) & ~ranked["id"].isin(harmless)
    ranked[["id"]].assign(implausible=is_finding.astype(int)).to_csv("truth.csv", index=False)

    assert replay_kind("observations", paths, "--id", "observation_id", "--budget", "60") == 0

    assert (written()["implausible"] == "1").sum() >= is_finding[:60].sum() + 10


@pytest.mark.parametrize(("words", "cause"), [([], "Missing: marker"), (["--no-rules"], "only for records")])
def test_what_suits_only_records_is_refused_for_reports(tmp_path, capsys, words, cause):
    assert replay_kind("reports", write_sample("reports", tmp_path), "--budget", "5", *words) == 2
    assert cause in capsys.readouterr().err
