"""Uses an installation through its documented API, in this process. The release's code and today's both run this."""

import json
from contextlib import ExitStack

PASSWORD = "a simulated installation"


def run_jobs():
    from reviewapp.jobs.models import Job
    from reviewapp.jobs.running import run_job

    while job := Job.objects.filter(state="queued").order_by("pk").first():
        run_job(job.pk)


class Person:
    def __init__(self, username, language="en"):
        from rest_framework.test import APIClient

        from reviewapp.accounts.models import User

        self.user = User.objects.get(username=username)
        self.client = APIClient(HTTP_HOST="127.0.0.1", HTTP_ACCEPT_LANGUAGE=language)
        self.client.force_authenticate(self.user)

    def get(self, path):
        return _content(self.client.get(f"/api/{path}"))

    def listed(self, path):
        """All pages of a list."""
        page = self.get(path)
        if isinstance(page, list):
            return page
        return page["results"] + (self.listed(page["next"].split("/api/")[1]) if page["next"] else [])

    def send(self, method, path, data, encoding="json"):
        content = _content(getattr(self.client, method)(f"/api/{path}", data, format=encoding))
        run_jobs()
        return content

    def post(self, path, **data):
        return self.send("post", path, data)

    def import_files(self, folder, **fields):
        """Returns the extract's id."""
        with ExitStack() as stack:
            files = [stack.enter_context(path.open("rb")) for path in sorted(folder.iterdir())]
            upload = self.send("post", "uploads/", {"file": files, "preview": True, **fields}, "multipart")["id"]
        self.post(f"uploads/{upload}/accept/")
        return self.get(f"extracts/{upload}/")["id"]

    def review(self, review_id, count, shift=0):
        """Give up to `count` simulated verdicts, taking the answers in turn. Returns the items."""
        answers = next(review["answers"] for review in self.get("reviews/") if review["id"] == review_id)
        items = []
        while len(items) < count and (item := self.post(f"reviews/{review_id}/next/")["item"]):
            turn = (len(items) + shift) % len(answers)
            verdict = {"answer": answers[turn]["code"], "note": f"Simulated, „{turn}“"}
            if verdict["answer"] == "implausible":
                verdict["fields"] = [item["fields"][0]["name"]]
            self.send("put", f"reviews/{review_id}/items/{item['id']}/verdict/", verdict)
            items.append(item)
        return items


def read_everything():
    """All that the API tells of what is stored, in both languages, by language, person and address."""
    answers = {}
    for language in ("en", "de"):
        people = {name: Person(name, language) for name in ("admin", "analyst", "expert")}

        def read(name, path, *, listed=False, language=language, people=people):
            answer = people[name].listed(path) if listed else people[name].get(path)
            answers[f"{language} {name} {path}"] = answer
            return answer

        _read_as_admin(read)
        _read_as_analyst(read)
        _read_as_expert(read)
    return answers


def _read_as_admin(read):
    from reviewapp.extracts.models import Upload

    for path in ("people/", "sites/", "sources/", "code-lists/"):
        read("admin", path, listed=True)
    for upload in Upload.objects.order_by("pk"):
        read("admin", f"uploads/{upload.public_id}/")


def _read_as_analyst(read):
    from reviewapp.extracts.models import Extract

    for stored in Extract.objects.order_by("pk"):
        extract = f"extracts/{stored.public_id}"
        read("analyst", f"{extract}/")
        for ranking in read("analyst", f"{extract}/rankings/", listed=True):
            read("analyst", f"rankings/{ranking['id']}/items/")
            read("analyst", f"rankings/{ranking['id']}/download/")
        for study in read("analyst", f"{extract}/studies/", listed=True):
            read("analyst", f"studies/{study['id']}/progress/")
            read("analyst", f"studies/{study['id']}/results/")
        read("analyst", f"{extract}/worklists/", listed=True)
        read("analyst", f"{extract}/findings/", listed=True)
        read("analyst", f"{extract}/findings/corrections/")
        if stored.source.kind_name == "records":
            read("analyst", f"{extract}/rules/", listed=True)
        if stored.source.name == "observations":
            read("analyst", f"{extract}/experiment/")
        if stored.name == "later.csv":
            read("analyst", f"{extract}/findings/changes/", listed=True)


def _read_as_expert(read):
    for review in read("expert", "reviews/"):
        for verdict in read("expert", f"reviews/{review['id']}/verdicts/", listed=True):
            read("expert", f"reviews/{review['id']}/items/{verdict['item']}/")


def _content(response):
    body = b"".join(response.streaming_content) if response.streaming else response.content
    assert response.status_code < 300, (response.request["PATH_INFO"], response.status_code, body[:500])
    return json.loads(body) if "json" in response.get("Content-Type", "") else body.decode()
