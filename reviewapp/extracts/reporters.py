"""The column that says who reported each item. A source has one, for its queries and its quality reports alike."""

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.extracts.models import Extract, Source

REPORTER_COLUMN_SET = Action("source.reporter_column_set", _("Chose the column that names the reporters"))


def reporter_column(extract: Extract) -> str:
    """The name of the reporter column. It may be one that this extract lacks, or that experts don't see."""
    return extract.source.reporter_column or extract.kind.usual_reporter_column(extract.settings)


@transaction.atomic
def set_reporter_column(*, actor: User, source: Source, name: str) -> None:
    if name != source.reporter_column:
        source.reporter_column = name
        source.save(update_fields=["reporter_column"])
        REPORTER_COLUMN_SET.record(actor, source, source=source, column=name)
