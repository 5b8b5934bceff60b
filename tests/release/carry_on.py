"""Reads an upgraded installation, goes on working in it, and prints what came of that as JSON.

python -m tests.release.carry_on UPLOADS_FOLDER TOKEN DELIVERY
"""

import json
import re
import sys
from pathlib import Path

import pandas as pd

from reviewapp.startup import start_django
from tests.release.installation import PASSWORD, Person, read_everything, run_jobs

PAST_A_REFILL = 12


def signs_in(token):
    from django.test import Client

    client = Client(HTTP_HOST="127.0.0.1")
    by_token = client.get("/api/me/", headers={"Authorization": f"Bearer {token}"}).status_code
    client.post("/accounts/login/", {"login": "analyst", "password": PASSWORD})
    return [by_token, client.get("/sources/").status_code]


def report_languages(analyst):
    """The language of each closed study's report, asked for in English and then in German."""
    from reviewapp.review.models import Study

    run_jobs()
    analyst.client.force_login(analyst.user)
    reports = [
        analyst.client.get(f"/studies/{study.public_id}/report/?file=report.html", HTTP_ACCEPT_LANGUAGE=language)
        for study in Study.objects.filter(state="closed")
        for language in ("en", "de")
    ]
    return [re.search(r'<html lang="(..)', report.text)[1] if report.status_code == 200 else None for report in reports]


def go_on_reviewing():
    """For each open study and worklist, how many further items were judged."""
    expert, analyst, judged = Person("expert"), Person("analyst"), {}
    for review in expert.get("reviews/"):
        judged[review["id"]] = len(expert.review(review["id"], 2 if review["blind"] else PAST_A_REFILL))
        if review["blind"]:
            analyst.post(f"studies/{review['id']}/close/")
    return judged


def import_again(uploads, **options):
    """For each source, the fingerprints and findings of its stored extract, and of the same files imported today."""
    from reviewapp.extracts.index import StoredIndex
    from reviewapp.extracts.models import Extract

    admin, analyst, found = Person("admin"), Person("analyst"), {}
    for stored in list(Extract.objects.exclude(source__name__endswith="-blind").exclude(name="later.csv")):
        again = admin.import_files(uploads / stored.source.name, source_id=str(stored.source.public_id), **options)
        found[stored.source.name] = [
            {
                "fingerprints": StoredIndex(extract).fingerprints.tolist(),
                "ids": StoredIndex(extract).id_keys.tolist(),
                "findings": sorted(
                    (finding["source_id"], finding["status"])
                    for finding in analyst.listed(f"extracts/{extract.public_id}/findings/")
                ),
            }
            for extract in (stored, Extract.objects.get(public_id=again))
        ]
    return found


def deliver_another_column(uploads):
    """The findings of the newest tumour records, before and after they come in another order and with a new column."""
    from reviewapp.extracts.models import Source

    source, analyst = Source.objects.get(name="records"), Person("analyst")
    before = source.newest_extract().public_id
    table = pd.read_csv(path := uploads / "records" / "records.csv", dtype=str, keep_default_na=False)
    table[::-1].assign(ward="W1").to_csv(path, index=False)
    after = Person("admin").import_files(path.parent, source_id=str(source.public_id), delivery="whole")
    return [
        sorted((finding["source_id"], finding["status"]) for finding in analyst.listed(f"extracts/{each}/findings/"))
        for each in (before, after)
    ]


def main(uploads, token, delivery):
    start_django()
    from reviewapp.jobs.models import Job

    failed_before = list(Job.objects.filter(state="failed").values_list("pk", flat=True))
    return {
        "answers": read_everything(),
        "signs_in": signs_in(token),
        "reports": report_languages(Person("analyst")),
        "judged": go_on_reviewing(),
        "imported": import_again(Path(uploads), **({"delivery": delivery} if delivery else {})),
        "with_another_column": deliver_another_column(Path(uploads)),
        "failed_jobs": list(Job.objects.exclude(state="done").exclude(pk__in=failed_before).values_list("error")),
    }


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
