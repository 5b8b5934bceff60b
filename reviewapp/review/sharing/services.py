from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Site, User
from reviewapp.audit.services import Action
from reviewapp.extracts.data import fingerprint_text
from reviewapp.extracts.grouping import grouping_values
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract, Source
from reviewapp.extracts.selectors import require_unblinded
from reviewapp.extracts.summary import MOST_FILTER_VALUES
from reviewapp.review.locking import lock_all, lock_open_reviews
from reviewapp.review.models import Handover, Outcome, Review, Route, Routing, Standing, Worklist
from reviewapp.review.selectors import running_worklists
from reviewapp.review.sharing.handovers import handovers_of, located_handovers
from reviewapp.review.sharing.routes import route_keys, routing_column
from reviewapp.review.tasks import refill_running_worklist
from reviewapp.web.errors import DeletedError, StateError
from scoring.hashing import hash_texts
from scoring.messages import InputError
from scoring.reading.table import named_lines

MOST_HANDED_AT_ONCE = 1_000

ROUTING_SET = Action("worklist.routing_set", _("Chose the column that a worklist is routed by"))
ROUTES_SET = Action("worklist.routes_set", _("Changed which experts get which items"))
HANDED = Action("records.handed", _("Handed records to an expert"), hints_at_scores=True, shows_records=True)
TAKEN_BACK = Action("records.taken_back", _("Took back records from an expert"), hints_at_scores=True)


@transaction.atomic
def route_by(*, actor: User, extract: Extract, column: str) -> None:
    """Choose the routing column, or none to go by site alone. The experts of another column's values are forgotten."""
    source = _locked_source(actor, extract)
    if column == routing_column(source):
        return
    Routing.objects.filter(source=source).delete()
    Route.objects.filter(source=source).delete()
    if column:
        _check_column(extract, column)
        Routing.objects.create(source=source, column=column)
    refill_running_worklist(source)
    ROUTING_SET.record(actor, source, source=source, column=column)


@transaction.atomic
def set_routes(*, actor: User, extract: Extract, column: str, experts: Mapping[str, Collection[User]]) -> None:
    """Name the experts of these values of the routing column. Its other values keep theirs."""
    source = _locked_source(actor, extract)
    if not experts:
        return
    if not column or column != routing_column(source):
        raise StateError("The worklist is not routed by this column. Choose the column first.")
    by_key = dict(zip(route_keys(source, column, list(experts)), experts.values(), strict=True))
    Route.objects.filter(source=source, key__in=by_key).delete()
    Route.objects.bulk_create(
        Route(source=source, key=key, expert=expert) for key, team in by_key.items() for expert in set(team)
    )
    refill_running_worklist(source)
    names = sorted({expert.username for team in by_key.values() for expert in team})
    ROUTES_SET.record(actor, source, source=source, column=column, values=len(by_key), to=names)


def hand_over(*, actor: User, extract: Extract, record_ids: Sequence[str], expert: User) -> int:
    """Keep these records for the expert, who is asked even if a verdict stands. Returns how many there are."""
    index = StoredIndex(extract)
    rows = _rows_with_ids(index, record_ids)
    replaced = _handovers_at(index, rows, handovers_of(extract.source_id))
    with transaction.atomic():
        expert.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
        if not (expert.is_active and expert.is_expert):
            raise InputError("Records can be handed only to an active expert.")
        source = _locked_source(actor, extract)
        if not Extract.objects.filter(pk=extract.pk).exists():
            raise DeletedError("The extract has been deleted.")
        Handover.objects.filter(Q(pk__in=replaced) | Q(extract=extract, row__in=rows)).delete()
        handed = Handover.objects.bulk_create(Handover(extract=extract, row=row, expert=expert) for row in rows)
        for worklist in lock_all(running_worklists(source)):
            _make_room(worklist, handed)
        refill_running_worklist(source)
        HANDED.record(actor, extract, source=source, record_ids=record_ids, to=expert.username, items=len(rows))
    return len(rows)


@transaction.atomic
def take_back(*, actor: User, extract: Extract, expert: User) -> None:
    """Give the source's records that wait for this expert back to all who have their site and route."""
    source = _locked_source(actor, extract)
    handovers_of(source.pk).filter(expert=expert).delete()
    refill_running_worklist(source)
    TAKEN_BACK.record(actor, source, source=source, person=expert.username)


@transaction.atomic
def share_anew(person: User) -> None:
    """After a change of roles or sites, refill each worklist in which the person has a route or a handed record."""
    lock_open_reviews()
    handovers = Handover.objects.filter(expert=person)
    source_ids = {*handovers.values_list("extract__source", flat=True)}
    source_ids |= {*Route.objects.filter(expert=person).values_list("source", flat=True)}
    if not (person.is_active and person.is_expert):
        handovers.update(returned=True)
    for source in Source.objects.filter(pk__in=source_ids):
        refill_running_worklist(source)


@transaction.atomic
def give_back_handed(person: User, sites: QuerySet[Site]) -> None:
    """With a site, an expert loses the records of it that were handed to them."""
    lock_open_reviews()
    held = Standing.objects.filter(item__assignments__reserved_for=person, item__site__in=sites)
    for worklist in Worklist.objects.filter(pk__in=held.values("item__review"), state=Review.State.OPEN):
        rows = list(held.filter(item__review=worklist).values_list("row", flat=True))
        own = handovers_of(worklist.extract.source_id).filter(expert=person)
        lost = _handovers_at(StoredIndex(worklist.extract, worklist.settings), rows, own)
        Handover.objects.filter(pk__in=lost).update(returned=True)
        refill_running_worklist(worklist.extract.source)


def _locked_source(actor: User, extract: Extract) -> Source:
    require_unblinded(actor, extract.source)
    extract.source.lock()
    return extract.source


def _check_column(extract: Extract, column: str) -> None:
    if (cells := grouping_values(StoredIndex(extract), column)) is None:
        raise InputError("The source’s newest extract has no column “%(name)s”.", name=column)
    if cells.nunique() > MOST_FILTER_VALUES:
        raise InputError(
            "The column “%(name)s” has more than %(most)s different values, too many to route by.",
            name=column,
            most=MOST_FILTER_VALUES,
        )


def _rows_with_ids(index: StoredIndex, record_ids: Sequence[str]) -> list[int]:
    sought = hash_texts(record_ids)
    rows = np.flatnonzero(pd.Index(index.id_keys).isin(sought))
    if len(unknown := np.flatnonzero(~pd.Index(sought).isin(index.id_keys[rows]))):
        raise InputError("The extract has no record with the id in line %(lines)s.", lines=named_lines(unknown + 1))
    if len(rows) > MOST_HANDED_AT_ONCE:
        raise InputError("At most %(most)s records can be handed over at once.", most=MOST_HANDED_AT_ONCE)
    return rows.tolist()


def _handovers_at(index: StoredIndex, rows: Collection[int], handovers: QuerySet[Handover]) -> list[int]:
    """The ids of those of the handovers that are about the records at these rows."""
    wanted = set(rows)
    return [handover.pk for row, handover in located_handovers(index, handovers) if row in wanted]


def _make_room(worklist: Worklist, handed: Collection[Handover]) -> None:
    """Let new items take the place of these records' judged ones, whose verdicts stand until others replace them."""
    index = StoredIndex(worklist.extract, worklist.settings)
    fingerprints = {fingerprint_text(index.fingerprints[row]) for row, _handover in located_handovers(index, handed)}
    worklist.items.filter(fingerprint__in=fingerprints).exclude(outcome=Outcome.UNJUDGED).update(reopened=True)
