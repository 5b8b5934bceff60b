from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from reviewapp.accounts.access import SignedInRequest, View, requires
from reviewapp.accounts.models import Role
from reviewapp.dashboard.extract.services import extract_exhibits, extract_file
from reviewapp.dashboard.phrases import value_name
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.kinds.records.quality import forms, reports, services
from reviewapp.kinds.records.quality.breaks import Status, break_builders, chosen_breaks, shown_breaks
from reviewapp.kinds.records.quality.decisions import id_of
from reviewapp.kinds.records.quality.delivered import DeliveredListing
from reviewapp.kinds.records.quality.indicators import Indicators, label
from reviewapp.kinds.records.quality.listing import Listing
from reviewapp.kinds.records.quality.models import QualityCheck
from reviewapp.kinds.records.quality.results import Difference
from reviewapp.kinds.records.quality.tasks import current_check
from reviewapp.web.errors import StateError
from reviewapp.web.forms import refusals_on
from reviewapp.web.text import render_message
from scoring.messages import InputError
from scoring.records.kind import RecordDataset

BREAKS_ON_A_PAGE = 10
RECORDS_ON_A_PAGE = 20


def _checked_page(view: Callable[[SignedInRequest, QualityCheck], HttpResponseBase]) -> View:
    """Gives the view the extract's finished check, or else shows the job that makes it."""

    @requires(Role.ANALYST)
    @require_safe
    @wraps(view)
    def page(request: SignedInRequest, extract_id: UUID) -> HttpResponseBase:
        check = current_check(_extract(request, extract_id))
        return view(request, check) if check.is_ready else _render(request, "waiting", check)

    return page


def _extract(request: SignedInRequest, extract_id: UUID) -> Extract:
    return unblinded_extract(request.user, extract_id, RecordDataset.name)


def _render(request: SignedInRequest, template: str, check: QualityCheck, **context: Any) -> HttpResponseBase:
    context |= {"extract": check.extract, "check": check, "axes": forms.AxesForm.of(check.extract)}
    return render(request, f"records/quality/{template}.html", context)


@requires(Role.ADMIN, Role.ANALYST)
@require_safe
def glance(request: SignedInRequest, extract_id: UUID) -> HttpResponseBase:
    """The overview's opening, which asks again until the check is done."""
    return render(request, "records/quality/_glance_tag.html", {"extract": _extract(request, extract_id)})


@_checked_page
def indicators(request: SignedInRequest, check: QualityCheck) -> HttpResponseBase:
    form, found = forms.IndicatorOptions(request.GET), Indicators(check)
    key = found.chosen()
    with refusals_on(form):
        key = found.chosen(form.chosen.get("indicator", ""))
    if form.wanted_file:
        return extract_file(request.user, check.extract, found.builders(key), *form.wanted_file)
    form.offer("indicator", [(each, label(each)) for each in found.tallies])
    form.show(indicator=key)
    exhibits = extract_exhibits(request.user, check.extract, found.builders(key))
    opening = {name: exhibits.pop(name) for name in ["indicators"] if name in exhibits}
    return _render(request, "indicators", check, form=form, headline=found.headline, opening=opening, exhibits=exhibits)


@_checked_page
def breaks(request: SignedInRequest, check: QualityCheck) -> HttpResponseBase:
    form, found = forms.BreakOptions(request.GET), shown_breaks(check)
    chosen = chosen_breaks(found, **form.chosen)
    if form.wanted_file:
        return extract_file(request.user, check.extract, break_builders(chosen), *form.wanted_file)
    everything = [("", _("All"))]
    form.offer("field", everything + sorted({(each.found.field, each.found.field) for each in found}))
    form.offer(
        "reporter",
        everything + [(id_of(name), name or _("All records")) for name in sorted({each.found.group for each in found})],
    )
    page = Paginator(chosen, BREAKS_ON_A_PAGE).get_page(request.GET.get("page"))
    exhibits = extract_exhibits(request.user, check.extract, {each.id: each.exhibit for each in page})
    return _render(
        request,
        "breaks",
        check,
        form=form,
        page=page,
        shown=[(each, exhibits[each.id]) for each in page],
        found_count=len(found),
        new_count=sum(each.is_new for each in found),
        open_count=sum(each.status == Status.OPEN for each in found),
    )


@requires(Role.ANALYST)
@require_POST
def decide(request: SignedInRequest, extract_id: UUID, break_id: UUID) -> HttpResponseBase:
    extract, form = _extract(request, extract_id), forms.DecisionForm(request.POST)
    if not form.is_valid():
        raise InputError("%(text)s", text=" ".join(str(error) for errors in form.errors.values() for error in errors))
    status = request.POST.get("status", "")
    services.decide_break(actor=request.user, extract=extract, wanted=str(break_id), status=status, **form.cleaned_data)
    return redirect(f"{reverse('records:breaks', args=[extract_id])}?{request.GET.urlencode()}#break-{break_id}")


@requires(Role.ANALYST)
@require_POST
def axes(request: SignedInRequest, extract_id: UUID) -> HttpResponseBase:
    extract, form = _extract(request, extract_id), forms.AxesForm(request.POST)
    try:
        if form.is_valid():
            services.choose_axes(actor=request.user, extract=extract, **form.cleaned_data)
    except InputError as error:
        messages.error(request, render_message(error.message))
    routes = {name: f"records:{name}" for name in ("indicators", "breaks", "quality-reports")}
    return redirect(routes.get(request.POST.get("page", ""), "records:breaks"), extract_id)


@requires(Role.ANALYST)
@require_safe
def problems(request: SignedInRequest, extract_id: UUID) -> HttpResponseBase:
    extract, form = _extract(request, extract_id), forms.ProblemOptions(request.GET)
    context: dict[str, Any] = {"extract": extract, "form": form}
    with refusals_on(form):
        listing = Listing(request.user, extract, **form.chosen)
        if form.wanted_file:
            return listing.download()
        page = Paginator(listing.rows, RECORDS_ON_A_PAGE).get_page(request.GET.get("page"))
        form.offer("rule", [("", _("All")), *listing.failed_rules()])
        reporters = [(key, value_name(name)) for key, name in listing.reporters.items()]
        form.offer("reporter", [("", _("All")), *reporters])
        core = extract.kind.core_fields(extract.settings)
        records = listing.records(list(page), core)
        context["is_wide"] = core is not None
        context |= {"page": page, "records": records, "has_reporters": any(listing.reporters.values())}
    return render(request, "records/quality/problems.html", context)


@_checked_page
def delivered(request: SignedInRequest, check: QualityCheck) -> HttpResponseBase:
    form = forms.DeliveredOptions(request.GET)
    try:
        listing = DeliveredListing(request.user, check, **form.chosen)
    except StateError as error:
        return _render(request, "delivered", check, obstacle=error.message)
    if form.wanted_file:
        return listing.download()
    page = Paginator(listing.rows, RECORDS_ON_A_PAGE).get_page(request.GET.get("page"))
    counts = [(each, (check.extract.changes or {})[each]) for each in Difference]
    return _render(
        request, "delivered", check, listing=listing, page=page, records=listing.records(list(page)), counts=counts
    )


@_checked_page
def report_list(request: SignedInRequest, check: QualityCheck) -> HttpResponseBase:
    return _render(request, "reports", check, reporters=reports.reporters(check), languages=settings.LANGUAGES)


@_checked_page
def report(request: SignedInRequest, check: QualityCheck) -> HttpResponseBase:
    return reports.report(request.user, check, **forms.ReportOptions(request.GET).chosen)
