"""A study and a worklist: drawing, judging, changing one's mind, and sharing the work."""

import re
from itertools import cycle
from typing import Any

from walkthrough.team import Team, finish_jobs

VERDICTS = 10
LOOKED_AT_FOR_ALIKE = 15


def rank_and_study(team: Team) -> None:
    team.ids["ranking_id"] = team.use("Rank", "POST", "rankings:api-list").json()["id"]
    design = {"name": "Study", "rankings": [team.ids["ranking_id"]]}
    study = team.use("Draw a study", "POST", "review:api-studies", design).json()["id"]
    team.ids |= {"study_id": study, "review_id": study}
    _judge(team, "Verdict in a study")
    team.use("Close it, store the report", "POST", "review:api-close")


def work_on_worklist(team: Team) -> None:
    start = {"ranking": team.ids["ranking_id"]}
    worklist = team.use("Open a worklist", "POST", "review:api-worklists", start).json()["id"]
    team.ids |= {"worklist_id": worklist, "review_id": worklist}
    _judge(team, "Verdict in a worklist")
    team.time_jobs("Refill it")
    _propose_and_change(team)
    _answer_in_bulk(team)


def share_work(team: Team) -> None:
    record = _next_item(team)["hints"]["source_ids"][0]
    team.use(
        "Hand over a record", "POST", "review:worklist-handovers", {"expert": team.expert_id, "record_ids": record}
    )
    team.use("Hand over a record", "POST", "review:api-handovers", {"expert": team.expert_id, "record_ids": [record]})
    if team.kind.name == "records":
        team.use("Route by hospital", "POST", "review:worklist-routing", {"column": "hospital"})
        team.call("PUT", "review:api-routing", {"column": ""})
        finish_jobs()
        team.use("Route by hospital", "PUT", "review:api-routing", {"column": "hospital"})


def _verdict(team: Team, answer: str, *, as_form: bool = False) -> dict[str, Any]:
    details = {name: field.choices[-1][0] for name, field in team.kind.detail_fields.items() if field.required}
    if as_form:
        return {"answer": answer} | {f"details.{name}": value for name, value in details.items()}
    return {"answer": answer, "details": details}


def _next_item(team: Team) -> dict[str, Any]:
    finish_jobs()
    item = team.call("POST", "review:api-next").json()["item"]
    team.ids["item_id"] = item["id"]
    return item


def _judge(team: Team, feature: str) -> None:
    answers = cycle(answer.code for answer in team.kind.answers[:2])

    def through_the_page() -> None:
        page = team.call("POST", "review:desk-item", _verdict(team, next(answers), as_form=True))
        team.ids["item_id"] = re.findall('data-item="(.*?)"', page.text)[0]

    def through_the_api() -> None:
        desk = team.call("PUT", "review:api-verdict", _verdict(team, next(answers)))
        team.ids["item_id"] = desk.json()["item"]["id"]

    _next_item(team)
    team.timed(feature, "page", through_the_page, VERDICTS)
    team.timed(feature, "API", through_the_api, VERDICTS)


def _propose_and_change(team: Team) -> None:
    hints, (cleared, found) = _next_item(team)["hints"], (answer.code for answer in team.kind.answers[:2])
    finding = _verdict(team, found) | {"question": "Is this as in the chart?"}
    if team.kind.name == "records":
        finding |= {"fields": hints["suspect_fields"], "proposed": hints["proposed"]}
    team.use("Propose a value, and ask", "PUT", "review:api-verdict", finding)
    search = {"search": hints["source_ids"][0]}
    team.use("Find a verdict", "POST", "review:history", search)
    team.use("Find a verdict", "POST", "review:api-verdict-search", search)
    team.use("Change it", "POST", "review:desk-item", _verdict(team, cleared, as_form=True))
    team.use("Withdraw it", "DELETE", "review:api-verdict")
    _next_item(team)
    team.call("PUT", "review:api-verdict", _verdict(team, cleared))
    team.use("Change it", "PUT", "review:api-verdict", _verdict(team, found))
    team.use("Withdraw it", "POST", "review:desk-item", {"withdraw": "1"})


def _answer_in_bulk(team: Team) -> None:
    """Where the first items have none alike, nothing is timed."""
    found = team.kind.answers[1].code
    routes = ["review:api-alike", "review:desk-alike"]
    for _ in range(LOOKED_AT_FOR_ALIKE):
        if not _next_item(team)["hints"]["alike"]:
            team.call("POST", "review:api-skip")
            continue
        keys = [other["key"] for other in team.call("GET", "review:api-alike").json()]
        route = routes.pop()
        team.use("Answer all alike", "POST", route, _verdict(team, found, as_form=bool(routes)) | {"keys": keys})
        if not routes:
            return
