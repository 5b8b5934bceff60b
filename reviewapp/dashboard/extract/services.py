from django.http.response import HttpResponseBase
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.dashboard.exhibit import Builders, Exhibit, built
from reviewapp.dashboard.files import exhibit_file, is_export
from reviewapp.extracts.models import Extract

VIEWED = Action("quality.viewed", _("Viewed an extract’s data quality"))
EXPORTED = Action("quality.exported", _("Downloaded an extract’s data quality"))


def extract_exhibits(
    actor: User, extract: Extract, builders: Builders, *, action: Action = VIEWED
) -> dict[str, Exhibit]:
    exhibits = built(builders)
    action.record(actor, extract, source=extract.source, tables=list(exhibits))
    return exhibits


def extract_file(
    actor: User, extract: Extract, builders: Builders, name: str, theme: str = "", *, action: Action = EXPORTED
) -> HttpResponseBase:
    response = exhibit_file(builders, name, theme)
    if is_export(name, theme):
        action.record(actor, extract, source=extract.source, record_ids=(), file=name)
    return response
