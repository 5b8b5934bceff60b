"""A kind with two tables and answers of its own runs through the pipeline, which knows nothing of it."""

import io
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile

from reviewapp.extracts.kinds import KINDS, Answer, Kind
from reviewapp.rankings.models import Ranking
from scoring.dataset import Dataset
from scoring.detector import Detector, Explanation
from scoring.messages import Message
from scoring.reading import read_table
from scoring.values.fingerprints import fingerprints
from tests.working import run_jobs

CLINICS = "clinic,limit\nnorth,10\nsouth,20\n"
BILLS = "bill,clinic,amount\n" + "".join(f"b{n},{('north', 'south')[n % 2]},{n}\n" for n in range(30))


@dataclass(kw_only=True, eq=False)
class Excess(Detector):
    name, label, description, learns = "excess", "Excess", "How far a bill is above its clinic's limit.", True

    def fit(self, data, labels=None, *, progress=None):
        self.answers_ = 0 if labels is None else int((labels != "").sum())
        return self

    def anomaly_score(self, data):
        return (data["amount"].astype(int) - data["limit"].astype(int)).to_numpy(float)

    def explain(self, data):
        return [Explanation(("amount",), Message("Too high, after %(answers)s answers.", answers=self.answers_))] * len(
            data
        )


class Bills(Dataset):
    name, label = "bills", "Bills"
    detectors = {"excess": Excess}
    default_detector = "excess"

    def joined(self):
        return self.frames["bills"].astype(str).merge(self.frames["clinics"].astype(str), on="clinic", how="left")

    def list_items(self):
        bills = self.joined()
        keys = fingerprints(bills, ["clinic", "amount", "limit"])
        return pd.DataFrame({"source_id": bills["bill"], "site": "other", "group": keys, "fingerprint": keys})

    def variables(self):
        return self.joined()[["clinic"]]

    def attributes(self):
        return self.joined().drop(columns="bill")

    def detector_data(self, detector):
        return self.joined()


TOY = Kind(
    dataset_type=Bills,
    question="Should this bill be paid?",
    answers=[
        Answer("pay", "Pay", "p", "clear"),
        Answer("cut", "Cut", "c", "finding"),
        Answer("refuse", "Refuse", "r", "finding"),
    ],
    detail_fields={"fair_amount": forms.IntegerField(label="Fair amount", required=False)},
)


@pytest.fixture
def extract_url(monkeypatch, admin, api_of):
    monkeypatch.setitem(KINDS, TOY.name, TOY)
    files = [SimpleUploadedFile("bills.csv", BILLS.encode()), SimpleUploadedFile("clinics.csv", CLINICS.encode())]
    upload = api_of(admin).post("/api/uploads/", {"file": files, "kind": "bills", "preview": False}, format="multipart")
    run_jobs()
    return f"/extracts/{upload.json()['id']}/"


def started(client, url, **body):
    response = client.post(url, body)
    assert response.status_code == 202, response.text
    run_jobs()
    return response.json()["id"]


def review(client, review_id):
    desk = client.post(f"/api/reviews/{review_id}/next/").json()
    while item := desk["item"]:
        shown = {field["name"]: field["value"] for field in item["fields"]}
        too_high = int(shown["amount"]) > int(shown["limit"])
        verdict = {"answer": "cut", "details": {"fair_amount": shown["limit"]}} if too_high else {"answer": "pay"}
        desk = client.put(f"/api/reviews/{review_id}/items/{item['id']}/verdict/", verdict).json()
        run_jobs()
    return desk["judged"]


def table(response):
    return pd.read_csv(io.BytesIO(b"".join(response.streaming_content)), dtype=str, keep_default_na=False)


def test_it_goes_from_upload_to_results_and_on_to_a_worklist(extract_url, analyst, expert, api_of, pages_of):
    analysts, pages = api_of(analyst), pages_of(analyst)
    ranking = started(analysts, f"/api{extract_url}rankings/")
    study = started(
        analysts, f"/api{extract_url}studies/", name="Bills", rankings=[ranking], top_size=5, random_size=12, seed=3
    )

    desk = pages_of(expert).get(f"/reviews/{study}/").text
    assert all(text in desk for text in ("Should this bill be paid?", "Refuse", "Fair amount"))
    judged = review(api_of(expert), study)
    analysts.post(f"/api/studies/{study}/close/")
    run_jobs()

    results = f"/studies/{study}/results/"
    assert "5 of 5" in pages.get(results).text
    verdicts = table(pages.get(results + "?file=verdicts.csv"))
    assert len(verdicts) == judged
    assert "10" in verdicts.to_numpy()[np.any(verdicts == "b28", axis=1)]

    worklist = started(analysts, f"/api{extract_url}worklists/")
    assert len(Ranking.objects.latest("pk").shaped_by) == judged
    assert f"Too high, after {judged} answers." in pages_of(expert).get(f"/reviews/{worklist}/").text
    assert review(api_of(expert), worklist) == 30 - judged
    assert analysts.get(f"/api/worklists/{worklist}/").json()["outcomes"] == {"finding": 14, "clear": 16, "unsure": 0}
    for page in ("", "rankings/", "studies/new/", "worklist/", "findings/", "quality/"):
        assert pages.get(extract_url + page).status_code == 200, page
    assert "b28" in pages.get(f"/rankings/{ranking}/").text


def test_files_of_one_name_are_parts_of_one_table(tmp_path):
    (tmp_path / "bills.csv").write_text(BILLS)
    table = read_table(tmp_path / "bills.csv")
    assert len(Bills.load({"march/bills.csv": table, "april/bills.csv": table}, {}).frames["bills"]) == 60
