"""Which column of a table holds what."""

from scoring.messages import translatable
from scoring.reading import Table
from scoring.values.headers import columns_by_header
from scoring.values.roles import Columns, Roles

ROLES = Roles(
    {
        "text": translatable("The report’s text"),
        "id": translatable("Report id"),
        "patient": translatable("Patient id"),
        "er": translatable("Coded ER status"),
        "pr": translatable("Coded PR status"),
        "her2": translatable("Coded HER2 status"),
    },
    required=("text",),
    advice=translatable("Give one row for each report, with a column called “text”."),
)

_HEADERS = {
    "her2": [r"^her ?2( neu)?( status)?$", r"(her|хер) ?2.*(status|final|summary)", r"\b(her|хер) ?2|erb ?b ?2"],
    "er": [r"^(er|ер)( status)?$", r"\b(er|ер)\b|strogen|естроген"],
    "pr": [r"^(pr|pg ?r|пр)( status)?$", r"\b(pr|pg ?r|пр)\b|progesteron|прогестерон"],
    "id": [r"^id$", r"(report|befund|document|note|case|accession) ?(id|no|nr|number|nummer)\b", r"^file( ?name)?$"],
    "patient": [r"^(patient|person|subject|пациент)(en)?( ?(id|no|nr|number|nummer|barcode))?$", r"^(mrn|pat ?id)$"],
    "text": [r"^(text|текст)$", r"text$|текст", r"^(report|befund|bericht|note|епикриза)$"],
}
_SAMPLE = 1_000


def propose_columns(table: Table, settled: Columns) -> Columns:
    """Without a telling header, the text is the column with the most words."""
    columns = columns_by_header(table.frame, _HEADERS, settled)
    if "text" not in columns:
        free = [name for name in table.frame if name not in columns.values()]
        gaps = {name: table.frame[name].head(_SAMPLE).astype("str").str.count(r"\s").mean() for name in free}
        if wordy := [name for name in free if gaps[name] >= 2]:
            columns["text"] = max(wordy, key=gaps.__getitem__)
    return columns
