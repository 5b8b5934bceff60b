"""From upload to report through the API alone, each person with a token of their own."""

import csv
from collections import Counter
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from reviewapp.accounts.models import User
from reviewapp.accounts.services.tokens import make_token
from scoring.oncology.sites import USUAL_SITES
from tests.pipeline import simulated
from tests.working import run_jobs

pytestmark = pytest.mark.database

SITES = list(USUAL_SITES)


class Person:
    def __init__(self, user):
        self.id = str(user.public_id)
        self.client = APIClient(headers={"Authorization": f"Bearer {make_token(actor=user, name='test')}"})

    def __call__(self, method, path, data=None, format="json"):
        response = getattr(self.client, method)(f"/api/{path}", data, format=format)
        assert response.status_code < 300, response.content
        run_jobs()
        return response.json() if response["Content-Type"] == "application/json" else response.getvalue().decode()

    def invite(self, username, role, sites=()):
        added = self("post", "people/", {"username": username, "roles": [role], "sites": sites})
        return Person(User.objects.get(public_id=added["id"]))

    def review(self, study, answer, most=None):
        items, desk = [], self("post", f"reviews/{study}/next/")
        while (item := desk["item"]) and len(items) != most:
            assert item["hints"] is None
            items.append(item)
            desk = self("put", f"reviews/{study}/items/{item['id']}/verdict/", {"answer": answer})
        return items


def imported(admin):
    file = SimpleUploadedFile("registry.csv", simulated(120)[0].to_csv(index=False).encode())
    upload = admin("post", "uploads/", {"file": file}, "multipart")["id"]
    assert admin("get", f"uploads/{upload}/")["preview"]["item_count"] == 120
    admin("post", f"uploads/{upload}/accept/", {})
    return upload


def test_three_experts_and_an_adjudicator_take_a_study_to_its_report(admin):
    admin = Person(admin)
    analyst, adjudicator = admin.invite("analyst", "analyst"), admin.invite("adjudicator", "expert", SITES)
    first, second, third = (admin.invite(f"expert-{number}", "expert", SITES) for number in (1, 2, 3))
    extract = imported(admin)
    ranking = analyst("post", f"extracts/{extract}/rankings/", {"detector": "fpof"})["id"]
    design = {"rankings": [ranking], "top_size": 8, "random_size": 8, "overlap_share": 1, "seed": 1}
    study = analyst(
        "post", f"extracts/{extract}/studies/", {"name": "Team", "adjudicators": [adjudicator.id]} | design
    )["id"]

    everything = first.review(study, "plausible")
    disputed = second.review(study, "implausible", most=3)
    agreed = third.review(study, "plausible") + second.review(study, "plausible")
    assert len(agreed) == len(everything) - 3
    assert analyst("get", f"studies/{study}/progress/")["to_adjudicate"] == 3
    settled = adjudicator.review(study, "implausible")
    assert {item["id"] for item in settled} == {item["id"] for item in disputed}
    assert {said["answer"] for said in settled[0]["disputed"]} == {"plausible", "implausible"}
    assert first.client.get(f"/api/studies/{study}/results/").status_code == 403

    analyst("post", f"studies/{study}/close/")
    results = analyst("get", f"studies/{study}/results/")
    tables = {table["key"]: table["rows"] for table in results["tables"]}
    assert not results["is_partial"]
    assert (tables["agreement"][0]["items"], tables["agreement"][0]["unanimous"]) == (len(everything), len(agreed))
    assert sum(row["findings"] for row in tables["overlap"]) == 3
    verdicts = csv.DictReader(StringIO(analyst("get", f"studies/{study}/results/", {"file": "verdicts.csv"})))
    assert Counter(row["expert"] for row in verdicts if row["answer"] == "implausible") == {
        "expert-2": 3,
        "adjudicator": 3,
    }
    report = analyst("get", f"studies/{study}/results/", {"file": "report.html"})
    assert results["headline"] in report
    assert analyst("get", f"extracts/{extract}/")["sha256"] in report
