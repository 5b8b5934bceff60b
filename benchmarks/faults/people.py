"""Experts and an admin who go on working through the API, whatever happens to the product."""

import json
import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

import requests

from scoring.simulate.registry import simulate_registry
from tests.running import Product, wait_until

SECONDS_FOR_A_VERDICT = 2


def inside(product: Product, call: str) -> Any:
    return json.loads(product.python(f"from benchmarks.faults import inside; inside.{call}"))


class Stopped(Exception):
    pass


class Team:
    def __init__(self, product: Product, experts: int, items: int, *, worklist: bool = False, mark: str = "") -> None:
        """The ids of its records and the notes of its verdicts begin with the `mark`."""
        self.address, self.mark = product.address, mark
        self.cast = inside(product, f"prepare({experts}, {items}, {worklist}, {mark!r})")
        self.server_errors: list[str] = []
        self.is_deleting = False
        self.acknowledged: list[str] = []
        """Each verdict has a note of its own, which lands here once the product has said that it is saved."""
        self.stopping = threading.Event()

    @contextmanager
    def at_work(self, *, importing: bool) -> Iterator[None]:
        self.stopping.clear()
        with ThreadPoolExecutor(len(self.cast["experts"]) + 1) as threads:
            people = [threads.submit(self._review, token) for token in self.cast["experts"]]
            people += [threads.submit(self._keep_importing)] if importing else []
            try:
                yield
            finally:
                self.stopping.set()
        self.stopping.clear()
        for person in people:
            person.result()

    def call(self, method: str, path: str, token: str = "", **options: Any) -> Any:
        """Repeats the request until the product answers it."""
        headers = {"Authorization": f"Bearer {token or self.cast['manager']}"}
        while not self.stopping.is_set():
            with suppress(requests.RequestException):
                response = requests.request(
                    method, f"{self.address}/api/{path}", headers=headers, timeout=60, **options
                )
                if response.status_code == 404 and self.is_deleting and token:
                    raise Stopped
                if response.status_code < 500:
                    assert response.ok, (path, response.text)
                    return response.json() if response.content else None
                if response.status_code != 503:
                    self.server_errors.append(f"{method} {path}")
            self.stopping.wait(random.uniform(0.5, 1.5))
        raise Stopped

    def upload(self, size: int) -> dict[str, Any]:
        file = simulate_registry(size, random.randrange(10**6))[0].to_csv(index=False)
        upload = self.call("POST", "uploads/", data={"preview": False}, files={"file": ("next.csv", file)})
        while upload["state"] == "working":
            time.sleep(0.5)
            upload = self.call("GET", f"uploads/{upload['id']}/")
        return upload

    def rank(self, extract: str, detector: str) -> dict[str, Any]:
        return self.ended(self.call("POST", f"extracts/{extract}/rankings/", json={"detector": detector})["job"])

    def delete_extract(self) -> None:
        """Its experts go on until they are told that it is gone."""
        self.is_deleting = True
        self.call("DELETE", f"extracts/{self.cast['extract']}/")

    def wait_for_verdicts(self, count: int) -> None:
        wanted = len(self.acknowledged) + count
        wait_until(lambda: len(self.acknowledged) >= wanted)

    def ended(self, job: dict[str, Any]) -> dict[str, Any]:
        while job["state"] in ("queued", "running"):
            time.sleep(0.5)
            job = self.call("GET", f"jobs/{job['id']}/")
        return job

    def _review(self, token: str) -> None:
        review = f"reviews/{self.cast['review']}"
        with suppress(Stopped):
            desk = self.call("POST", f"{review}/next/", token)
            while not self.stopping.wait(random.uniform(0, 2 * SECONDS_FOR_A_VERDICT)):
                if not desk["item"]:
                    desk = self.call("POST", f"{review}/next/", token)
                    continue
                verdict = {"answer": random.choice(["plausible", "implausible"]), "note": self.mark + uuid4().hex}
                desk = self.call("PUT", f"{review}/items/{desk['item']['id']}/verdict/", token, json=verdict)
                self.acknowledged.append(verdict["note"])

    def _keep_importing(self) -> None:
        """Does not wait for a ranking, so that an import and a ranking run side by side."""
        with suppress(Stopped):
            while not self.stopping.wait(2):
                if (upload := self.upload(20_000))["state"] == "imported":
                    self.call("POST", f"extracts/{upload['id']}/rankings/", json={"detector": "fpof"})
