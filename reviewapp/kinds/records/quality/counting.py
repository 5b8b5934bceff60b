"""Counts an extract's problems and indicators, searches it for breaks, and finds what its delivery changed."""

from typing import Any

import msgspec
import pandas as pd

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.models import Extract
from reviewapp.extracts.withholding import extract_values
from reviewapp.kinds.records.quality.basis import axes_of
from reviewapp.kinds.records.quality.decisions import place_of
from reviewapp.kinds.records.quality.delivered import delivered_rows
from reviewapp.kinds.records.quality.problems import Problems
from reviewapp.kinds.records.quality.results import Glance, Gravity
from scoring.evaluation.breaks import Break
from scoring.messages import InputError, Message
from scoring.progress import Progress, part_of
from scoring.records.cleaning import cleaned
from scoring.records.kind import TABLE
from scoring.records.quality.breaks import breaks_of, records_without_period
from scoring.records.quality.tallies import count_indicators
from scoring.records.settings import RecordSettings

LARGEST_PROBLEMS = 5


def check_results(extract: Extract, progress: Progress) -> dict[str, str]:
    """Check an extract. Returns the result fields of its `QualityCheck`."""
    problems, (reporter, time) = Problems(extract), axes_of(extract)
    settings = msgspec.convert(extract_values(extract), RecordSettings)
    records = _records(problems, settings, [reporter, time])
    progress(0.2)
    failing = problems.rows() if problems.hits else None
    indicators = count_indicators(records, settings, by=reporter, time=time, failing=failing)
    breaks, why_no_breaks = _breaks(records, settings, reporter, time, part_of(progress, 0.4, 1))
    glance = Glance(
        rules_run=len(problems.hits),
        records={gravity: len(problems.rows(gravity=gravity)) for gravity in Gravity},
        largest=problems.largest(LARGEST_PROBLEMS),
        reporter_column=reporter,
        time_column=time,
        breaks=[place_of(each) for each in breaks],
        without_period=0 if why_no_breaks else records_without_period(records, settings, time),
        why_no_breaks=why_no_breaks,
    )
    results = {
        "glance_json": glance,
        "indicators_json": indicators,
        "breaks_json": breaks,
        "delivered_json": delivered_rows(extract),
    }
    return {name: msgspec.json.encode(result).decode() for name, result in results.items()}


def _records(problems: Problems, settings: RecordSettings, axes: list[str]) -> pd.DataFrame:
    """The cleaned columns that experts see, and the axes, which may be hidden. Of free text, only its presence."""
    names = list(dict.fromkeys([*(column.name for column in settings.shown), *filter(None, axes)]))
    texts = [c.name for c in settings.shown if c.why == "free_text" and not c.meaning and c.name not in axes]
    records = problems.index.attributes(set(names).difference(texts))
    records = records.join(problems.index.presence(texts)).filter(problems.index.columns)
    if unindexed := [name for name in names if name not in records]:
        table = ExtractData.of(problems.index.extract).tables[TABLE]
        return records.join(cleaned(table, settings, unindexed).reset_index(drop=True))
    return records


def _breaks(
    records: pd.DataFrame, settings: RecordSettings, reporter: str, time: str, progress: Progress
) -> tuple[list[Break], dict[str, Any] | None]:
    if not time:
        return [], Message("No column is known to place the records in time. Choose one.").to_json()
    try:
        return breaks_of(records, settings, by=reporter, time=time, progress=progress), None
    except InputError as error:
        return [], error.message.to_json()
