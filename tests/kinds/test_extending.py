"""Adds a detector and a kind as docs/extending.md says."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from django.urls import reverse

import scoring
from reviewapp.cli import main
from reviewapp.extracts import kinds as pages_kinds
from reviewapp.extracts.models import Extract
from reviewapp.extracts.services import import_file
from reviewapp.kinds.common.kind import register_remaining_kinds
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.studies.services import close_study
from scoring.kinds import KINDS, dataset_type
from tests.kinds.samples import ID_COLUMNS, write_sample
from tests.pipeline import judge, make_ranking, make_study, make_worklist
from tests.working import run_jobs

MANUAL = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()
RAREST, DOSES = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)

FOR_ANY_KIND = """
from dataclasses import dataclass

import numpy as np

from scoring.detector import Detector, Explanation
from scoring.messages import Message


@dataclass(kw_only=True, eq=False)
class LastFirst(Detector):
    name, label, description = "last-first", "Last first", "Suspects the end of the file."

    def fit(self, data, labels=None, *, progress=None):
        return self

    def anomaly_score(self, data):
        return np.arange(len(data), dtype=float)

    def explain(self, data):
        return [Explanation((), Message("It comes late."))] * len(data)


DETECTOR = LastFirst
"""
# A kind looks for its plugins when it is first imported, so this takes a new process.
WITH_PLUGINS = """
import sys
from importlib import import_module
from pathlib import Path

from reviewapp.cli import main
from scoring.kinds import KINDS

for kind, folder in KINDS.items():
    import_module(f"scoring.{folder}.plugins").__path__.append(sys.argv[1])
    files = map(str, Path().glob(f"{kind}-?.csv"))
    assert main(["score", *files, "--kind", kind, "--method", "last-first", "--out", f"{kind}.out"]) == 0
sys.exit(main("score rare.csv --method rarest --set smoothing=0.5 --out rare.out".split()))
"""


def test_one_file_adds_a_detector_to_the_command_for_any_kind(tmp_path):
    (plugins := tmp_path / "plugins").mkdir()
    (plugins / "rarest.py").write_text(RAREST)
    (plugins / "last_first.py").write_text(FOR_ANY_KIND)
    (tmp_path / "rare.csv").write_text("sex,side\n" + "F,L\nM,R\n" * 5 + "F,both\n")
    for kind in KINDS:
        write_sample(kind, tmp_path)

    subprocess.run([sys.executable, "-c", WITH_PLUGINS, plugins], check=True, cwd=tmp_path)

    for kind in KINDS:
        ranking = pd.read_csv(tmp_path / f"{kind}.out")
        assert ranking["score"].tolist() == list(range(len(ranking)))[::-1]
        assert set(ranking["reason"]) == {"It comes late."}
    first = pd.read_csv(tmp_path / "rare.out").loc[0, ["id", "fields", "reason"]]
    assert first.tolist() == [11, "side", "The value of side is rare."]


@pytest.mark.parametrize("kind", ID_COLUMNS)
def test_an_added_detector_works_on_the_pages_of_any_kind(
    kind, admin, analyst, expert, pages_of, tmp_path, monkeypatch
):
    exec(FOR_ANY_KIND, module := {})
    monkeypatch.setitem(dataset_type(kind).detectors, "last-first", module["DETECTOR"])
    extract = import_file(actor=admin, path=write_sample(kind, tmp_path), name="Sample", kind=kind)
    answer, pages = extract.kind.answers[0].code, pages_of(analyst)
    assert "Suspects the end of the file." in pages.get(reverse("rankings:list", args=[extract.public_id])).text

    ranking = make_ranking(analyst, extract, "last-first")
    study = make_study(analyst, extract, [ranking], top_size=2, random_size=3)
    judge(expert, study, answer)
    close_study(actor=analyst, study=study)
    run_jobs()
    worklist = make_worklist(analyst, extract, "last-first")

    assert read_scores(ranking)["row"][0] == extract.item_count - 1
    assert "It comes late." in pages.get(f"/rankings/{ranking.public_id}/").text
    assert "It comes late." in pages_of(expert).get(f"/reviews/{worklist.public_id}/").text
    make_ranking(analyst, extract, extract.kind.best_detector(extract))
    for _, route in extract.kind.tabs:
        assert pages.get(reverse(route, args=[extract.public_id])).status_code == 200, route


@pytest.fixture
def doses(tmp_path, monkeypatch):
    """Declares the manual's kind, and gives a file of it."""
    (tmp_path / "doses").mkdir()
    (tmp_path / "doses" / "kind.py").write_text(DOSES)
    monkeypatch.setattr(scoring, "__path__", [*scoring.__path__, str(tmp_path)])
    monkeypatch.setitem(KINDS, "doses", "doses")
    register_remaining_kinds()
    rows = [f"d{number},{('aspirin', 'warfarin')[number % 2]},{(100, 5)[number % 2]}" for number in range(20)]
    (tmp_path / "doses.csv").write_text("\n".join(["id,Drug,mg", *rows, "slip,warfarin,50"]))
    yield tmp_path / "doses.csv"
    del pages_kinds.KINDS["doses"], sys.modules["scoring.doses"], sys.modules["scoring.doses.kind"], scoring.doses


def test_a_kind_in_one_file_works_in_the_command(doses):
    out = doses.with_name("out.csv")
    assert main(["score", str(doses), "--kind", "doses", "--id", "id", "--out", str(out)]) == 0

    first = {"id": "slip", "rank": 1, "score": 10, "reason": "It is 10.0 times the median.", "drug": "warfarin"}
    assert pd.read_csv(out).loc[0].to_dict() == first


def test_a_kind_in_one_file_works_on_the_pages(doses, admin, analyst, expert, api_of, pages_of):
    with doses.open("rb") as file:
        upload = api_of(admin).post("/api/uploads/", {"file": file, "kind": "doses"}, format="multipart").json()
    run_jobs()
    preview = reverse("extracts:upload", args=[upload["id"]])
    assert '<option value="mg" selected>' in pages_of(admin).get(preview).text
    pages_of(admin).post(preview, {"id": "id", "drug": "Drug", "dose": "mg"})
    run_jobs()
    extract = Extract.objects.get()

    worklist = make_worklist(analyst, extract, None)
    desk = pages_of(expert).get(f"/reviews/{worklist.public_id}/").text
    (judged,) = judge(expert, worklist, "implausible", count=1)

    assert all(text in desk for text in ("Is this item plausible?", "warfarin", "times the median"))
    assert judged.source_ids == ["slip"]
    for page in ("", "rankings/", "studies/new/", "worklist/", "findings/", "quality/"):
        assert "Doses of drugs" in pages_of(analyst).get(f"/extracts/{extract.public_id}/{page}").text, page
