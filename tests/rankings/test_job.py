import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from django.core.files.storage import default_storage

from reviewapp.audit.models import AuditEntry
from reviewapp.cli import main
from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.population import Population
from reviewapp.jobs.models import Job
from reviewapp.jobs.services import cancel_job, retry_job
from reviewapp.kinds.records.rules.models import SwitchedOff
from reviewapp.rankings import computing, tasks
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import read_scores
from reviewapp.rankings.services import delete_ranking, start_ranking
from reviewapp.rankings.signals import ranking_finished
from reviewapp.web.errors import StateError
from reviewapp.web.text import render_message
from scoring import FindFPOF, ranker
from scoring.messages import InputError
from tests.pipeline import make_study
from tests.working import run_jobs

pytestmark = pytest.mark.database


def score_files_of(extract):
    return list(Path(default_storage.path(f"{extract.prefix}/rankings")).rglob("*.parquet"))


def test_a_ranking_holds_every_item_in_order(ranking, records):
    scores = read_scores(ranking)
    assert sorted(scores["row"]) == list(range(120))
    assert scores["score"].is_monotonic_decreasing
    assert scores["source_id"].tolist() == records["record_id"].iloc[scores["row"]].tolist()


@pytest.mark.parametrize("detector", ["fpof", "rules"])
def test_the_command_gives_the_same_order_and_reasons(ranked, extract, records, tmp_path, detector):
    ranking = ranked(extract, detector, seed=7)
    out = tmp_path / "out.csv"
    records.to_csv(tmp_path / "records.csv", index=False)
    main(["score", str(tmp_path / "records.csv"), "--out", str(out), "--method", detector, "--seed", "7"])
    written = pd.read_csv(out, dtype=str)
    assert list(zip(written["source_id"], written["reason"], strict=True)) == [
        (item.source_id, render_message(json.loads(item.reason))) for item in read_scores(ranking).itertuples()
    ]


def test_equal_scores_are_ordered_by_the_seed_and_not_by_the_file(ranked, upload, records):
    def order(frame, seed):
        return read_scores(ranked(upload(frame), "rules", seed=seed))["source_id"].tolist()

    assert order(records, 1) == order(records[::-1], 1) != order(records, 2)


def test_every_parameter_is_recorded_with_the_seed_and_version(ranked, extract):
    ranking = ranked(extract, parameters={"max_length": "2"}, seed=5)
    assert (ranking.parameters, ranking.seed) == ({"min_support": 0.1, "max_length": 2}, 5)
    assert ranking.version == FindFPOF.version
    assert AuditEntry.objects.get(action="ranking.started").hints_at_scores


@pytest.mark.parametrize(
    "wrong", [{"detector": "magic"}, {"parameters": {"depth": 3}}, {"parameters": {"min_support": 2}}, {"seed": -1}]
)
def test_a_wrong_request_leaves_no_ranking_and_no_job(analyst, extract, wrong):
    with pytest.raises(InputError):
        start_ranking(actor=analyst, extract=extract, **{"detector": "fpof", **wrong})
    assert not Ranking.objects.exists()
    assert not Job.objects.filter(name=tasks.rank.name).exists()


def test_a_population_is_fitted_and_ranked_on_its_own(ranked, extract):
    scores = read_scores(ranked(extract, population=Population(sites=["breast"]))).sort_values("row")
    data = ExtractData.of(extract)
    breast = data.variables[(data.items["site"] == "breast").to_numpy()]
    assert scores["row"].tolist() == breast.index.tolist()
    assert np.array_equal(scores["score"], FindFPOF().fit(breast).anomaly_score(breast))


def test_only_the_head_gets_reasons_whatever_the_batches(ranked, extract, monkeypatch):
    whole = read_scores(ranked(extract))
    for module, name, size in [
        (computing, "STORED_ROWS", 50),
        (ranker, "SCORED_AT_ONCE", 33),
        (ranker, "EXPLAINED_AT_ONCE", 17),
    ]:
        monkeypatch.setattr(module, name, size)
    ranking = ranked(extract)
    scores = read_scores(ranking)
    assert scores[:50].equals(whole[:50])
    assert scores[["row", "score"]].equals(whole[["row", "score"]])
    assert (scores["fields"][50], scores["reason"][50]) == ([], "")


def test_a_patients_records_are_scored_in_one_batch(ranked, upload, records, monkeypatch):
    extract = upload(records.assign(patient_id=[f"P{row % 60:04}" for row in range(120)]))
    batches = []
    take = extract.kind.dataset_type.take
    monkeypatch.setattr(
        extract.kind.dataset_type, "take", lambda kind, data, rows: batches.append(rows) or take(kind, data, rows)
    )
    monkeypatch.setattr(extract.kind.dataset_type, "assessed_at_once", 25)
    ranked(extract)
    assert len(batches) > 4
    assert all(set(batch) == set((batch + 60) % 120) for batch in batches)


def test_a_failure_says_why_and_leaves_no_result(ranked, upload):
    extract = upload(pd.DataFrame({"colour": list("rgbr"), "shape": list("xyxy")}))
    SwitchedOff.objects.create(source=extract.source, key="duplicate")
    ranking = ranked(extract, "rules")
    assert "No rule can run" in render_message(ranking.job.error)
    with pytest.raises(StateError):
        read_scores(ranking)


def test_a_job_cancelled_at_the_last_moment_leaves_no_result_and_can_be_repeated(analyst, ranked, extract, monkeypatch):
    write_unlisted = tasks.write_unlisted

    def cancel_first(*arguments):
        cancel_job(actor=analyst, job=Ranking.objects.get().job)
        return write_unlisted(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(tasks, "write_unlisted", cancel_first)
        ranking = ranked(extract)
    assert (ranking.ready, score_files_of(extract)) == (False, [])

    retry_job(actor=analyst, job=ranking.job)
    run_jobs()
    ranking.refresh_from_db()
    assert (ranking.item_count, len(score_files_of(extract))) == (120, 1)


def test_the_signal_shares_the_transaction_of_the_result(ranked, extract):
    def refuse(ranking, **_):
        raise InputError("Seen with %(count)s scores.", count=len(read_scores(ranking)))

    ranking_finished.connect(refuse)
    try:
        ranking = ranked(extract)
    finally:
        ranking_finished.disconnect(refuse)
    assert (ranking.ready, render_message(ranking.job.error), score_files_of(extract)) == (
        False,
        "Seen with 120 scores.",
        [],
    )


def test_deleting_a_ranking_removes_its_files(analyst, ranking, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        delete_ranking(actor=analyst, ranking=ranking)
    assert score_files_of(ranking.extract) == []


def test_deleting_a_waiting_ranking_cancels_its_job(analyst, extract):
    ranking = start_ranking(actor=analyst, extract=extract)
    delete_ranking(actor=analyst, ranking=ranking)
    assert Job.objects.get(pk=ranking.job_id).state == Job.State.CANCELLED


def test_a_ranking_that_a_study_uses_stays(analyst, ranking):
    make_study(analyst, ranking.extract, [ranking])
    with pytest.raises(StateError, match="A study or a worklist uses"):
        delete_ranking(actor=analyst, ranking=ranking)
    assert len(read_scores(Ranking.objects.get())) == 120
