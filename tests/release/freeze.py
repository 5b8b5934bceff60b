"""Stores a small simulated installation with a release's own code, for the tests of upgrading.

    cd CHECKOUT_OF_THE_RELEASE && PYTHONPATH=. python PATH/TO/tests/release/freeze.py PATH/TO/tests/release/format-1

It calls that release's services, so it is adapted at each release that changes a stored format.
Beside its files, `messages.json.gz` lists the `storable_texts` of the release's source.
"""

import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from installation import PASSWORD, Person, read_everything, run_jobs

from reviewapp.startup import start_django


def simulated_files(kind, seed):
    from scoring.simulate.care_events import simulate_care_events
    from scoring.simulate.observations import simulate_observations
    from scoring.simulate.registry import simulate_registry
    from scoring.simulate.reports import simulate_reports
    from scoring.simulate.visits import simulate_visits

    if kind == "care-events":
        return dict(zip(["patients.csv", "events.csv"], simulate_care_events(150, seed, labelled=0.8), strict=False))
    simulate, size = {
        "records": (simulate_registry, 400),
        "observations": (simulate_observations, 8),
        "visits": (simulate_visits, 30),
        "reports": (simulate_reports, 30),
    }[kind]
    table = simulate(size, seed)[0]
    if kind == "records":
        table = table.assign(date_of_birth=[f"19{40 + row % 40}-0{1 + row % 9}-{13 + row % 15}" for row in table.index])
    return {f"{kind}.csv": table}


class Team:
    def __init__(self, uploads):
        from reviewapp.accounts.models import Site
        from reviewapp.accounts.services.people import add_person

        self.uploads = uploads
        roles = {"admin": "admin", "analyst": "analyst", "expert": "expert", "second": "expert", "judge": "expert"}
        for name, role in roles.items():
            person = add_person(actor=None, username=name, roles=[role], sites=Site.objects.all())
            person.set_password(PASSWORD)
            person.save()
        self.admin, self.analyst, self.expert, self.second, self.judge = map(Person, roles)

    def upload(self, name, files, **fields):
        from reviewapp.accounts.models import Site

        folder = self.uploads / name
        folder.mkdir(parents=True)
        for filename, table in files.items():
            table.to_csv(folder / filename, index=False)
        extract = self.admin.import_files(folder, **fields)
        for person in (self.expert, self.second, self.judge):
            person.user.sites.set(Site.objects.all())
        return extract

    def rank(self, extract, detector):
        return self.analyst.post(f"extracts/{extract}/rankings/", detector=detector)["id"]

    def study(self, extract, name, rankings, *, answers):
        design = {"top_size": 6, "random_size": 6, "seed": 1, "overlap_share": 0.3}
        judge = [str(self.judge.user.public_id)]
        path = f"extracts/{extract}/studies/"
        study = self.analyst.post(path, name=name, rankings=rankings, adjudicators=judge, **design)["id"]
        for shift, person in enumerate((self.expert, self.second, self.judge)):
            person.review(study, answers, shift)
        return study

    def fill(self, kind, detectors):
        extract = self.upload(kind, simulated_files(kind, 1), kind=kind, source_name=kind)
        if kind == "records":
            self.hide_hospital(extract)
        rankings = [self.rank(extract, detector) for detector in detectors]
        study = self.study(extract, "Closed", rankings, answers=100)
        self.analyst.post(f"studies/{study}/close/")
        for ranking in (rankings[0], rankings[-1]):
            worklist = self.analyst.post(f"extracts/{extract}/worklists/", ranking=ranking)["id"]
            self.expert.review(worklist, 12)
        findings = self.analyst.get(f"extracts/{extract}/findings/")["results"]
        statuses = [{"source_id": finding["source_id"], "status": "sent"} for finding in findings[::2]]
        self.analyst.post(f"extracts/{extract}/findings/statuses/", statuses=statuses)

        other = self.upload(f"{kind}-blind", simulated_files(kind, 2), kind=kind, source_name=f"{kind}-blind")
        self.study(other, "Open", [self.rank(other, detectors[-1])], answers=3)
        return extract

    def hide_hospital(self, extract):
        values = self.admin.get(f"extracts/{extract}/")["settings"]
        for column in values["columns"]:
            if column["name"] == "hospital":
                column |= {"use": "unscored", "why": "identifier"}
        self.admin.send("put", f"extracts/{extract}/settings/", {"settings": values})

    def go_on_with_records(self, extract):
        """Own rules, a code list, the next month's file, and a refused one."""
        from django.core.files.uploadedfile import SimpleUploadedFile

        condition = {"column": "grade", "test": "is_one_of", "values": ["3"]}
        rule = {"message": "Grad 3 bitte prüfen", "severity": "warning", "conditions": [condition]}
        self.analyst.post(f"extracts/{extract}/rules/", **rule)
        rules = self.analyst.listed(f"extracts/{extract}/rules/")
        built_in = next(rule for rule in rules if not rule["own"] and not rule["obstacle"])
        self.analyst.post(f"extracts/{extract}/rules/switch/", key=built_in["key"], on=False)
        codes = SimpleUploadedFile("sides.csv", b"code,label\nL,left\nR,right\nT,not paired\n")
        self.admin.send("post", "code-lists/", {"file": codes}, "multipart")

        (table,) = simulated_files("records", 1).values()
        table.loc[::3, "grade"] = "2"
        source = self.admin.get(f"extracts/{extract}/")["source_id"]
        self.rank(self.upload("records-later", {"later.csv": table}, source_id=source), "combined")
        broken = SimpleUploadedFile("broken.csv", b'id,sex\n1,"M\n2,F\n')
        self.admin.send("post", "uploads/", {"file": broken}, "multipart")


def freeze(out, scratch):
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.db import connection
    from django.utils import timezone

    from reviewapp.accounts.services.tokens import make_token
    from reviewapp.cli.migrate import prepare
    from reviewapp.review.models import Assignment

    prepare()
    team = Team(scratch / "uploads")
    team.go_on_with_records(team.fill("records", ["fpof", "conflict", "combined"]))
    extract = team.fill("observations", ["robust"])
    ranges = SimpleUploadedFile("ranges.csv", b"code,low,high\nTemperature,26,45\n")
    team.analyst.send("post", f"extracts/{extract}/experiment/", {"file": ranges}, "multipart")
    team.fill("visits", ["cooccurrence"])
    team.fill("care-events", ["cart", "published"])
    team.fill("reports", ["patterns"])
    run_jobs()
    # Nothing may depend on how long ago this ran: the leases have ended, and the token lasts.
    Assignment.objects.exclude(lease_ends_at=None).update(lease_ends_at=timezone.now())
    token = make_token(actor=team.analyst.user, name="frozen", days=36_500)
    expected = {"token": token, "answers": read_everything()}
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    connection.close()

    out.mkdir(exist_ok=True)
    (out / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))
    (out / "backup.zip").unlink(missing_ok=True)
    subprocess.run([sys.executable, "-m", "reviewapp.cli", "backup", out / "backup.zip"], check=True)
    shutil.make_archive(out / "data", "xztar", scratch / "data")
    shutil.make_archive(out / "uploads", "xztar", scratch / "uploads")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        start_django(Path(folder, "data"))
        freeze(Path(sys.argv[1]), Path(folder))
