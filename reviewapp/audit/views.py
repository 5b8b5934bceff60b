from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.audit.export import export_log
from reviewapp.audit.search import SearchForm
from reviewapp.audit.selectors import Pages, entries_for


@requires(Role.ADMIN)
def log(request: SignedInRequest) -> HttpResponse:
    form, pages, entries = _search_in(request), Pages(), None
    if form.is_valid():
        search = {name: value for name, value in form.cleaned_data.items() if value}
        if request.method == "POST" and "record" not in search:
            return redirect(reverse("audit:log", query=search))
        try:
            entries = pages.paginate_queryset(entries_for(request.user, **search), Request(request))
        except NotFound:
            raise Http404 from None
    context = {"form": form, "entries": entries, "pages": pages, "blinded": request.user.blinding_locks.exists()}
    return render(request, "audit/log.html", context)


@requires(Role.ADMIN)
def download(request: SignedInRequest) -> HttpResponseBase:
    form = _search_in(request)
    return export_log(request.user, form.cleaned_data) if form.is_valid() else log(request)


def _search_in(request: SignedInRequest) -> SearchForm:
    """A record's id is taken only from a posted form, which keeps it out of addresses."""
    if request.method == "POST":
        return SearchForm(request.POST)
    return SearchForm({name: value for name, value in request.GET.items() if name != "record"})
