"""The TNM classifications of a source's columns. A clinical category is never checked with a pathological one."""

from collections.abc import Iterator, Sequence
from functools import partial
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
    summed_up = {staging: _summed_up(staging, sets) for staging in get_args(Staging)}
    summaries = ((meaning, source) for meaning in _SUMMARIES for source in sources[meaning])
    return sets + [_summary(meaning, source, summed_up[source.staging]) for meaning, source in summaries]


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


def _summed_up(staging: Staging, sets: Sequence[Classification]) -> dict[str, Source]:
    """What a stage or a site of metastasis may sum up. Its T, N and M each list the categories that it may rest on.

    A stage of no stated kind may rest on either classification. M is taken from both for any stage, since pT and pN
    with cM make a pathological stage, and pM1 may count in a clinical one. It need not, since surgery may have
    found it.
    """
    fitting = [each for each in sets if not staging or each.staging in (staging, "")]

    def sources(among: Sequence[Classification], *names: str) -> list[Source]:
        found = ((each.borrowed | each.own).get(name) for each in among for name in names)
        return list(dict.fromkeys(filter(None, found)))

    summed_up = {
        letter: _union([Source(each.fields, partial(_stated_category, each.staging), (each,)) for each in found])
        for letter in "tnm"
        if (found := sources(sets if letter == "m" else fitting, letter))
    }
    if editions := sources(fitting, "tnm_edition"):
        summed_up["tnm_edition"] = Source((), _agreed, tuple(editions))
    if marked := sources(fitting, "t", "t_prefix", "y_symbol"):
        summed_up["y_symbol"] = _union([Source((), _y_symbol, (each,)) for each in marked])
    return summed_up


def _summary(meaning: str, summary: Source, summed_up: dict[str, Source]) -> Classification:
    kind = Source((), lambda value: tnm.stage_prefix(value)[-1:].strip("y") or summary.staging[:1], (summary,))
    borrowed = {
        name: Source(source.fields, partial(_candidates, name), (kind, source)) if name in ("t", "n", "m") else source
        for name, source in summed_up.items()
    }
    return Classification(summary.staging, {meaning: summary}, borrowed)


def _union(sources: list[Source]) -> Source:
    """The different words of these sources, sorted. Two are joined at a time, since they have few combinations."""
    if len(sources) == 1:
        return sources[0]
    one, other = _union(sources[: len(sources) // 2]), _union(sources[len(sources) // 2 :])
    fields = tuple(dict.fromkeys((*one.fields, *other.fields)))
    return Source(fields, lambda *words: " ".join(sorted(set(" ".join(words).split()))), (one, other))


def _stated_category(staging: Staging, value: str) -> str:
    """A known category after the kind of its classification, such as “p:1a”, or “:1a” where none is stated."""
    if (category := tnm.category(value)) in ("", "x"):
        return ""
    return f"{staging[:1] or tnm.category_prefix(value.lstrip('y'), '', '').replace('u', 'c')[-1:]}:{category}"


def _candidates(letter: str, wanted: str, categories: str) -> str:
    stated = [each.split(":", 1) for each in categories.split()]
    own = [category for kind, category in stated if not wanted or kind in (wanted, "")]
    is_open = letter == "m" and (own or wanted != "c") and not any(category.startswith("1") for category in own)
    return " ".join(sorted({category for _, category in stated} if is_open else set(own)))


def _agreed(*values: str) -> str:
    stated = set(filter(None, values))
    return stated.pop() if len(stated) == 1 else ""


def _y_symbol(value: str) -> str:
    return "y" if value.startswith("y") else ""
