"""What the schemes allow for a tumour's categories. Whatever is not known widens the answer."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from scoring.oncology.staging.scheme import Edition, Scheme, Span, overlap
from scoring.oncology.tnm import Stage, Tnm


def editions_of(schemes: Sequence[Scheme], number: str = "") -> tuple[Edition, ...]:
    """The edition with this number of each scheme. All count without a number, or where the scheme came later."""
    return tuple(
        edition
        for scheme in schemes
        for edition in [each for each in scheme.editions if number in each.numbers] or scheme.editions
    )


def editions_with(stage: Stage, schemes: Sequence[Scheme], number: str = "") -> tuple[Edition, ...]:
    """The editions of each scheme that have a substage, since it tells the edition. All count where none has it."""
    found: list[Edition] = []
    for scheme in schemes:
        editions = editions_of([scheme], number)
        found += [each for each in editions if _subdivides((each,), stage)] or editions
    return tuple(found)


def has_category(schemes: Sequence[Scheme], number: str, letter: str, category: str) -> bool:
    is_optional = any(category in scheme.optional[letter] for scheme in schemes)
    return is_optional or any(edition.has(letter, category) for edition in editions_of(schemes, number))


def categories_of(editions: Sequence[Edition], letter: str) -> list[str]:
    """The finest categories that any of the editions has."""
    found = {category for edition in editions for category in edition.categories[letter]}
    finest = [each for each in found if not any(other != each and other.startswith(each) for other in found)]
    return sorted(finest, key=lambda category: (category[0].isdigit(), category.replace("mi", "")))


def spans_of(editions: tuple[Edition, ...], letter: str, category: str) -> list[Span]:
    """The counts of positive nodes that an N may have, or the sizes in millimetres that a T may have."""
    having = _having(editions, Tnm(**{letter: category}))
    return [span for edition in having for span in edition.spans_of(letter, category)]


def categories_for(editions: tuple[Edition, ...], letter: str, number: float) -> set[str]:
    """The N categories that a count of positive nodes makes, or the T categories that a size in millimetres makes."""
    return {
        category
        for edition in editions
        for category, span in edition.spans[letter].items()
        # A size on a limit belongs to the lower category, and no count tells a micrometastasis.
        if span.has(number) and (category[1:] != "mi" if letter == "n" else number > span.least)
    }


def stages_of(
    editions: tuple[Edition, ...], t: Sequence[str], n: Sequence[str], m: Sequence[str], ages: Span
) -> frozenset[Stage]:
    """The stages that any choice among the categories can have. No categories stand for an unknown one."""
    choices = product(t or [""], n or [""], m or [""])
    return frozenset().union(*(_stages(editions, Tnm(*choice), ages) for choice in choices))


def fits_substage(stage: Stage, allowed: frozenset[Stage], editions: tuple[Edition, ...]) -> bool:
    """Whether a stage is among those allowed, as far as the editions subdivide it."""
    substage = stage.substage
    while substage and not _subdivides(editions, Stage(stage.main, substage)):
        substage = substage[:-1]
    return any(each.main == stage.main and overlap(each.substage, substage) for each in allowed)


@lru_cache(maxsize=2**12)
def _subdivides(editions: tuple[Edition, ...], stage: Stage) -> bool:
    defined = (grouping.stage for edition in editions for grouping in edition.groupings)
    return any(each.main == stage.main and each.substage.startswith(stage.substage) for each in defined)


def _having(editions: tuple[Edition, ...], categories: Tnm) -> Sequence[Edition]:
    """The editions that have all the categories, since these tell the edition. All count where none has them."""
    return [each for each in editions if all(map(each.has, "tnm", categories))] or editions


@lru_cache(maxsize=2**16)
def _stages(editions: tuple[Edition, ...], categories: Tnm, ages: Span) -> frozenset[Stage]:
    return frozenset().union(*(_stages_in(edition, categories, ages) for edition in _having(editions, categories)))


@lru_cache(maxsize=2**16)
def _stages_in(edition: Edition, categories: Tnm, ages: Span) -> frozenset[Stage]:
    t, n, m = map(edition.nearest, "tnm", categories)
    groupings = [
        each for each in edition.groupings if _among(m, each.m) and _among(n, each.n) and ages.meets(each.ages)
    ]
    # T0 is often what a biopsy or a therapy has left of the tumour that was staged. Tis has no group with N1.
    with_t = [each for each in groupings if _among(t, each.t)] if t != "0" else []
    return frozenset(each.stage for each in with_t or groupings)


@lru_cache(maxsize=2**12)
def _among(category: str, listed: tuple[str, ...]) -> bool:
    return any(overlap(category, each) for each in listed)
