"""The TNM classifications of a source's columns. A clinical category is never checked with a pathological one."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, get_args

from scoring.oncology import tnm
from scoring.records.settings import RecordSettings, Staging
from scoring.records.understood import Source, parts_of_cell, sources_of

RESECTED_T = "resected_t"
"""Stands beside the meanings in a clinical classification: the pathological T of the same tumour."""

_SHARED = ("tnm_edition", "y_symbol")
_CATEGORIES = ("t", "n", "m", "t_prefix", "n_prefix", "m_prefix", *_SHARED)
_SUMMARIES = ("stage", "metastasis_site")
TNM_MEANINGS = frozenset({*_CATEGORIES, *_SUMMARIES, RESECTED_T})


class Classification(NamedTuple):
    staging: Staging
    own: dict[str, Source]
    """The source of each meaning. A rule that reads none of these is not applied to the classification."""
    borrowed: dict[str, Source]


def classifications(settings: RecordSettings) -> list[Classification]:
    """One for each set of T, N and M, and one for each stage group or site of metastasis."""
    sources = {meaning: sources_of(meaning, settings) for meaning in (*_CATEGORIES, *_SUMMARIES, "tnm")}
    sets = [each for staging in get_args(Staging) for each in _sets(staging, sources)]
    resected = next((each.own["t"] for each in sets if each.staging == "pathological" and "t" in each.own), None)
    for each in sets:
        if resected and each.staging == "clinical":
            each.borrowed[RESECTED_T] = resected
    return sets + [_summary(meaning, source, sets) for meaning in _SUMMARIES for source in sources[meaning]]


def _sets(staging: Staging, sources: dict[str, list[Source]]) -> Iterator[Classification]:
    staged = {meaning: [source for source in found if source.staging == staging] for meaning, found in sources.items()}
    shared = {
        meaning: found[0]
        for meaning in _SHARED
        if (found := staged[meaning] or [source for source in sources[meaning] if not source.staging])
    }
    for row in zip_longest(*(staged[meaning] for meaning in _CATEGORIES)):
        own = {meaning: source for meaning, source in zip(_CATEGORIES, row, strict=True) if source}
        yield Classification(staging, own, dict(shared))
    for cell in staged["tnm"]:
        leading, other = parts_of_cell(cell)
        yield Classification(staging, leading, dict(shared))
        yield Classification(staging, other, shared | {RESECTED_T: leading["t"]})


def _summary(meaning: str, source: Source, sets: Sequence[Classification]) -> Classification:
    """A stage of no stated kind may sum up either classification, so it meets only what they agree on."""
    fitting = [each.borrowed | each.own for each in sets if not source.staging or each.staging in (source.staging, "")]
    found = {name: list(dict.fromkeys(each[name] for each in fitting if name in each)) for name in _CATEGORIES}
    return Classification(source.staging, {meaning: source}, {name: _agreed(of) for name, of in found.items() if of})


def _agreed(sources: list[Source]) -> Source:
    def read(*values: str) -> str:
        stated = {(tnm.category(value) or value)[:1]: value for value in values if value}
        stated.pop("x", None)
        return next(iter(stated.values())) if len(stated) == 1 else ""

    fields = tuple(dict.fromkeys(name for source in sources for name in source.fields))
    return sources[0] if len(sources) == 1 else Source(fields, read, tuple(sources))
