from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from reviewapp.accounts.access import SignedInRequest
from reviewapp.findings import services
from reviewapp.findings.comparison import Fate, compare_with_previous
from reviewapp.findings.corrections import download_corrections, split_columns
from reviewapp.findings.forms import DownloadForm, FilterForm, RecordSearchForm
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.pages import index_page, page_of, valid
from reviewapp.findings.patterns import chosen_findings, groups_of
from reviewapp.findings.queries.forms import ReturnedForm, StatusForm
from reviewapp.findings.queries.notices import show_receipt
from reviewapp.findings.queries.replies import set_statuses, take_files
from reviewapp.findings.record import viewed_history
from reviewapp.findings.search import MOST_FOUND, positions_with_id, viewed_matches
from reviewapp.findings.selectors import Finding, findings_of
from reviewapp.web.errors import StateError
from reviewapp.web.forms import refusals_on


@index_page
def patterns(request: SignedInRequest, index: Index) -> HttpResponse:
    findings = findings_of(index)
    groups = groups_of(index, findings)
    services.record_view(request.user, index.extract)
    context = {
        "findings": findings,
        "ungrouped": len(findings) - sum(len(group.findings) for group in groups),
    }
    return _page(request, "findings/patterns.html", index, groups, findings, context)


@index_page
def corrections(request: SignedInRequest, index: Index) -> HttpResponse:
    upload = ReturnedForm(request.POST, request.FILES) if request.method == "POST" else ReturnedForm()
    if upload.is_valid():
        with refusals_on(upload):
            show_receipt(request, take_files(actor=request.user, index=index, files=upload.cleaned_data["file"]))
            return redirect(request.get_full_path())
    chosen = valid(FilterForm(request.GET))
    in_pattern = chosen_findings(index, pattern=chosen["pattern"])
    findings = [finding for finding in in_pattern if chosen["status"] in ("", finding.status)]
    counts = Counter(finding.status for finding in in_pattern)
    services.record_view(request.user, index.extract, page_of(request, findings))
    context = {
        "chosen": chosen,
        "total": len(in_pattern),
        "statuses": [(status, counts[status]) for status in Status],
        "download": DownloadForm(columns=split_columns(index)),
        "status_form": StatusForm(),
        "upload": upload,
    }
    return _page(request, "findings/corrections.html", index, findings, findings, context)


@index_page
@require_POST
def download(request: SignedInRequest, index: Index) -> HttpResponseBase:
    form = DownloadForm(request.POST, columns=split_columns(index))
    if mistyped := form.errors.get("split_by"):
        messages.error(request, str(mistyped[0]))
        return redirect(reverse("findings:corrections", args=[index.extract.public_id], query=request.GET))
    findings = chosen_findings(index, **valid(FilterForm(request.GET)))
    return download_corrections(actor=request.user, index=index, findings=findings, for_pages=True, **valid(form))


@index_page
@require_POST
def set_status(request: SignedInRequest, index: Index) -> HttpResponse:
    status = Status(valid(StatusForm(request.POST))["new_status"])
    findings = chosen_findings(index, **valid(FilterForm(request.GET)))
    if "all" not in request.POST:
        ticked = set(request.POST.getlist("row"))
        findings = [finding for finding in findings if str(finding.row) in ticked]
    queries = [finding.query for finding in findings]
    show_receipt(request, set_statuses(actor=request.user, extract=index.extract, queries=queries, status=status))
    return redirect(reverse("findings:corrections", args=[index.extract.public_id], query=request.GET))


@index_page
def changes(request: SignedInRequest, index: Index) -> HttpResponse:
    try:
        comparison = compare_with_previous(index)
    except StateError as error:
        return render(request, "findings/changes.html", {"extract": index.extract, "obstacle": error.message})
    counts = {fate.value: len(comparison.having(fate)) for fate in Fate}
    fate = request.GET.get("fate") or next((fate for fate, count in counts.items() if count), Fate.FIXED)
    shown = [entry.finding for entry in page_of(request, comparison.having(fate))]
    services.record_view(request.user, index.extract, shown, services.COMPARED)
    context = {
        "comparison": comparison,
        "counts": counts,
        "earlier": len(comparison.entries) - counts[Fate.NEW],
        "fates": [(each, counts[each]) for each in Fate],
        "fate": fate,
    }
    findings = [entry.finding for entry in comparison.entries]
    return _page(request, "findings/changes.html", index, comparison.having(fate), findings, context)


@index_page
def find_record(request: SignedInRequest, index: Index) -> HttpResponse:
    """The search for a record. The id is posted, which keeps it out of addresses."""
    form = RecordSearchForm(request.POST if request.method == "POST" else None)
    positions = positions_with_id(index, form.cleaned_data["source_id"]) if form.is_valid() else []
    if len(positions) == 1:
        return redirect("findings:record", index.extract.public_id, *positions)
    if form.is_valid() and not positions:
        form.add_error("source_id", gettext("This extract has no record with this id."))
    matches = viewed_matches(request.user, index, positions) if positions else []
    context = {"extract": index.extract, "form": form, "matches": matches, "is_cut": len(matches) == MOST_FOUND}
    return render(request, "findings/find_record.html", context)


@index_page
def record(request: SignedInRequest, index: Index, position: int) -> HttpResponse:
    if request.method == "POST":
        services.reopen(actor=request.user, index=index, position=position)
        messages.success(request, gettext("The record is reopened, and the worklist asks about it again."))
        return redirect(request.path)
    history = viewed_history(request.user, index, position)
    patient = {name: text for name, text in history.record.items() if name not in history.values}
    values, core = patient | history.values, index.extract.kind.core_fields(index.settings)
    context = {"extract": index.extract, "record": history, "values": list(values.items())}
    if core is not None:
        leading = core.union(patient, *(said.verdict.fields for said in history.verdicts))
        context |= {
            "values": [(name, text) for name, text in values.items() if text and name in leading],
            "other_values": [(name, text) for name, text in values.items() if text and name not in leading],
            "empty_fields": [name for name, text in values.items() if not text],
        }
    return render(request, "findings/record.html", context)


def _page(
    request: SignedInRequest,
    template: str,
    index: Index,
    rows: list[Any],
    findings: list[Finding],
    context: dict[str, Any],
) -> HttpResponse:
    page = page_of(request, rows)
    simulated = any(finding.simulated for finding in findings)
    return render(request, template, {"extract": index.extract, "page": page, "simulated": simulated, **context})
