"""The list of findings that goes back to the registry."""

from collections.abc import Callable
from functools import partial
from typing import IO, Any

import pandas as pd
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.grouping import grouping_columns, grouping_values
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.queries.archive import archive_download
from reviewapp.findings.queries.content import contents_of, spelled_out
from reviewapp.findings.queries.references import Reference
from reviewapp.findings.queries.returned import is_read_column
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
_OF_QUERY = ["record", "reason", "proposed", "question", "replied_value", "replied_text", "query_reference"]


def correction_list(findings: list[Finding]) -> pd.DataFrame:
    rows = [
        (
            finding.source_id,
            "|".join(finding.fields),
            spelled_out(finding.values, " | "),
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


def split_columns(index: Index) -> list[str]:
    return list(dict.fromkeys([*index.columns, *grouping_columns(index.extract)]))


def download_corrections(
    *, actor: User, index: Index, findings: list[Finding], file_type: str, split_by: str = "", for_pages: bool = False
) -> FileResponse:
    table, write = correction_list(findings).join(_query_columns(index, findings)), WRITERS[file_type]
    if not _ids_suffice(index, findings):
        table.insert(1, "row", [finding.row + 1 for finding in findings])
    if split_by:
        parts = {value: partial(write, part) for value, part in _parts(table, index, findings, split_by).items()}
        response = archive_download("corrections", file_type, parts, for_pages=for_pages)
    else:
        response = download(f"corrections.{file_type}", partial(write, table))
    details: dict[str, Any] = {"findings": len(findings), "type": file_type, "split_by": split_by}
    EXPORTED.record(actor, index.extract, source=index.extract.source, record_ids=table["source_id"], **details)
    return response


def _query_columns(index: Index, findings: list[Finding]) -> pd.DataFrame:
    now = timezone.now()
    cells = [
        (
            spelled_out(content.record, " | "),
            " ".join(content.reasons),
            spelled_out(content.proposals, " | "),
            "\n".join(content.questions),
            content.reply.right_value if content.reply else "",
            content.reply.text if content.reply else "",
            Reference.of(content.query, now, content.query.status).text(index.extract.source),
        )
        for content in contents_of(index, [finding.query for finding in findings])
    ]
    return pd.DataFrame(cells, columns=_OF_QUERY, dtype=str)


def _ids_suffice(index: Index, findings: list[Finding]) -> bool:
    """Whether each finding has an id that no other record has."""
    ids = {finding.source_id for finding in findings}
    namesakes = pd.Index(index.id_keys).isin(index.id_keys[[finding.row for finding in findings]])
    return "" not in ids and namesakes.sum() == len(ids)


def _parts(table: pd.DataFrame, index: Index, findings: list[Finding], column: str) -> dict[str, pd.DataFrame]:
    if (of_all := grouping_values(index, column)) is None:
        raise InputError("The extract has no column “%(column)s” to split by.", column=column)
    values = of_all.iloc[[finding.row for finding in findings]].astype(str)
    # A registry's own column "status" must not be read as ours when the list comes back.
    is_taken = is_read_column(column) or column.strip().lower() in table
    table.insert(1, "split_by" if is_taken else column, values.array)
    return {str(value): part for value, part in table.groupby(values.to_numpy())}
