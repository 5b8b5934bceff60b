"""The command, Python and the job give one ranking from the same files."""

import io
import json

import pandas as pd
import pytest

from reviewapp.cli import main
from reviewapp.extracts.services import change_settings, import_file
from reviewapp.rankings.selectors import read_scores
from scoring import score_files
from scoring.messages import Message
from scoring.writing import write_csv
from tests.kinds.samples import ID_COLUMNS, sample_tables, write_sample
from tests.pipeline import make_ranking
from tests.working import run_jobs

SEED = 7


def stored_ranking(admin, kind, paths, method):
    ranking = make_ranking(admin, import_file(actor=admin, path=paths, name="Sample", kind=kind), method, seed=SEED)
    stored = read_scores(ranking)
    return stored.assign(reason=[str(Message.from_json(json.loads(text))) for text in stored["reason"]])


@pytest.mark.parametrize(
    ("kind", "method"),
    [
        *((kind, "") for kind in ID_COLUMNS),
        ("records", "rules"),
        ("observations", "super-encoder"),
        ("care-events", "published"),
    ],
)
def test_all_three_agree_in_order_scores_and_reasons(admin, tmp_path, kind, method):
    paths, out = write_sample(kind, tmp_path), tmp_path / "out.csv"
    options = ["--kind", kind, "--method", method, "--id", ID_COLUMNS[kind], "--seed", str(SEED), "--out", str(out)]

    assert main(["score", *map(str, paths), *options]) == 0
    table = score_files(*paths, kind=kind, method=method, id_column=ID_COLUMNS[kind], seed=SEED)
    stored = stored_ranking(admin, kind, paths, method)

    write_csv(table, written := io.BytesIO())
    assert written.getvalue() == out.read_bytes()
    ids = table["id"].astype(str) + ("/" + table["marker"].astype(str) if kind == "reports" else "")
    assert stored["source_id"].tolist() == ids.tolist()
    assert stored["score"].tolist() == table["score"].tolist()
    assert stored["reason"].tolist() == table["reason"].tolist()
    if kind == "records":
        assert stored["fields"].map("|".join).tolist() == table["fields"].tolist()


@pytest.mark.parametrize("kind", ID_COLUMNS)
def test_the_order_of_the_rows_changes_no_rank(tmp_path, kind):
    def ranked(tables):
        return score_files(*write_sample(kind, tmp_path, tables), kind=kind, id_column=ID_COLUMNS[kind]).astype(str)

    pd.testing.assert_frame_equal(ranked([table[::-1] for table in sample_tables(kind)]), ranked(sample_tables(kind)))


def test_a_recorded_recurrence_ranks_last_unless_the_scores_are_to_be_compared_with_it(tmp_path):
    paths, patients = write_sample("care-events", tmp_path), sample_tables("care-events")[0]
    recorded = set(patients["patient_id"][patients["recurrence"] == "1"])

    table = score_files(*paths, kind="care-events", tell=(told := []).append)
    in_place = score_files(*paths, kind="care-events", parameters={"recorded_last": "false"})

    assert set(table["id"][-len(recorded) :]) == recorded
    assert f"last with the score 0: {table['flagged'][-len(recorded) :].sum()}." in str(told[-1])
    assert (in_place["score"] > 0.5).tolist() == (in_place["flagged"] == 1).tolist()


def test_labels_of_excluded_patients_do_not_make_trees_the_default(admin, tmp_path):
    patients, events = sample_tables("care-events")
    patients = patients.assign(stage=patients["stage"].mask(patients["recurrence"] == "1", "IV"))
    paths = write_sample("care-events", tmp_path, [patients, events])
    extract = import_file(actor=admin, path=paths, name="Sample", kind="care-events")
    assert extract.kind.best_detector(extract) == "cart"

    change_settings(actor=admin, extract=extract, values=extract.settings.values | {"exclusions": True})
    run_jobs()
    extract.refresh_from_db()
    score_files(*paths, kind="care-events", parameters={"exclusions": True}, tell=(told := []).append)

    assert extract.kind.best_detector(extract) == "published"
    assert "Scored by: published." in map(str, told)
