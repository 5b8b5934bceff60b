"""Gives out the workbooks, and with that marks their queries as sent."""

from collections import defaultdict
from datetime import datetime

from django.db import transaction
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.grouping import grouping_columns
from reviewapp.extracts.models import Extract
from reviewapp.extracts.reporters import set_reporter_column
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.queries.archive import archive_download, file_stem
from reviewapp.findings.queries.content import contents_of
from reviewapp.findings.queries.ledger import Ledger, open_ledger
from reviewapp.findings.queries.selectors import Query, Stage, chosen_queries, queries_of
from reviewapp.findings.queries.workbook import Workbook
from reviewapp.web.downloads import download
from reviewapp.web.errors import StateError
from scoring.messages import InputError

EXPORTED = Action("queries.exported", _("Downloaded workbooks for reporters"), shows_scores=True, shows_records=True)


def newer_extract(extract: Extract) -> Extract | None:
    """The source's newest extract, unless this is it."""
    return extract.source.extracts.filter(pk__gt=extract.pk).only("public_id", "name", "source").order_by("pk").last()


@transaction.atomic
def choose_reporter_column(*, actor: User, extract: Extract, name: str) -> None:
    """Set the source's reporter column. An empty name goes back to what the columns' meanings say."""
    if name and name not in grouping_columns(extract):
        raise InputError("The column “%(name)s” cannot be chosen here.", name=name)
    if name and name == extract.source.time_column:
        raise InputError("The reporter and the time must be two columns.")
    set_reporter_column(actor=actor, source=extract.source, name=name)


def download_workbooks(*, actor: User, index: Index, reporter: str = "", mark_sent: bool = True) -> FileResponse:
    """A workbook for each reporter, of all that it has yet to answer. They come as a zip, unless one is asked for."""
    extract, now = index.extract, timezone.now()
    if newer_extract(extract):
        raise StateError("The source has a newer extract, which may have fixed these. Send the queries from there.")
    chosen = chosen_queries(queries_of(index), extract.source, reporter=reporter)
    if not (queries := [query for query in chosen if query.stage != Stage.ANSWERED]):
        raise StateError("No query is waiting for an answer.")
    contents, by_reporter = contents_of(index, queries), defaultdict(list)
    for content in contents:
        by_reporter[content.query.reporter].append(content)
    books = {
        name: Workbook(extract.source, name, now, by_reporter[name], index.has_ids).write
        for name in sorted(by_reporter)
    }
    if reporter or not any(books):
        [(name, write)] = books.items()
        response = download(f"{file_stem('queries', name) if name else 'queries'}.xlsx", write)
    else:
        response = archive_download("queries", "xlsx", books)
    with open_ledger(extract, queries) as ledger:
        for query in queries if mark_sent else ():
            _mark_sent(ledger, query, now)
        record_ids = [content.source_id for content in contents if content.position]
        counts = {"queries": len(queries), "reporters": len(books), "marked_sent": mark_sent}
        EXPORTED.record(actor, extract, source=extract.source, record_ids=record_ids, **counts)
    return response


def _mark_sent(ledger: Ledger, query: Query, listed_at: datetime) -> None:
    """Mark a query as sent. A reminder keeps its day; a query that asks something new outdates the earlier lists."""
    if not (follow_up := ledger.follow_ups.get(query.key)):
        return
    is_new = ledger.is_new_to_reporter(query)
    if is_new and follow_up.asked:
        follow_up.as_of = listed_at
    if is_new or follow_up.status == Status.OPEN:
        ledger.move(query.key, Status.SENT, as_of=listed_at)
    ledger.note_asked(query)
    ledger.note_recipient(query)
