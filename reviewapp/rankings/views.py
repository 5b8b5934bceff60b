from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http.response import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role, User
from reviewapp.extracts.folding import filled_core
from reviewapp.extracts.kinds import listable
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.jobs.models import Job
from reviewapp.rankings.browsing import RankedItem, Selection
from reviewapp.rankings.forms import FilterForm, RankingForm
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import is_used, ranking_for, rankings_of
from reviewapp.rankings.services import delete_ranking, start_ranking
from reviewapp.web.forms import refusals_on
from scoring.detector import detector_named

PAGE_SIZE = 25
VALUES_IN_SIGHT = 24


@requires(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def rankings(request: SignedInRequest, extract_id: UUID) -> HttpResponse:
    extract = unblinded_extract(request.user, extract_id)
    kind, best = extract.kind, extract.kind.best_detector(extract)
    forms = {name: RankingForm(kind.detectors[name]) for name in [best, *reversed(list(kind.detectors))]}
    if request.method == "POST":
        name = request.POST.get("detector", best)
        form = forms[name] = RankingForm(detector_named(kind.detectors, name), request.POST)
        if form.is_valid():
            with refusals_on(form):
                return redirect("rankings:ranking", _started_once(request.user, extract, name, form).public_id)
    page = Paginator(rankings_of(extract), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "rankings/list.html", {"extract": extract, "page": page, "forms": forms})


@requires(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def ranking(request: SignedInRequest, ranking_id: UUID) -> HttpResponseBase:
    """The filter is posted, because it can hold a patient's id or values."""
    shown = ranking_for(request.user, ranking_id)
    form = FilterForm(shown, request.POST)
    context: dict[str, Any] = {"extract": shown.extract, "ranking": shown, "form": form}
    if shown.ready and form.is_valid():
        with refusals_on(form):
            selection = Selection(shown, form.filter)
            if "download" in request.POST:
                return selection.download(request.user)
            page = Paginator(selection.listed, PAGE_SIZE).get_page(request.POST.get("page"))
            core = shown.extract.kind.core_fields(shown.settings)
            items = selection.items(request.user, list(page), core)
            rows = [_row(item, form.site_names, is_wide=core is not None) for item in items]
            context |= {"page": page, "rows": rows, "match_count": selection.count, "covered": selection.covered}
    return render(request, "rankings/ranking.html", context)


@requires(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: SignedInRequest, ranking_id: UUID) -> HttpResponse:
    doomed = ranking_for(request.user, ranking_id)
    if request.method != "POST":
        context = {"extract": doomed.extract, "ranking": doomed, "is_used": is_used(doomed)}
        return render(request, "rankings/delete.html", context)
    delete_ranking(actor=request.user, ranking=doomed)
    messages.success(request, _("The ranking has been deleted."))
    return redirect("rankings:list", doomed.extract.public_id)


@transaction.atomic
def _started_once(actor: User, extract: Extract, name: str, form: RankingForm) -> Ranking:
    """The second click of a double click leads to the ranking that the first one started."""
    wanted: dict[str, Any] = {"detector": name, "parameters": form.parameters, "seed": form.chosen_seed}
    under_way = extract.rankings.filter(
        created_by=actor, settings=extract.settings_id, population__isnull=True, job__state__in=Job.UNFINISHED
    )
    return under_way.filter(**wanted).first() or start_ranking(actor=actor, extract=extract, **wanted)


def _row(item: RankedItem, site_names: dict[str, str], *, is_wide: bool) -> dict[str, Any]:
    """A table row with the item's first and suspect values. The rest are folded, or left to a wide record's page."""
    values = listable(item.values)
    wanted = filled_core(values) if is_wide else [value["name"] for value in values]
    names = {*item.fields, *wanted[:VALUES_IN_SIGHT]}
    return {
        "item": item,
        "site": site_names.get(item.site, item.site),
        "in_sight": [{**value, "suspect": value["name"] in item.fields} for value in values if value["name"] in names],
        "folded": [] if is_wide else [value for value in values if value["name"] not in names],
        "is_wide": is_wide,
    }
