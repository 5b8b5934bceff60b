"""What the analysts' pages about an extract's verdicts share."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.http.response import HttpResponseBase

from reviewapp.accounts.access import SignedInRequest, View, requires
from reviewapp.accounts.models import Role
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.findings.index import Index


def index_page(view: Callable[..., HttpResponseBase], kind_name: str = "") -> View:
    """Gives the view the extract's `Index` in place of its id, if the analyst is not blinded."""

    @requires(Role.ANALYST)
    @wraps(view)
    def page(request: SignedInRequest, extract_id: UUID, **arguments: Any) -> HttpResponseBase:
        return view(request, Index(unblinded_extract(request.user, extract_id, kind_name)), **arguments)

    return page
