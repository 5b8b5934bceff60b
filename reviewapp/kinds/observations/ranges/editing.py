"""The page on which an analyst edits and accepts one range."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.kinds.common.tabs import VIEWED
from reviewapp.kinds.observations.ranges import accepting
from reviewapp.kinds.observations.ranges.proposed import Line, ProposedRanges
from reviewapp.web.forms import refusals_on
from reviewapp.web.text import local_number
from scoring.observations.ranges import Range


class LimitsForm(forms.Form):
    # A browser's number field posts a decimal point in every language.
    low = forms.FloatField(label=_("Lowest plausible value"), required=False, help_text=_("Empty for no limit."))
    high = forms.FloatField(label=_("Highest plausible value"), required=False, help_text=_("Empty for no limit."))


@requires(Role.ANALYST)
@require_http_methods(["GET", "POST"])
def edit_range(request: SignedInRequest, extract_id: UUID) -> HttpResponseBase:
    tab = ProposedRanges(request.user, extract_id)
    if (line := tab.line(request.GET.get("measure", ""))) is None:
        messages.warning(request, _("Choose one of this extract’s codes."))
        return redirect("observations:ranges", extract_id)
    start = line.accepted or line.proposal
    initial = {"low": start.low, "high": start.high} if start else {}
    form = LimitsForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            messages.success(request, _apply(request, tab, line, form.cleaned_data))
            return redirect("observations:ranges", extract_id)
    VIEWED.record(request.user, tab.extract, source=tab.extract.source)
    version = line.accepted.version if line.accepted else accepting.NO_RANGE
    context = {"extract": tab.extract, "line": line, "form": form, "seen": version}
    return render(request, "observations/range.html", context)


def _apply(request: SignedInRequest, tab: ProposedRanges, line: Line, limits: dict[str, Any]) -> str:
    seen = request.POST.get("seen", "")
    if "remove" in request.POST:
        accepting.remove_range(actor=request.user, source=tab.extract.source, code=line.code, unit=line.unit, seen=seen)
        return gettext("The range is removed. Rankings that are already made keep their flags.")
    wanted = Range(line.code, line.unit, **limits)
    _row, outside = accepting.accept_range(actor=request.user, extract=tab.extract, wanted=wanted, seen=seen)
    return gettext(
        "The range is accepted. Values of this extract outside it, which each new ranking flags: %(count)s."
    ) % {"count": local_number(outside)}
