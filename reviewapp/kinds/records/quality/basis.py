"""What a quality check rests on: the extract's settings, its source's rules, and the reporter and time columns."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import msgspec

from reviewapp.extracts.models import Extract
from reviewapp.extracts.reporters import reporter_column
from reviewapp.kinds.records.quality.results import FORMAT
from reviewapp.kinds.records.rules.models import OwnRule, SwitchedOff
from reviewapp.kinds.records.stored import record_settings
from scoring.records.quality.axes import usual_time_column
from scoring.records.rules.built_in import book_digest


class Basis(NamedTuple):
    rules: str
    everything: str


def bases(extracts: Sequence[Extract]) -> list[Basis]:
    """A digest for each extract, with two queries in all."""
    sources, rules = [extract.source_id for extract in extracts], defaultdict(list)
    for own in OwnRule.objects.filter(source__in=sources).defer("shaped_by"):
        rules[own.source_id].append(own.version)
    for source_id, key in SwitchedOff.objects.filter(source__in=sources).values_list("source", "key"):
        rules[source_id].append(key)
    return [_basis(extract, _digest(FORMAT, book_digest(), rules[extract.source_id])) for extract in extracts]


def _basis(extract: Extract, rules: str) -> Basis:
    source = extract.source
    uses = sorted(source.column_uses.items())
    return Basis(rules, _digest(rules, extract.settings_id, source.reporter_column, source.time_column, uses))


def _digest(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()


def offered_columns(extract: Extract) -> list[str]:
    """The columns that can name the reporter or the time: all that are kept, but the ids of records and patients."""
    settings, uses = record_settings(extract.settings), extract.source.column_uses
    ids = {settings.id_column, settings.patient_column}
    kept = settings.named("variable", "number", "unscored")
    return [name for name in kept if name not in ids and uses.get(name) != "dropped"]


def axes_of(extract: Extract) -> tuple[str, str]:
    """The reporter's and the time's column, each "" if the extract has none."""
    time = extract.source.time_column or usual_time_column(record_settings(extract.settings))
    offered = offered_columns(extract)
    reporter, time = (name if name in offered else "" for name in (reporter_column(extract), time))
    return reporter, time
