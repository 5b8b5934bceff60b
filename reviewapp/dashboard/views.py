from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.dashboard import forms
from reviewapp.dashboard.exhibit import Builders, built
from reviewapp.dashboard.extract.drift import Drift, baseline_of, comparable
from reviewapp.dashboard.extract.quality import Quality, splits
from reviewapp.dashboard.extract.services import extract_exhibits, extract_file
from reviewapp.dashboard.extract.waiting import waiting_in
from reviewapp.dashboard.files import exhibit_file
from reviewapp.dashboard.planning import Planning
from reviewapp.dashboard.study import services
from reviewapp.dashboard.study.accuracy import chosen_k
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.headline import caveats, overview
from reviewapp.dashboard.study.later import other_rankings
from reviewapp.dashboard.study.methods import paragraphs
from reviewapp.dashboard.study.pages import PAGES, study_builders
from reviewapp.dashboard.study.report import awaited_job, needs_revision
from reviewapp.dashboard.tasks import awaited_tabulation
from reviewapp.extracts.models import Extract
from reviewapp.extracts.selectors import get_extract, unblinded_extract
from reviewapp.web.forms import refusals_on


@requires(Role.ANALYST)
@require_safe
def study_page(request: SignedInRequest, study_id: UUID, page: str) -> HttpResponseBase:
    evidence, form = services.evidence_for(request.user, study_id), forms.StudyOptions(request.GET)
    context: dict[str, Any] = {"study": evidence.study, "page": PAGES[page]}
    if not form.wanted_file and (job := awaited_tabulation(evidence.study)):
        return render(request, "dashboard/study/awaited.html", context | {"job": job})
    if page == "variables":
        evidence.variable = next(iter(evidence.variables_by_variety), "")
    with refusals_on(form):
        services.choose(evidence, **form.chosen)
    if form.wanted_file:
        return services.study_file(request.user, evidence, *form.wanted_file)
    services.record_view(request.user, evidence.study, page)
    context |= {
        "form": form,
        "exhibits": built(study_builders(evidence, [page])),
        "caveats": caveats(evidence),
        **_particular_to(page, evidence, form),
    }
    return render(request, [f"dashboard/study/{page}.html", "dashboard/study/page.html"], context)


def _particular_to(page: str, evidence: Evidence, form: forms.StudyOptions) -> dict[str, Any]:
    if page == "results":
        return overview(evidence)
    if page == "accuracy":
        others = [
            (ranking.public_id, f"{ranking}, {date_format(localtime(ranking.created_at), 'SHORT_DATETIME_FORMAT')}")
            for ranking in other_rankings(evidence.study)
        ]
        form.offer("ranking", [("", _("None")), *others])
        form.show(k=chosen_k(evidence) or "")
        return {"has_other_rankings": bool(others), "evaluates_later": bool(evidence.later)}
    if page == "variables":
        form.offer_columns("variable", list(evidence.value_counts))
        form.show(variable=evidence.variable)
    if page == "report":
        study = evidence.study
        return {"methods": paragraphs(evidence), "job": awaited_job(study), "revised": needs_revision(study)}
    return {}


@requires(Role.ANALYST)
@require_safe
def quality(request: SignedInRequest, extract_id: UUID) -> HttpResponseBase:
    extract, form = unblinded_extract(request.user, extract_id), forms.QualityOptions(request.GET)
    found = Quality(extract, **form.chosen)
    form.offer_columns("by", sorted(splits(extract), key=str.casefold))
    form.offer("fault", [(fault.key, fault.label) for fault in found.faults])
    form.show(by=found.by)
    return _extract_page(request, "dashboard/quality.html", extract, form, found.builders(), quality=found)


@requires(Role.ANALYST)
@require_safe
def drift(request: SignedInRequest, extract_id: UUID) -> HttpResponseBase:
    extract, form = get_extract(extract_id), forms.DriftOptions(request.GET)
    baseline = baseline_of(extract, form.chosen.get("baseline"))
    form.offer("baseline", _extract_choices(comparable(extract)))
    form.show(baseline=baseline.public_id if baseline else "")
    builders = Drift(baseline, extract).builders() if baseline else {}
    return _extract_page(request, "dashboard/drift.html", extract, form, builders)


def _extract_page(
    request: SignedInRequest,
    template: str,
    extract: Extract,
    form: forms.OptionsForm,
    builders: Builders,
    **context: Any,
) -> HttpResponseBase:
    if form.wanted_file:
        return extract_file(request.user, extract, builders, *form.wanted_file)
    exhibits = extract_exhibits(request.user, extract, builders)
    return render(request, template, {"extract": extract, "form": form, "exhibits": exhibits, **context})


def _extract_choices(extracts: QuerySet[Extract]) -> list[tuple[Any, str]]:
    named = extracts.values_list("public_id", "source__name", "name")
    return [(public_id, f"{source} / {name}") for public_id, source, name in named]


@requires(Role.ADMIN, Role.ANALYST)
@require_safe
def waiting(request: SignedInRequest, extract_id: UUID) -> HttpResponseBase:
    """A part of the overview that is fetched after it, since counting the queries reads all verdicts of the source."""
    extract = unblinded_extract(request.user, extract_id)
    return render(request, "dashboard/_waiting.html", {"waiting": waiting_in(extract)})


@requires(Role.ANALYST)
@require_safe
def planner(request: SignedInRequest) -> HttpResponseBase:
    form = forms.PlanOptions(request.GET)
    builders: Builders = {}
    with refusals_on(form):
        planning = Planning(**form.chosen)
        form.show(**{name: f"{getattr(planning, name):g}" for name in forms.PLAN_LIMITS})
        builders = {} if form.errors else planning.builders()
    if form.wanted_file:
        return exhibit_file(builders, *form.wanted_file)
    form.offer("strata", [("", _("No strata")), *_extract_choices(Extract.objects.order_by("-pk"))])
    return render(request, "dashboard/planner.html", {"form": form, "exhibits": built(builders)})
