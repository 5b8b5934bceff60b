from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.extracts.grouping import grouping_columns
from reviewapp.extracts.reporters import reporter_column
from reviewapp.findings.errors_found import count_errors
from reviewapp.findings.index import Index
from reviewapp.findings.models import Status
from reviewapp.findings.pages import index_page, page_of, valid
from reviewapp.findings.queries import forms, inbox, sending
from reviewapp.findings.queries.content import viewed_contents
from reviewapp.findings.queries.counts import count_queries
from reviewapp.findings.queries.general import withdraw_unanswered
from reviewapp.findings.queries.notices import show_receipt
from reviewapp.findings.queries.replies import set_statuses, take_files
from reviewapp.findings.queries.selectors import Stage, chosen_queries, queries_of, reporter_id
from reviewapp.web.errors import StateError
from reviewapp.web.forms import refusals_on
from reviewapp.web.text import render_message

LONGEST_ID = 18


@index_page
def queries(request: SignedInRequest, index: Index) -> HttpResponse:
    extract, source = index.extract, index.extract.source
    upload = forms.ReturnedForm(request.POST, request.FILES) if request.method == "POST" else forms.ReturnedForm()
    if upload.is_valid():
        with refusals_on(upload):
            show_receipt(request, take_files(actor=request.user, index=index, files=upload.cleaned_data["file"]))
            return redirect(request.path)
    chosen, every = valid(forms.QueryFilterForm(request.GET)), queries_of(index)
    counts, of_reporter = count_queries(every), chosen_queries(every, source, reporter=chosen["reporter"])
    page = page_of(request, chosen_queries(of_reporter, source, stage=chosen["stage"]))
    contents, columns = viewed_contents(request.user, index, list(page)), grouping_columns(extract)
    stages = count_queries(of_reporter).overall
    context = {
        "extract": extract,
        "newer": sending.newer_extract(extract),
        "counts": counts.overall,
        "errors": count_errors(index),
        "reply_days": settings.REPLY_DAYS,
        "reporters": [(reporter_id(source, name), name, each) for name, each in counts.by_reporter.items()],
        "has_reporters": any(counts.by_reporter),
        "chosen": chosen,
        "total": stages.total,
        "stages": [(stage, getattr(stages, stage.value)) for stage in Stage],
        "page": page,
        "contents": contents,
        "simulated": any(content.simulated for content in contents),
        "upload": upload,
        "workbooks": forms.WorkbookForm(),
        "status_form": forms.StatusForm(),
        "column_form": forms.ReporterColumnForm(columns=columns, initial={"column": reporter_column(extract)}),
    }
    return render(request, "findings/queries.html", context)


@index_page
@require_POST
def workbooks(request: SignedInRequest, index: Index) -> HttpResponseBase:
    try:
        return sending.download_workbooks(actor=request.user, index=index, **valid(forms.WorkbookForm(request.POST)))
    except StateError as error:
        messages.warning(request, render_message(error.message))
        return redirect("findings:queries", index.extract.public_id)


@index_page
@require_POST
def set_status(request: SignedInRequest, index: Index) -> HttpResponse:
    given, keys = valid(forms.StatusForm(request.POST)), set(request.POST.getlist("query"))
    ticked = [query for query in queries_of(index) if query.key in keys]
    status, reply = Status(given["new_status"]), given["reply"]
    show_receipt(
        request, set_statuses(actor=request.user, extract=index.extract, queries=ticked, status=status, reply=reply)
    )
    return redirect(reverse("findings:queries", args=[index.extract.public_id], query=request.GET))


@index_page
@require_POST
def withdraw(request: SignedInRequest, index: Index) -> HttpResponse:
    withdraw_unanswered(actor=request.user, source=index.extract.source, key=request.POST.get("withdrawn", ""))
    messages.success(request, _("The query is withdrawn."))
    return redirect("findings:queries", index.extract.public_id)


@index_page
@require_POST
def choose_column(request: SignedInRequest, index: Index) -> HttpResponse:
    sending.choose_reporter_column(actor=request.user, extract=index.extract, name=request.POST.get("column", ""))
    return redirect("findings:queries", index.extract.public_id)


@requires(Role.EXPERT)
def replies(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        ids = [int(text) for text in request.POST.getlist("reply") if text.isdecimal() and len(text) <= LONGEST_ID]
        inbox.mark_read(expert=request.user, reply_ids=ids)
        return redirect("findings:replies")
    page = page_of(request, inbox.replies_for(request.user))
    shown = inbox.viewed_replies(request.user, list(page))
    context = {"page": page, "replies": shown, "has_new": any(each.is_new for each in shown)}
    return render(request, "findings/replies.html", context)
