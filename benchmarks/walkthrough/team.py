"""A manager and an expert, who call the pages and the API by the names of their routes."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from django.urls import reverse
from scale import signed_in

from reviewapp.accounts.models import Site, User
from reviewapp.extracts.kinds import KINDS
from reviewapp.jobs.models import Job
from tests.access.table import TABLE, all_routes
from tests.working import run_jobs
from walkthrough.stopwatch import Stopwatch

PLACES = {name: list(places) for name, _, places in all_routes()}


def interface_of(route: str) -> str:
    return "API" if ":api-" in route else "page"


def has_jobs() -> bool:
    return Job.objects.filter(state=Job.State.QUEUED).exists()


def finish_jobs() -> None:
    run_jobs()
    failed = Job.objects.filter(state=Job.State.FAILED).first()
    assert not failed, failed.error


class Team:
    def __init__(self, kind: str, timed: Stopwatch) -> None:
        self.kind, self.timed = KINDS[kind], timed
        self.manager = signed_in(User.objects.get_or_create(username="manager", is_admin=True, is_analyst=True)[0])
        person, _ = User.objects.get_or_create(username="expert", is_expert=True)
        person.sites.set(Site.objects.all())
        self.expert, self.expert_id = signed_in(person), str(person.public_id)
        self.ids: dict[str, Any] = {}
        """What fills the places in a route's path, such as `extract_id`."""

    def address(self, route: str) -> str:
        return reverse(route, kwargs={place: self.ids[place] for place in PLACES[route]})

    def send(self, method: str, route: str, body: dict[str, Any] | None = None, query: str = "") -> Any:
        """Returns any answer, with all of its `body` read. A list of paths in the body is uploaded."""
        client = self.expert if TABLE[route][method] == "expert" else self.manager
        body, options = dict(body or {}), {}
        with ExitStack() as stack:
            uploaded = body.keys() & {"file", "files"}
            for name in uploaded:
                body[name] = [stack.enter_context(Path(path).open("rb")) for path in body[name]]
            if interface_of(route) == "API" and method != "GET" and not uploaded:
                options = {"content_type": "application/json"}
            elif route.startswith("review:desk") and method == "POST":
                options = {"headers": {"Desk-Only": "1"}}
            start = self.timed.clock()
            response = getattr(client, method.lower())(self.address(route) + query, body, **options)
            response.body = response.getvalue()
            response.seconds = self.timed.clock() - start
        if not response.streaming:
            self.timed.note_request(f"{method} {route}", response.seconds)
        return response

    def call(self, method: str, route: str, body: dict[str, Any] | None = None, query: str = "") -> Any:
        """Fails on a refusal, also on a form that comes back with errors."""
        response = self.send(method, route, body, query)
        assert response.status_code < 400, (route, response.status_code, response.body[-2000:])
        assert response.streaming or b'aria-invalid="true"' not in response.body, route
        return response

    def listed(self, route: str) -> list[Any]:
        return self.call("GET", route).json()["results"]

    def use(self, feature: str, method: str, route: str, body: dict[str, Any] | None = None, query: str = "") -> Any:
        """Time a request. The jobs that it starts are timed apart."""
        response = self.timed(feature, interface_of(route), partial(self.call, method, route, body, query))
        self.time_jobs(feature)
        return response

    def time_jobs(self, feature: str) -> None:
        if has_jobs():
            self.timed(feature, "jobs", finish_jobs)
