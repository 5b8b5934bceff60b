"""Times verdicts beside Label Studio, with 21,000 simulated records loaded and a study of 3,000 of them.

    python benchmarks/reviewing.py [--no-peer]

Needs Linux, Chromium, and PostgreSQL's and Redis's programs.
"""

import argparse
import json
import secrets
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median
from typing import NamedTuple

import requests
from common import print_table
from label_studio_peer import VERSION, running_label_studio
from playwright.sync_api import Page, sync_playwright
from set_ups import set_up

from scoring.simulate.registry import simulate_registry
from tests.running import CHROMIUM, CHROMIUM_FLAGS

RECORDS, ITEMS, EXPERTS, SECONDS = 21_000, 3_000, 8, 10
MOST_FOR_AN_EXPERT = 350
"""A fast machine stops here, before `SECONDS`, or no item would be left for the key presses."""
PREPARE = f"""
import json
from django.test import Client
from reviewapp.accounts.models import Site, User
from reviewapp.accounts.services.tokens import make_token
from reviewapp.jobs.running import run_now
from reviewapp.review.studies.services import draw_study
from tests.pipeline import make_extract, simulated
team = [User.objects.create(username=f"expert-{{number}}", is_expert=True) for number in range({EXPERTS})]
for expert in team:
    expert.sites.set(Site.objects.all())
manager = User.objects.create(username="manager", is_admin=True, is_analyst=True)
extract = make_extract(manager, simulated({RECORDS})[0])
study = draw_study(actor=manager, extract=extract, name="Study", random_size={ITEMS})
run_now(study.job)
client = Client()
client.force_login(team[0])
tokens = [make_token(actor=expert, name="benchmark") for expert in team]
print(json.dumps([str(study.public_id), tokens, client.cookies["sessionid"].value]))
"""
# Measured inside the page, from the key that submits to the first frame in which the item is another.
STOPWATCH = """([key, shown]) => {
    const current = () => document.querySelector(shown)?.textContent, before = current();
    window.took = new Promise(resolve => window.addEventListener("keydown", event => {
        const check = () => current() && current() !== before
            ? resolve(performance.now() - event.timeStamp) : requestAnimationFrame(check);
        if (event.key === key) requestAnimationFrame(check);
    }, {capture: true}));
}"""
LABEL_CONFIG = """<View><Text name="text" value="$text"/>
<Choices name="verdict" toName="text"><Choice value="plausible"/><Choice value="implausible"/></Choices></View>"""


class Tool(NamedTuple):
    name: str
    experts: list[Callable[[], None]]
    """Each call saves a verdict and takes that expert's next item."""
    url: str
    session: str
    shown: str
    keys: list[str]


@contextmanager
def plausibly(name: str) -> Iterator[Tool]:
    with set_up(name) as running:
        study, tokens, session = json.loads(running.product.python(PREPARE))
        review = f"{running.product.address}/api/reviews/{study}"

        def expert(token: str) -> Callable[[], None]:
            api = requests.Session()
            api.headers["Authorization"] = f"Bearer {token}"
            desk = api.post(f"{review}/next/").json()

            def judge() -> None:
                response = api.put(f"{review}/items/{desk['item']['id']}/verdict/", json={"answer": "plausible"})
                response.raise_for_status()
                desk.update(response.json())

            return judge

        page = review.replace("/api/", "/") + "/"
        yield Tool(f"Plausibly, {name}", list(map(expert, tokens)), page, session, ".fields", ["1"])


@contextmanager
def label_studio() -> Iterator[Tool]:
    with running_label_studio() as (_, address, api):
        project = api.post(f"{address}/api/projects/", json={"title": "Study", "label_config": LABEL_CONFIG}).json()[
            "id"
        ]
        records = simulate_registry(RECORDS)[0].head(ITEMS).to_dict("records")
        api.post(f"{address}/api/projects/{project}/import", json=[{"text": json.dumps(record)} for record in records])
        choice = {"from_name": "verdict", "to_name": "text", "type": "choices", "value": {"choices": ["plausible"]}}

        def signed_up(number: int) -> requests.Session:
            session = requests.Session()
            session.get(f"{address}/user/signup/")
            form = {"email": f"expert-{number}@example.org", "password": secrets.token_hex(12)}
            session.post(f"{address}/user/signup/", form | {"csrfmiddlewaretoken": session.cookies["csrftoken"]})
            return session

        def expert(session: requests.Session) -> Callable[[], None]:
            task = session.get(f"{address}/api/projects/{project}/next/").json()

            def judge() -> None:
                session.post(
                    f"{address}/api/tasks/{task['id']}/annotations/", json={"result": [choice]}
                ).raise_for_status()
                response = session.get(f"{address}/api/projects/{project}/next/")
                response.raise_for_status()
                task.update(response.json())

            return judge

        sessions = [signed_up(number) for number in range(EXPERTS)]
        page, cookie = f"{address}/projects/{project}/data?labeling=1", sessions[0].cookies["sessionid"]
        yield Tool(
            f"Label Studio {VERSION}",
            list(map(expert, sessions)),
            page,
            cookie,
            ".lsf-htx-richtext",
            ["1", "Control+Enter"],
        )


def milliseconds(judge: Callable[[], None]) -> float:
    start = time.perf_counter()
    judge()
    return 1000 * (time.perf_counter() - start)


def verdicts_a_second(tool: Tool) -> tuple[float, int]:
    """Also returns how many requests failed."""
    start = time.perf_counter()

    def work(judge: Callable[[], None]) -> tuple[int, int]:
        saved = failed = 0
        while time.perf_counter() - start < SECONDS and saved < MOST_FOR_AN_EXPERT:
            try:
                judge()
                saved += 1
            except requests.HTTPError:
                failed += 1
        return saved, failed

    with ThreadPoolExecutor(EXPERTS) as pool:
        saved, failed = map(sum, zip(*pool.map(work, tool.experts), strict=True))
    return saved / (time.perf_counter() - start), failed


def key_press(page: Page, tool: Tool) -> float:
    page.wait_for_timeout(400)
    page.evaluate(STOPWATCH, [tool.keys[-1].rpartition("+")[2], tool.shown])
    for key in tool.keys:
        page.keyboard.press(key)
    return page.evaluate("Promise.race([took, new Promise((_, refuse) => setTimeout(refuse, 20000))])")


def key_presses(tool: Tool) -> list[float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS).new_page()
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda outside: outside.abort())
        page.context.add_cookies([{"name": "sessionid", "value": tool.session, "domain": "127.0.0.1", "path": "/"}])
        page.goto(tool.url)
        page.wait_for_selector(tool.shown)
        return [key_press(page, tool) for _ in range(23)][3:]


def row(tool: Tool) -> list[object]:
    alone = median([milliseconds(tool.experts[0]) for _ in range(60)][10:])
    rate, failed = verdicts_a_second(tool)
    return [tool.name, f"{alone:.1f}", f"{median(key_presses(tool)):.0f}", f"{rate:.1f}", failed]


def rows(with_peer: bool) -> Iterator[list[object]]:
    for started in [plausibly("embedded"), plausibly("server"), *([label_studio()] if with_peer else [])]:
        with started as tool:
            yield row(tool)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--no-peer", action="store_true", help="leave Label Studio out")
    header = [
        "Tool",
        "Verdict and next item, ms",
        "Key press to next item, ms",
        "Verdicts a second, 8 experts",
        "Failed requests",
    ]
    print_table(header, rows(not parser.parse_args().no_peer))
