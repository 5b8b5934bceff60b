import json
from pathlib import Path

import pandas as pd
import pytest

from reviewapp.cli import main
from scoring import score_files
from scoring.messages import InputError
from tests.kinds.samples import ID_COLUMNS, sample_tables, write_sample


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("kind", ID_COLUMNS)
def test_written_settings_give_the_same_ranking_and_name_a_column_that_is_gone(tmp_path, kind):
    paths = write_sample(kind, tmp_path)
    command = ["score", *map(str, paths), "--kind", kind, "--id", ID_COLUMNS[kind]]
    assert main([*command, "--out", "first.csv", "--write-settings", "settings.json"]) == 0
    assert main([*command, "--out", "second.csv", "--settings", "settings.json"]) == 0
    assert Path("first.csv").read_bytes() == Path("second.csv").read_bytes()

    renamed = [table.rename(columns={ID_COLUMNS[kind]: "key"}) for table in sample_tables(kind)]
    with pytest.raises(InputError, match=ID_COLUMNS[kind]):
        score_files(*write_sample(kind, tmp_path, renamed), kind=kind, settings="settings.json")


def test_given_settings_decide_what_is_scored_also_in_training(tmp_path):
    [path] = write_sample("records", tmp_path)
    score_files(path, method="fpof", write_settings="settings.json")
    settings = json.loads(Path("settings.json").read_text())
    for column in settings["columns"]:
        if column["use"] != "unscored" and column["name"] not in ("sex", "icd10"):
            column["use"] = "dropped"
    for train in ((), path):
        ranking = score_files(path, method="fpof", settings=settings, train=train)
        assert set(ranking["fields"].astype(str).str.split("|").explode()) - {""} == {"sex", "icd10"}


def test_a_refusal_writes_nothing_and_overwrites_nothing(tmp_path, capsys):
    [path] = write_sample("records", tmp_path)
    score_files(path, method="fpof", write_settings="settings.json")
    pd.read_csv(path, dtype=str).assign(nickname="x").to_csv("wider.csv", index=False)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for words, cause in (
        ("wider.csv --settings settings.json --out out.csv --write-settings new.json", "new in this file: nickname."),
        (f"{path.name} --settings settings.json --out settings.json", "would overwrite settings.json"),
        (f"{path.name} --write-settings {path.name} --out out.csv", "--write-settings would overwrite"),
        (f"{path.name} --write-settings out.csv --out out.csv", "the same file"),
        (f"{path.name} --settings wider.csv --out out.csv", "not a JSON object"),
        (f"{path.name} --kind visits --settings settings.json --out out.csv", "settings are not valid"),
    ):
        assert main(["score", *words.split()]) == 2
        assert cause in capsys.readouterr().err
    assert before == {file: file.read_bytes() for file in tmp_path.iterdir()}
