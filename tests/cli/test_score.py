import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from reviewapp.cli import main
from scoring import FindFPOF
from scoring.reading import ReadOptions
from scoring.records.kind import RecordDataset
from scoring.simulate.registry import simulate_registry
from tests.shared_data import shared_file


@pytest.fixture(scope="module")
def records():
    return simulate_registry(200, seed=2)[0]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, records):
    monkeypatch.chdir(tmp_path)
    records.to_csv("records.csv", index=False)
    return tmp_path


def score(*words, method="fpof"):
    assert main(["score", *words, "--out", "out.csv", *(["--method", method] if method else [])]) == 0
    return pd.read_csv("out.csv", dtype=str, keep_default_na=False)


def refusal(capsys, *words):
    assert main(["score", *words]) == 2
    last_line = capsys.readouterr().err.splitlines()[-1]
    assert last_line.startswith("plausibly: ")
    return last_line


def test_every_record_is_written_once_most_suspicious_first(records, capsys):
    table = score("records.csv", "--id", "record_id", method="")
    assert list(table) == ["id", "rank", "score", "fields", "reason"]
    assert sorted(table["id"]) == records["record_id"].tolist()
    assert table["rank"].tolist() == [str(rank) for rank in range(1, 201)]
    assert table["score"].astype(float).is_monotonic_decreasing
    assert set(table["fields"][0].split("|")) <= set(records)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "Not scored, as identifiers: record_id." in printed.err
    assert "Built-in rules run: " in printed.err


def test_without_an_id_column_the_id_is_the_rows_number(records):
    table = score("records.csv")
    assert records["record_id"].iloc[table["id"].astype(int) - 1].tolist() == table["source_id"].tolist()


def test_ids_stay_as_written_and_fpof_scores_one_minus_fpof(folder):
    (folder / "tiny.csv").write_text("no,sex,site\n007,M,prostate\n7,F,prostate\n7.0,M,breast\n")
    table = score("tiny.csv", "--id", "no", "--set", "max_length=1", "--set", "min_support=0")
    assert dict(zip(table["id"], table["score"].astype(float), strict=True)) == pytest.approx(
        {"007": 2 / 3, "7": 3 / 4, "7.0": 3 / 4}
    )


def test_the_example_of_the_r_package_fpmoutliers():
    table = score(str(shared_file("fpof-example/fp-outlier-customer-data.csv")), "--set", "min_support=0.001")
    assert 1 - float(table.set_index("id")["score"]["1"]) == pytest.approx(0.1227, abs=5e-5)


def test_equal_scores_are_ordered_by_the_seed_and_not_by_the_file(records):
    records[::-1].to_csv("reversed.csv", index=False)

    def order(file, seed):
        return score(file, "--id", "record_id", "--seed", seed, method="rules")["id"].tolist()

    assert order("records.csv", "1") == order("reversed.csv", "1") != order("records.csv", "2")


def test_several_files_are_ranked_as_one_whatever_the_batches(records, monkeypatch):
    whole = score("records.csv")
    records[:70].to_csv("a.csv", index=False)
    records[70:].iloc[:, ::-1].to_csv("b.csv", index=False, sep=";")
    monkeypatch.setattr(RecordDataset, "assessed_at_once", 64)
    assert score("a.csv", "b.csv").equals(whole)


@pytest.mark.parametrize("method", ["fpof", "combined"])
def test_with_train_a_record_scores_as_it_does_in_the_training_file(records, method):
    some = records[records["age_at_diagnosis"].str.startswith("7")]
    some.assign(topography=some["topography"].str.lower().str.replace(".", "")).to_csv("new.csv", index=False)
    whole = score("records.csv", "--id", "record_id", method=method).set_index("id")
    new = score("new.csv", "--train", "records.csv", "--id", "record_id", method=method).set_index("id")
    assert sorted(new.index) == some["record_id"].tolist()
    assert new.drop(columns="rank").equals(whole.loc[new.index].drop(columns="rank"))


