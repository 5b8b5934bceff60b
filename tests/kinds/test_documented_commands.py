"""Runs the examples on the pages of the four further kinds, on small simulated files of the names that they use."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from reviewapp.cli import main
from scoring.observations.ranges import read_ranges
from scoring.runner import load_files
from scoring.simulate.care_events import simulate_care_events
from scoring.simulate.observations import simulate_observations
from scoring.simulate.reports import simulate_reports
from scoring.simulate.visits import simulate_visits

ROOT = Path(__file__).parents[2]
KINDS = ("observations", "visits", "care-events", "reports")


def blocks(kind, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / f"docs/{kind}.md").read_text(), re.DOTALL)


COMMANDS = [line for kind in KINDS for block in blocks(kind, "sh") for line in block.replace("\\\n", "").splitlines()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    visits, (reports, stated) = simulate_visits(30)[0], simulate_reports(20)
    mimic = visits.rename(columns={"patient": "subject_id", "visit": "hadm_id"}).set_index(["subject_id", "hadm_id"])
    tables = {
        "labs.csv": simulate_observations(10)[0],
        "visits.csv": visits,
        "mimic/diagnoses_icd.csv.gz": mimic["code"][mimic["type"] == "diagnosis"].reset_index(name="icd9_code"),
        "mimic/prescriptions.csv.gz": mimic["code"][mimic["type"] == "medication"].reset_index(name="drug"),
        **dict(zip(["patients.csv", "events.csv"], simulate_care_events(40), strict=False)),
        **dict(zip(["reviewed-patients.csv", "reviewed-events.csv"], simulate_care_events(100, 1, 1), strict=False)),
        "reports.csv": reports,
        "checked.csv": stated.assign(text=reports["text"]),
    }
    for name in ("mimic", "texts"):
        (folder / name).mkdir()
    for name, table in tables.items():
        table.to_csv(folder / name, index=False)
    (folder / "texts/first.txt").write_text(reports["text"][0])
    return folder


@pytest.mark.parametrize("command", COMMANDS, ids=range(len(COMMANDS)))
def test_a_command_runs_as_it_is_written(command, folder, monkeypatch):
    monkeypatch.chdir(folder)
    Path("ranking.csv").unlink(missing_ok=True)
    words = shlex.split(command)
    program, *arguments = (
        str(path) for word in words for path in ("/*" in word and sorted(Path().glob(word))) or [word]
    )

    if program == "python":
        printed = subprocess.check_output([sys.executable, ROOT / arguments[0], *arguments[1:]], text=True)
        assert "cooccurrence" in printed
    else:
        main(arguments)
        ranking = pd.read_csv("ranking.csv")
        assert list(ranking)[:4] == ["id", "rank", "score", "reason"]
        assert ranking["score"].is_monotonic_decreasing


def test_the_example_tables_are_read(tmp_path):
    for kind in ("visits", "observations"):
        (tmp_path / kind).write_text(*blocks(kind, "csv"))

    assert load_files(tmp_path / "visits", kind="visits").visits.column("code").tolist() == ["E11.9", "A10BA02"]
    assert read_ranges(tmp_path / "observations") == [("Temperature", "°C", 26, 45), ("CRP", "", 0, None)]
