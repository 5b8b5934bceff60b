"""The TNM classifications of a source's columns. A clinical category is never checked with a pathological one."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, get_args

from scoring.oncology import tnm
from scoring.records.settings import RecordSettings, Staging
from scoring.records.understood import NOTHING, Source, parts_of_cell, sources_of

RESECTED_T = "resected_t"
"""Stands beside the meanings in a clinical classification: the pathological T of the same tumour."""
KIND = "tnm_kind"
"""Stands beside the meanings in a set of T, N and M: c or p where its columns are clinical or pathological."""

_SHARED = ("tnm_edition", "y_symbol")
_CATEGORIES = ("t", "n", "m", "t_prefix", "n_prefix", "m_prefix", *_SHARED)
_SUMMARIES = ("stage", "metastasis_site")
TNM_MEANINGS = frozenset({*_CATEGORIES, *_SUMMARIES, RESECTED_T, KIND})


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
    shared[KIND] = Source((), lambda _: staging[:1], (NOTHING,))
    for row in zip_longest(*(staged[meaning] for meaning in _CATEGORIES)):
        own = {meaning: source for meaning, source in zip(_CATEGORIES, row, strict=True) if source}
        yield Classification(staging, own, dict(shared))
    for cell in staged["tnm"]:
        leading, other = parts_of_cell(cell)
        yield Classification(staging, leading, dict(shared))
        yield Classification(staging, other, shared | {RESECTED_T: leading["t"]})


def _summary(meaning: str, summary: Source, sets: Sequence[Classification]) -> Classification:
    """What a stage or a site of metastasis may sum up. Its T, N and M each list the categories that it may rest on.

    A stage of no stated kind may rest on either classification. M is taken from both for any stage, since pT and pN
    with cM make a pathological stage, and pM1 may count in a clinical one. It need not, since surgery may have
    found it.
    """
    fitting = [each for each in sets if not summary.staging or each.staging in (summary.staging, "")]

    def sources(among: Sequence[Classification], *names: str) -> list[Source]:
        found = ((each.borrowed | each.own).get(name) for each in among for name in names)
        return list(dict.fromkeys(filter(None, found)))

    kind = Source((), lambda value: tnm.stage_prefix(value)[-1:].strip("y") or summary.staging[:1], (summary,))
    borrowed = {
        letter: _candidates(letter, kind, found)
        for letter in "tnm"
        if (found := sources(sets if letter == "m" else fitting, letter))
    }
    if editions := sources(fitting, "tnm_edition"):
        borrowed["tnm_edition"] = Source((), _agreed, tuple(editions))
    if marked := sources(fitting, "t", "t_prefix", "y_symbol"):
        borrowed["y_symbol"] = Source((), _y_symbol, tuple(marked))
    return Classification(summary.staging, {meaning: summary}, borrowed)


def _candidates(letter: str, kind: Source, sources: list[Source]) -> Source:
    def read(wanted: str, *values: str) -> str:
        known, own = [], []
        for value, source in zip(values, sources, strict=True):
            if (category := tnm.category(value)) not in ("", "x"):
                known.append(category)
                stated = source.staging[:1] or tnm.category_prefix(value.lstrip("y"), "", "").replace("u", "c")[-1:]
                if not wanted or stated in (wanted, ""):
                    own.append(category)
        is_open = letter == "m" and (own or wanted != "c") and not any(category.startswith("1") for category in own)
        return " ".join(sorted(set(known if is_open else own)))

    return Source(tuple(dict.fromkeys(name for source in sources for name in source.fields)), read, (kind, *sources))


def _agreed(*values: str) -> str:
    stated = set(filter(None, values))
    return stated.pop() if len(stated) == 1 else ""


def _y_symbol(*values: str) -> str:
    return "y" if any(value.startswith("y") for value in values) else ""
