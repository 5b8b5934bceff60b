from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.selectors import EXTRACT_VIEWED, unblinded_extract
from reviewapp.review.selectors import running_worklists
from reviewapp.review.sharing import services
from reviewapp.review.sharing.forms import ColumnForm, HandoverForm, RoutesForm, TakeBackForm
from reviewapp.review.sharing.routes import routed_values, routing_column
from reviewapp.review.sharing.selectors import handed_records, newest_unblinded
from reviewapp.web.forms import refusals_on


@requires(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def routing(request: SignedInRequest, source_id: UUID) -> HttpResponse:
    extract = newest_unblinded(request.user, source_id)
    column = routing_column(extract.source)
    values = routed_values(StoredIndex(extract), column)
    column_form = ColumnForm(request.POST if "column" in request.POST else None, extract, column)
    routes_form = RoutesForm(request.POST if "routed_by" in request.POST else None, values or [])
    if column_form.is_valid():
        with refusals_on(column_form):
            services.route_by(actor=request.user, extract=extract, column=column_form.cleaned_data["column"])
            return redirect(request.path)
    if routes_form.is_bound and request.POST["routed_by"] != column:
        messages.error(request, gettext("Nothing is saved, since another column was chosen after you opened the page."))
        return redirect(request.path)
    if routes_form.is_valid():
        with refusals_on(routes_form):
            experts = routes_form.changed_experts()
            services.set_routes(actor=request.user, extract=extract, column=column, experts=experts)
            messages.success(request, gettext("The routing is saved."))
            return redirect(request.path)
    EXTRACT_VIEWED.record(request.user, extract, source=extract.source)
    context = {"extract": extract, "column": column, "column_form": column_form, "routes_form": routes_form}
    return render(request, "review/routing.html", context)


@requires(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def handovers(request: SignedInRequest, extract_id: UUID) -> HttpResponse:
    """Other pages post their chosen records here without an expert, which fills in the form."""
    extract = unblinded_extract(request.user, extract_id)
    if "take_back" in request.POST and (taking := TakeBackForm(request.POST)).is_valid():
        services.take_back(actor=request.user, extract=extract, **taking.cleaned_data)
        return redirect(request.path)
    chosen = {"record_ids": "\n".join(request.POST.getlist("record_ids"))}
    form = HandoverForm(request.POST if "expert" in request.POST else None, initial=chosen)
    if form.is_valid():
        with refusals_on(form):
            count = services.hand_over(actor=request.user, extract=extract, **form.cleaned_data)
            messages.success(request, gettext("Records handed over: %(count)s.") % {"count": count})
            return redirect(request.path)
    newest = newest_unblinded(request.user, extract.source.public_id)
    context = {"extract": extract, "newest": newest, "form": form, "handed": handed_records(StoredIndex(newest))}
    context["most_at_once"] = services.MOST_HANDED_AT_ONCE
    context["is_running"] = running_worklists(extract.source).exists()
    return render(request, "review/handovers.html", context)
