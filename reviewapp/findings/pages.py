"""What the analysts' pages about an extract's verdicts share."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest
from django.core.paginator import Page, Paginator
from django.forms import Form
from django.http.response import HttpResponseBase

from reviewapp.accounts.access import SignedInRequest, View, requires
from reviewapp.accounts.models import Role
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.findings.index import Index

PAGE_SIZE = 50


def index_page(view: Callable[..., HttpResponseBase], kind_name: str = "") -> View:
    """Gives the view the extract's `Index` in place of its id, if the analyst is not blinded."""

    @requires(Role.ANALYST)
    @wraps(view)
    def page(request: SignedInRequest, extract_id: UUID, **arguments: Any) -> HttpResponseBase:
        return view(request, Index(unblinded_extract(request.user, extract_id, kind_name)), **arguments)

    return page


def page_of(request: SignedInRequest, rows: Any) -> Page:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def valid(form: Form) -> dict[str, Any]:
    """The cleaned data of a form of fixed choices, which only a broken link can get wrong."""
    if not form.is_valid():
        raise BadRequest
    return form.cleaned_data
