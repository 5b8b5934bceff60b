"""What only one kind has: the rules, relations and quality of tumour records, and the ranges of observations."""

from pathlib import Path

from walkthrough.team import Team

OWN_RULE = {
    "conditions": [{"column": "grade", "test": "is_missing"}, {"column": "sex", "test": "is_present"}],
    "message": "The grade is missing.",
    "severity": "warning",
}


def use_own_features(team: Team, folder: Path) -> None:
    if team.kind.name == "records":
        _check_quality(team)
        _use_relations(team)
        _use_rules(team, folder)
    if team.kind.name == "observations":
        accepted = {"code": "Sodium", "unit": "mmol/L", "low": 110, "high": 170}
        team.use("Accept a range", "PUT", "observations:api-accepted-ranges", accepted)


def _check_quality(team: Team) -> None:
    team.use("The overview of quality", "GET", "records:glance")
    team.use("The overview of quality", "GET", "records:api-overview")
    hospital = f"?reporter={team.listed('records:api-reporters')[0]['id']}"
    for feature, query in (("The director’s report", ""), ("A hospital’s report", hospital)):
        team.use(feature, "GET", "records:quality-report", query=query)
        team.use(feature, "GET", "records:api-quality-report", query=query)
    for found in team.listed("records:api-breaks")[:1]:
        team.ids["break_id"] = found["id"]
        team.use("Decide on a break", "POST", "records:break", {"status": "queried", "note": "Is there a new form?"})
        team.use(
            "Decide on a break", "PUT", "records:api-break", {"status": "explained", "note": "Yes.", "seen": "queried"}
        )


def _use_relations(team: Team) -> None:
    adoptable = [relation for relation in team.listed("records:api-relations") if relation["is_adoptable"]]
    routes = ["records:relations-adopt", "records:api-relation-adopt"]
    for relation, route in zip(adoptable, routes, strict=False):
        team.ids["relation_key"] = relation["key"]
        team.use("Adopt a relation", "POST", route)
    if adoptable:
        team.use("Switch a relation", "POST", "records:relations-switch")
        team.use("Switch a relation", "POST", "records:api-relation-switch", {"on": True})


def _use_rules(team: Team, folder: Path) -> None:
    team.use("Try an own rule", "POST", "records:api-rule-preview", {"conditions": OWN_RULE["conditions"]})
    team.ids["rule_id"] = team.use("Save it", "POST", "records:api-rules", OWN_RULE).json()["id"]
    (path := folder / "rules.json").write_bytes(team.call("GET", "records:api-rule-file").body)
    team.use("Upload own rules", "POST", "records:rules-file", {"file": [path]})
    team.use("Upload own rules", "POST", "records:api-rule-file", {"file": [path]})
    key = next(rule["key"] for rule in team.listed("records:api-rules") if not rule["own"])
    team.use("Switch a rule", "POST", "records:rules-switch", {"key": key})
    team.use("Switch a rule", "POST", "records:api-rule-switch", {"key": key, "on": True})