def test_with_train_an_unseen_age_falls_in_the_nearest_bin(records):
    known = records["age_at_diagnosis"][records["age_at_diagnosis"].str.len() == 2]
    ages = [known.min(), "1", known.max(), "119"]
    records.iloc[[0] * 4].assign(age_at_diagnosis=ages).to_csv("new.csv", index=False)
    scores = score("new.csv", "--train", "records.csv").sort_values("id")["score"].tolist()
    assert scores[0] == scores[1] != scores[2] == scores[3]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.csv"], "no file absent.csv"),
        (["."], "“.” can’t be opened"),
        (["empty.csv"], "empty.csv: "),
        (["records.csv", "other.csv"], "other.csv has other columns than records.csv"),
        (["other.csv", "--train", "records.csv"], "those of other.csv differ"),
        (["records.csv", "--id", "number"], "no column “number”"),
        (["records.csv", "--train", "records.csv", "--id", "number"], "no column “number”"),
        (["records.csv", "--method", "magic"], "Choose from: fpof"),
        (["records.csv", "--method", "fpof", "--set", "depth=3"], "It has: min_support, max_length"),
        (["records.csv", "--method", "fpof", "--set", "min_support=much"], "“min_support” is not valid"),
        (["records.csv", "--header-row", "-1"], "--header-row is not valid"),
        (["ragged.csv"], "Settle it with --ragged"),
    ],
)
def test_bad_input_gets_one_clear_line_and_leaves_the_old_output(folder, capsys, words, cause):
    files = {"empty.csv": "", "other.csv": "a,b\n1,2\n", "ragged.csv": "a,b\nx,y\nx,y\nx\nx,z\n", "out.csv": "earlier"}
    for name, text in files.items():
        (folder / name).write_text(text)
    assert cause in refusal(capsys, *words, "--out", "out.csv")
    assert (folder / "out.csv").read_text() == "earlier"
    assert {path.name for path in folder.iterdir()} == {*files, "records.csv"}


def test_a_reading_option_settles_the_question(folder):
    (folder / "ragged.csv").write_text("a,b\nx,y\nw,y\nx\nx,z\n")
    assert len(score("ragged.csv", "--ragged", "pad")) == 4


def test_an_input_is_never_overwritten(folder, capsys):
    (folder / "link.csv").symlink_to("records.csv")
    assert "would overwrite records.csv" in refusal(capsys, "records.csv", "--out", "link.csv")


def test_a_place_that_cannot_be_written_is_refused(capsys):
    assert "no folder absent" in refusal(capsys, "records.csv", "--out", "absent/out.csv")
    assert "directory" in refusal(capsys, "records.csv", "--out", ".")


def test_a_pipe_is_written_to_and_not_replaced(folder):
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as threads:
        received = threads.submit((folder / "pipe").read_text)
        assert main(["score", "records.csv", "--out", "pipe", "--method", "fpof"]) == 0
    assert len(received.result().splitlines()) == 201
    assert (folder / "pipe").is_fifo()


def test_an_interruption_leaves_no_file(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(FindFPOF, "explain", interrupt)
    assert main(["score", "records.csv", "--out", "out.csv", "--method", "fpof"]) == 130
    assert [path.name for path in folder.iterdir()] == ["records.csv"]


def test_a_column_name_cannot_steer_the_terminal(folder, capsys):
    (folder / "odd.csv").write_text('"a\x1b[2J",b\nx,y\nw,z\nx,y\n')
    score("odd.csv")
    assert "\x1b" not in capsys.readouterr().err


def test_the_help_names_every_method_and_reading_option(capsys):
    with pytest.raises(SystemExit):
        main(["score", "--help"])
    text = capsys.readouterr().out
    assert all(name in text for name in RecordDataset.detectors)
    assert all(f"--{name.replace('_', '-')} " in text for name in ReadOptions.__struct_fields__)


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        ("--help", {"pandas", "django", "torch"}),
        ("score --help", {"pandas", "django", "torch"}),
        ("score records.csv --out out.csv --method fpof", {"django", "torch", "sklearn", "scipy.stats"}),
    ],
)
def test_the_command_loads_only_what_it_needs(words, unwanted):
    command = [sys.executable, "-X", "importtime", "-c", "from reviewapp.cli import main; exit(main())", *words.split()]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "argparse" in loaded
    assert not loaded & unwanted
