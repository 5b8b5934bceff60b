"""An extract's relations as two tables: one row for each relation, and one for each exception."""

import json
from collections.abc import Sequence
from typing import NamedTuple
from uuid import uuid4

import msgspec
import numpy as np
import pandas as pd

from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.extracts.storage import read_rows, read_table, write_table
from reviewapp.kinds.records.relations.models import LearnedRelations
from scoring.messages import Message
from scoring.records.relations import RelationDetector
from scoring.records.relations.listing import list_relations
from scoring.records.rules import Condition

_LISTED = ["key", "form", "columns", "records", "description", "message", "is_adoptable", "start", "stop"]


class StoredRelation(NamedTuple):
    key: str
    form: str
    columns: list[str]
    records: int
    description: Message
    message: Message
    """What is wrong with an exception."""
    is_adoptable: bool
    rows: np.ndarray
    """The rows of its exceptions, the firmest first."""
    start: int
    """The place of the first of them in the table of exceptions."""


def write_relations(extract: Extract, detector: RelationDetector) -> dict[str, str]:
    """The paths for `LearnedRelations`. The relation with the firmest exception comes first."""
    data = StoredIndex(extract).attributes(detector.columns_for(detector.listed_relations()))
    listed = list_relations(detector, data, extract.created_at.date())
    relations, rows, reasons = [], [np.empty(0, np.int64)], list[str | None]()
    for each in sorted(listed, key=lambda each: (-each.firmness, -len(each.rows), -each.relation.records)):
        relation, draft, start = each.relation, each.draft, len(reasons)
        rows.append(each.rows)
        reasons += [*map(_as_json, each.reasons), *[None] * (len(each.rows) - len(each.reasons))]
        relations.append(
            {
                "key": relation.key,
                "form": relation.form,
                "columns": list(relation.columns),
                "records": relation.records,
                "description": _as_json(each.description),
                "message": _as_json(draft.message),
                "is_adoptable": bool(draft.conditions),
                "start": start,
                "stop": len(reasons),
                "conditions": msgspec.json.encode(draft.conditions).decode(),
            }
        )
    exceptions = pd.DataFrame({"row": np.concatenate(rows), "reason": pd.array(reasons, "str")})
    folder = f"{extract.prefix}/relations/{uuid4()}"
    return {
        "relations_path": write_table(
            f"{folder}/relations.parquet", pd.DataFrame(relations, columns=[*_LISTED, "conditions"])
        ),
        "exceptions_path": write_table(f"{folder}/exceptions.parquet", exceptions),
    }


def read_relations(learned: LearnedRelations) -> list[StoredRelation]:
    rows = read_table(learned.exceptions_path, ["row"])["row"].to_numpy()
    table = read_table(learned.relations_path, _LISTED)
    return [
        StoredRelation(
            key=each["key"],
            form=each["form"],
            columns=list(each["columns"]),
            records=each["records"],
            description=_from_json(each["description"]),
            message=_from_json(each["message"]),
            is_adoptable=each["is_adoptable"],
            rows=rows[each["start"] : each["stop"]],
            start=each["start"],
        )
        for each in table.to_dict("records")
    ]


def read_conditions(learned: LearnedRelations, relation: StoredRelation) -> tuple[Condition, ...]:
    [stored] = read_table(learned.relations_path, ["conditions"], only=("key", [relation.key]))["conditions"]
    return msgspec.json.decode(stored, type=tuple[Condition, ...])


def read_reasons(learned: LearnedRelations, relation: StoredRelation, places: Sequence[int]) -> list[Message]:
    """The reasons of the exceptions at these places among the relation's."""
    stored = read_rows(learned.exceptions_path, np.add(places, relation.start), ["reason"])["reason"]
    return [_from_json(reason) if isinstance(reason, str) else relation.message for reason in stored]


def _as_json(message: Message) -> str:
    return json.dumps(message.to_json(), default=np.generic.item)


def _from_json(stored: str) -> Message:
    return Message.from_json(json.loads(stored))
