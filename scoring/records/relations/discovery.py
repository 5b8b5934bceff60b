"""Screens candidates and learns relations on a sample, keeps those that add something, and counts them in the table."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations

import numpy as np

from scoring.progress import Progress
from scoring.records.relations.bands import MOST_CLASSES, Bands, learn_bands
from scoring.records.relations.blame import LEAST_FIRMNESS
from scoring.records.relations.dependence import Dependence, learn_dependence
from scoring.records.relations.extremes import learn_range
from scoring.records.relations.formats import learn_format
from scoring.records.relations.local import States, with_local_codes
from scoring.records.relations.order import Order, learn_order, order_candidates
from scoring.records.relations.relation import Relation
from scoring.records.relations.screening import associations, correlations, strongest
from scoring.records.relations.slips import learn_spelling
from scoring.records.relations.sums import Difference, difference_candidates, is_summable, learn_difference
from scoring.records.relations.variables import MISSING, Variables, sample_rows, take

SAMPLE = 30_000
NARROW = 1_500
"""Up to so many pairs of columns, all are tried."""
PARTNERS = 10
FEWEST_PARTNERS = 3
MOST_PAIRS = 2_000
"""Of a wider table, each column is tried with `PARTNERS` others, or with fewer where that makes more pairs."""
SEARCHED_TOGETHER = 1_000
"""Screening takes the square of the columns, so a table with more is searched in runs of neighbouring ones."""
CORE_IN_EVERY_RUN = 100
FEWEST_EXCEPTIONS_KEPT = 5_000
"""Relations with no more exceptions than this are all kept, however short the table is."""
PAIRED_PARTNERS = 5
MOST_PAIRED = 600
"""The number of tries of two columns against a third."""
SUMMED_PARTNERS = 3
MOST_TRIPLES = 100_000
"""A sum is sought between a column, one of its partners and any third. Partners are fewer where that makes more."""
FIRMER = 1.0
NEW_SHARE = 0.02
"""A relation is kept if it checks this share of a column's values `FIRMER` than those kept so far, by log-odds."""
OTHER_RECORDS = 0.25
"""A second definition of a time is kept if the first leaves out this share of its records, such as the living."""


def discover(
    variables: Variables, core: Collection[str], latest_day: str, seed: int, progress: Progress
) -> list[Relation]:
    rows = sample_rows(variables, SAMPLE, seed)
    varying = {name: variable for name, variable in variables.items() if len(variable.values) > 1}
    sample = take(varying, rows)
    by_key: dict[str, Relation] = {}
    for done, search in enumerate((_determinations, _differences, _orders), 1):
        for run in _runs(sample, core) if len(sample) > 1 else ():
            by_key |= {relation.key: relation for relation in search(run)}
        progress(done / 5)
    found = _without_loosest(_without_implied(list(by_key.values())), core, len(rows))
    if any(len(variable.codes) > len(rows) for variable in varying.values()):
        found = [relation for each in found if (relation := _learn_again(each, varying))]
    progress(4 / 5)
    for name, variable in variables.items():
        is_code = variable.reading.scale == "code"
        of_values = learn_spelling(variables, name) if is_code else learn_range(variables, name, latest_day)
        found += filter(None, (learn_format(variables, name), of_values))
    progress(1)
    return with_local_codes(found, variables)


