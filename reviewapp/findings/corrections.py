"""The list of findings that goes back to the registry."""

from collections.abc import Callable
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
from django.http import FileResponse
from django.utils.translation import gettext, gettext_lazy

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.selectors import Finding
from reviewapp.web.downloads import download
from scoring.messages import InputError
from scoring.writing import write_csv, write_xlsx

EXPORTED = Action(
    "findings.exported", gettext_lazy("Downloaded a correction list"), shows_scores=True, shows_records=True
)

WRITERS: dict[str, Callable[[pd.DataFrame, IO[bytes]], None]] = {
    "xlsx": lambda table, file: write_xlsx({gettext("Corrections"): table}, file),
    "csv": write_csv,
}
MOST_PARTS = 1000


def correction_list(findings: list[Finding]) -> pd.DataFrame:
    """An open finding's status is left empty, so that uploading an old list resets nothing."""
    rows = [
        (
            finding.source_id,
            "|".join(finding.fields),
            " | ".join(f"{name} = {value or gettext('(missing)')}" for name, value in finding.values.items()),
            finding.note,
            "" if finding.status == Status.OPEN else finding.status.value,
        )
        for finding in findings
    ]
    table = pd.DataFrame(rows, columns=["source_id", "fields", "values", "note", "status"], dtype=str)
    table = table.join(pd.DataFrame([finding.details for finding in findings], dtype=str).fillna(""))
    if any(simulated := [finding.simulated for finding in findings]):
        table["simulated"] = list(map(int, simulated))
    return table


def download_corrections(
    *, actor: User, index: Index, findings: list[Finding], file_type: str, split_by: str = ""
) -> FileResponse:
    table, write = correction_list(findings), WRITERS[file_type]
    if not _ids_suffice(index, findings):
        table.insert(1, "row", [finding.row + 1 for finding in findings])
    if split_by:
        parts = {f"{name}.{file_type}": part for name, part in _parts(table, index, findings, split_by).items()}
        response = download("corrections.zip", lambda file: _write_archive(parts, write, file))
    else:
        response = download(f"corrections.{file_type}", lambda file: write(table, file))
    details: dict[str, Any] = {"findings": len(findings), "type": file_type, "split_by": split_by}
    EXPORTED.record(actor, index.extract, source=index.extract.source, record_ids=table["source_id"], **details)
    return response


def _ids_suffice(index: Index, findings: list[Finding]) -> bool:
    """Whether each has an id that no other record has."""
    ids = {finding.source_id for finding in findings}
    namesakes = pd.Index(index.id_keys).isin(index.id_keys[[finding.row for finding in findings]])
    return "" not in ids and namesakes.sum() == len(ids)


def _parts(table: pd.DataFrame, index: Index, findings: list[Finding], column: str) -> dict[str, pd.DataFrame]:
    """Files of their own rather than sheets, so that no hospital is sent another's patients."""
    if column not in index.columns:
        raise InputError("The extract has no column “%(column)s” to split by.", column=column)
    values = index.attributes_at([finding.row for finding in findings], [column])[column].astype(str)
    if values.nunique() > MOST_PARTS:
        raise InputError("That would make more than %(most)s files. Split by another column.", most=MOST_PARTS)
    # A registry's own column "status" must not be read as ours when the list comes back.
    table.insert(1, "split_by" if column.strip().lower() in ("row", *table) else column, values.array)
    parts: dict[str, pd.DataFrame] = {}
    for value, part in table.groupby(values.to_numpy()):
        name = "corrections-" + ("".join(sign if sign.isalnum() else "_" for sign in value[:60]) or "missing")
        taken = name.casefold() in map(str.casefold, parts)
        parts[f"{name}-{len(parts)}" if taken else name] = part
    return parts


def _write_archive(
    parts: dict[str, pd.DataFrame], write: Callable[[pd.DataFrame, IO[bytes]], None], file: IO[bytes]
) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            with archive.open(name, "w") as member:
                write(part, member)
