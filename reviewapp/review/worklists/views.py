from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.extracts.grouping import grouping_columns
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.review.selectors import later_worklist, worklist_for, worklists_of
from reviewapp.review.sharing.routes import routing_column
from reviewapp.review.sharing.selectors import count_returned
from reviewapp.review.studies.team import sites_without_expert
from reviewapp.review.worklists import tally
from reviewapp.review.worklists.forms import WorklistForm
from reviewapp.review.worklists.services import close_worklist, start_worklist
from reviewapp.web.forms import refusals_on


@requires(Role.ANALYST)
def worklist_page(request: SignedInRequest, extract_id: UUID) -> HttpResponse:
    """With `?review`, an expert waits here only until the worklist opens."""
    extract = unblinded_extract(request.user, extract_id)
    form = WorklistForm(request.POST if request.method == "POST" else None, extract)
    form.initial = {"ranking": request.GET.get("ranking")}
    if form.is_valid():
        with refusals_on(form):
            start_worklist(actor=request.user, extract=extract, **form.cleaned_data)
            return redirect(request.path + ("?review" if "review" in request.GET else ""))
    context = {"extract": extract, "form": form, "unstaffed": sites_without_expert(extract)}
    context["returned"] = count_returned(extract.source)
    context["later"] = later_worklist(extract)
    if (column := routing_column(extract.source)) and not context["later"] and column not in grouping_columns(extract):
        context["lacking_column"] = column
    if worklist := worklists_of(extract).first():
        if "review" in request.GET and worklist.is_open and request.user.is_expert:
            return redirect("review:desk", worklist.public_id)
        context |= {
            "worklist": worklist,
            "recent": tally.recent_yield(worklist),
            "blocks": tally.yield_by_block(worklist),
            "outcomes": tally.outcome_counts(worklist),
            "origins": tally.origin_counts(worklist),
        }
    return render(request, "review/worklist.html", context)


@requires(Role.ANALYST)
def close(request: SignedInRequest, worklist_id: UUID) -> HttpResponse:
    worklist = worklist_for(request.user, worklist_id)
    if request.method != "POST":
        return render(request, "review/worklist_close.html", {"worklist": worklist})
    close_worklist(actor=request.user, worklist=worklist)
    return redirect("review:worklist", worklist.extract.public_id)