def _runs(sample: Variables, core: Collection[str]) -> Iterator[Variables]:
    """Runs of neighbouring columns that are searched together, each with the table's first `core` columns."""
    shared = set([name for name in sample if name in core][:CORE_IN_EVERY_RUN])
    for run in np.array_split(np.array(list(sample), object), -(-len(sample) // SEARCHED_TOGETHER)):
        names = shared.union(run)
        yield {name: variable for name, variable in sample.items() if name in names}


def _without_loosest(relations: list[Relation], core: Collection[str], records: int) -> list[Relation]:
    """Keep the `_firmest` of all, and of those within the `core`, which other columns must not crowd out."""
    within_core = [each for each in relations if all(name in core for name in each.columns)]
    kept = {each.key for among in (relations, within_core) for each in _firmest(among, records)}
    return [each for each in relations if each.key in kept]


def _firmest(relations: list[Relation], records: int) -> list[Relation]:
    """The firmest relations that together have about one exception for each record. With more, none would stand out."""
    order = np.argsort(list(map(_rate, relations)), kind="stable")
    exceptions = np.cumsum([relations[place].exceptions for place in order])
    return [relations[place] for place in np.sort(order[exceptions <= max(records, FEWEST_EXCEPTIONS_KEPT)])]


def _without_implied(relations: list[Relation]) -> list[Relation]:
    """Leave out a partial dependence that turns whole ones round, and an order between the terms of a sum."""
    wholes = (each for each in relations if isinstance(each, Bands) or (isinstance(each, Dependence) and each.is_whole))
    tied = {frozenset(each.columns) for each in wholes}
    sums = [
        set(each.columns) for each in relations if isinstance(each, Difference) and not (each.of_dates or each.unit)
    ]

    def is_implied(relation: Relation) -> bool:
        if isinstance(relation, Dependence) and not relation.is_whole:
            return all(frozenset((given, relation.columns[-1])) in tied for given in relation.columns[:-1])
        return isinstance(relation, Order) and any(terms.issuperset(relation.columns) for terms in sums)

    return [relation for relation in relations if not is_implied(relation)]


def _learn_again(relation: Relation, variables: Variables) -> Relation | None:
    if isinstance(relation, Difference):
        return learn_difference(variables, (relation.result, relation.start, relation.end, relation.unit))
    learn = {Dependence: learn_dependence, Bands: learn_bands, Order: learn_order}[type(relation)]
    return learn(variables, relation.columns)


def _determinations(sample: Variables) -> Iterator[Relation]:
    """The dependences and bands that determine each column."""
    names = [name for name, variable in sample.items() if variable.reading.scale != "date"]
    if len(names) < 2:
        return
    strengths = associations(sample, names, names)
    np.fill_diagonal(strengths, 0)
    is_narrow = len(names) ** 2 <= NARROW
    is_code = np.array([sample[name].reading.scale == "code" for name in names])
    related = _related_count(strengths)
    partners = len(names) if is_narrow else min(max(MOST_PAIRS // related, FEWEST_PARTNERS), PARTNERS)
    paired = PAIRED_PARTNERS
    while paired > 2 and related * paired * (paired - 1) / 2 > MOST_PAIRED:
        paired -= 1
    for place, target in enumerate(names):
        others = strongest(strengths[:, place] + is_narrow, partners)
        found: list[Relation | None] = []
        for given in (names[other] for other in others if other != place):
            may_be_bands = sample[given].reading.scale == "number" and len(sample[target].values) <= MOST_CLASSES
            bands = learn_bands(sample, (given, target)) if may_be_bands and is_code[place] else None
            found.append(bands or learn_dependence(sample, (given, target)))
        for pair in combinations(sorted(strongest(strengths[:, place] * is_code, paired)), 2):
            found.append(learn_dependence(sample, (*sorted(names[other] for other in pair), target)))
        yield from _without_redundant(list(filter(None, found)), sample, target)


def _related_count(strengths: np.ndarray) -> int:
    """How many columns have a partner, but at least 1."""
    return max(int(strengths.any(axis=0).sum()), 1)


def _without_redundant(relations: list[Relation], sample: Variables, target: str) -> Iterator[Relation]:
    """Greedily cover the target's values, with the simplest relations first, and of those the firmest."""
    firmness = [_firmness_if_broken(relation, sample) for relation in relations]
    order = sorted(range(len(relations)), key=lambda i: (len(relations[i].columns), -firmness[i].sum()))
    covered = np.full(len(sample[target].codes), LEAST_FIRMNESS)
    needed = NEW_SHARE * np.count_nonzero(sample[target].codes != MISSING)
    for place in order:
        if np.count_nonzero(firmness[place] > covered + FIRMER) >= needed:
            covered = np.maximum(covered, firmness[place])
            yield relations[place]


def _firmness_if_broken(relation: Relation, sample: Variables) -> np.ndarray:
    """How firmly a relation would object to another value in each record, if that value were a common one."""
    check = relation.check(sample)
    return relation.firmness(check.case, 1 / 2) if isinstance(relation, Dependence) else check.firmness


def _differences(sample: Variables) -> Iterator[Relation]:
    """Each column is kept in two differences where it can be, since two that fail together show which term is wrong."""
    names = [name for name, variable in sample.items() if is_summable(variable)]
    if len(names) < 2:
        return
    strengths = correlations(sample, names)
    partners = min(max(MOST_TRIPLES // (_related_count(strengths) * len(names)), 1), SUMMED_PARTNERS)
    pairs = {(min(a, b), max(a, b)) for a in range(len(names)) for b in strongest(strengths[a], partners)}
    candidates = sorted(set(difference_candidates(sample, [(names[a], names[b]) for a, b in sorted(pairs)])))
    states = States(sample)
    learned = (learn_difference(sample, candidate) for candidate in candidates)
    found = (relation for relation in learned if relation and not states.explain(relation))
    kept, uses = set(), Counter[str]()
    for relation in sorted(_closest_times(found, sample), key=lambda each: (len(each.columns), _rate(each))):
        if relation.columns not in kept and min(uses[name] for name in relation.columns) < 2:
            kept.add(relation.columns)
            uses.update(relation.columns)
            yield relation


def _closest_times(differences: Iterable[Difference], sample: Variables) -> Iterator[Difference]:
    """A time has one definition in each record. An age at diagnosis only happens to fit most dates of an operation."""

    def looseness(relation: Difference) -> tuple[int, bool, bool, float]:
        is_partial = not all(sample[name].is_exact for name in relation.columns)
        return len(relation.columns), is_partial, relation.rounding == "any", _rate(relation)

    defined: dict[str, np.ndarray] = {}
    for relation in sorted(differences, key=looseness):
        if relation.unit or relation.of_dates:
            applies = relation.check(sample).firmness > 0
            is_new = applies & ~defined.setdefault(relation.result, np.zeros_like(applies))
            if is_new.sum() < OTHER_RECORDS * applies.sum():
                continue
            defined[relation.result] |= applies
        yield relation


def _rate(relation: Relation) -> float:
    return relation.exceptions / relation.records


def _orders(sample: Variables) -> Iterator[Relation]:
    """An order is left out if two columns lie between its own in nearly all its records.

    With only one between them it stays, since two orders that fail together show which date is wrong. A column that
    is the year of a date is compared with that date alone.
    """
    states = States(sample)
    learned = (learn_order(sample, pair) for pair in order_candidates(sample))
    orders = {order.columns: order for order in learned if order and not states.explain(order)}
    years = {order.year for order in orders.values()}
    orders = {pair: order for pair, order in orders.items() if order.year or years.isdisjoint(pair)}
    is_filled = {name: ~np.isnan(sample[name].low) for name in set().union(*orders)}
    exact = [name for name in is_filled if sample[name].is_exact]
    for (first, last), order in list(orders.items()):
        between = (name for name in exact if (first, name) in orders and (name, last) in orders)
        filled = (np.count_nonzero(is_filled[first] & is_filled[name] & is_filled[last]) for name in between)
        if sum(count >= (1 - NEW_SHARE) * order.records for count in filled) >= 2:
            del orders[first, last]
    yield from orders.values()
