"""Findings on their way to the reporters and back."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from tests.findings.workbooks import filled_in, packed, rows_in, unpacked
from walkthrough.team import Team

SEND, TAKE_BACK = "Download the workbooks", "Upload them, answered"


def send_and_answer(team: Team, folder: Path) -> None:
    team.use(SEND, "POST", "findings:workbooks")
    books = _workbooks(team.use(SEND, "POST", "findings:api-workbooks").body)
    for route, status in (("findings:queries", "unresolvable"), ("findings:api-status-file", "corrected")):
        answered = {name: _answered(book, status) for name, book in books.items()}
        (path := folder / "answered.zip").write_bytes(packed(answered))
        team.use(TAKE_BACK, "POST", route, {"file": [path]})
    assert team.listed("findings:api-replies")


def follow_record(team: Team) -> None:
    search = {
        "source_id": next(query["source_id"] for query in team.listed("findings:api-queries") if query["position"])
    }
    team.use("Find a record", "POST", "findings:find-record", search)
    found = team.use("Find a record", "POST", "findings:api-find-record", search).json()
    team.ids["position"] = found["positions"][0]
    team.use("Reopen it", "POST", "findings:api-reopen")


def _workbooks(download: bytes) -> dict[str, bytes]:
    """One reporter's workbook comes by itself, and several in a zip."""
    is_one = not any(name.endswith(".xlsx") for name in ZipFile(BytesIO(download)).namelist())
    return {"queries.xlsx": download} if is_one else unpacked(download)


def _answered(book: bytes, status: str) -> bytes:
    ids = (next(iter(row.values())) for row in rows_in(book))
    return filled_in(book, dict.fromkeys(ids, (status, "", f"We looked, and it is {status}.")))
