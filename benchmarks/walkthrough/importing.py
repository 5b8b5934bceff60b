"""From files to extracts: the preview, other forms, settings, the next month's delivery, and deletion."""

from pathlib import Path

from walkthrough.inputs import Files
from walkthrough.team import Team


def import_first(team: Team, files: Files) -> None:
    upload = team.use("Upload and preview", "POST", "extracts:api-uploads", _upload(team, files.first)).json()
    team.ids |= {"upload_id": upload["id"], "extract_id": upload["id"]}
    team.use("Read the preview", "GET", "extracts:upload")
    team.use("Read the preview", "GET", "extracts:api-upload")
    team.use("Import", "POST", "extracts:api-upload-accept")
    team.ids["source_id"] = team.call("GET", "extracts:api-extract").json()["source_id"]


def preview_other_form(team: Team, form: str, paths: list[Path]) -> None:
    upload = team.use(f"Upload and preview {form}", "POST", "extracts:api-uploads", _upload(team, paths)).json()
    team.ids["upload_id"] = upload["id"]
    assert team.call("GET", "extracts:api-upload").json()["state"] == "preview"
    team.call("DELETE", "extracts:api-upload")


def give_settings(team: Team) -> None:
    settings = team.call("GET", "extracts:api-source-settings").json()
    team.use("Give a source settings", "PUT", "extracts:api-source-settings", {"settings": settings})
    if team.kind.name == "records":
        team.use("Find more meanings", "POST", "extracts:more-meanings")
        team.use("Find more meanings", "POST", "extracts:api-more-meanings")


def deliver_next_month(team: Team, files: Files) -> None:
    """Its jobs import, rank and move the worklist on. The older extract is then deleted."""
    body = {"files": files.next_month, "delivery": "additions"}
    response = team.use("Next month’s additions", "POST", "extracts:next-file", body)
    older, newer = team.ids["extract_id"], response.url.split("/")[-2]
    team.ids["extract_id"] = newer
    (worklist,) = team.listed("review:api-worklists")
    assert worklist["state"] == "open"
    for route in ("findings:changes", "findings:api-changes"):
        team.use("What has changed since", "GET", route)
    team.ids["extract_id"] = older
    team.use("Delete the older extract", "POST", "extracts:delete", {"understood": "on"})
    team.ids["extract_id"] = newer


def delete_last(team: Team) -> None:
    team.use("Delete the last extract", "DELETE", "extracts:api-extract")


def _upload(team: Team, paths: list[Path]) -> dict[str, object]:
    return {"file": paths, "kind": team.kind.name, "preview": True}
