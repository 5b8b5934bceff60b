from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role, Site
from reviewapp.extracts.selectors import get_extract, is_blinded, unblinded_extract
from reviewapp.review.models import Study
from reviewapp.review.selectors import get_study, studies, undrawn_study
from reviewapp.review.studies import forms, services, team
from reviewapp.review.studies.progress import progress_of
from reviewapp.web.forms import refusals_on

STUDIES_ON_A_PAGE = 25


@requires(Role.ANALYST)
def all_studies(request: SignedInRequest) -> HttpResponse:
    page = Paginator(studies(), STUDIES_ON_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "review/studies.html", {"page": page})


@requires(Role.ANALYST)
def extract_studies(request: SignedInRequest, extract_id: UUID) -> HttpResponse:
    extract = get_extract(extract_id)
    page = Paginator(studies().filter(extract=extract), STUDIES_ON_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "review/extract_studies.html", {"extract": extract, "page": page})


@requires(Role.ANALYST)
def new_study(request: SignedInRequest, extract_id: UUID) -> HttpResponse:
    extract = unblinded_extract(request.user, extract_id)
    undrawn = undrawn_study(extract, request.GET.get("instead_of", ""))
    form = forms.StudyForm(request.POST or None, extract, like=undrawn)
    if form.is_valid() and "add_filter" not in request.POST:
        with refusals_on(form):
            study = services.draw_study(actor=request.user, extract=extract, instead_of=undrawn, **form.arguments())
            return redirect("review:study", study.public_id)
    context = {"extract": extract, "form": form, "unstaffed": team.sites_without_expert(extract)}
    return render(request, "review/study_new.html", context)


@requires(Role.ANALYST)
def study_page(request: SignedInRequest, study_id: UUID) -> HttpResponse:
    return _study_page(request, get_study(study_id))


@requires(Role.ANALYST)
@require_POST
def instruct(request: SignedInRequest, study_id: UUID) -> HttpResponse:
    study = get_study(study_id)
    form = forms.InstructionsForm(request.POST, initial={"instructions": study.instructions})
    if form.is_valid():
        with refusals_on(form):
            services.set_instructions(actor=request.user, study=study, **form.cleaned_data)
            return _done(request, study, _("The instructions are saved."))
    return _study_page(request, study, instructions_form=form)


@requires(Role.ANALYST)
@require_POST
def name_reviewer(request: SignedInRequest, study_id: UUID) -> HttpResponse:
    study, form = get_study(study_id), forms.ReviewerForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            team.set_reviewer(actor=request.user, study=study, **form.cleaned_data)
            return _done(request, study, _("The team is changed."))
    return _study_page(request, study, reviewer_form=form)


@requires(Role.ANALYST)
@require_POST
def reassign(request: SignedInRequest, study_id: UUID) -> HttpResponse:
    study = get_study(study_id)
    form = forms.ReassignForm(request.POST, study)
    if form.is_valid():
        with refusals_on(form):
            moved = team.reassign(actor=request.user, study=study, **form.cleaned_data)
            return _done(request, study, ngettext("%s item is reassigned.", "%s items are reassigned.", moved) % moved)
    return _study_page(request, study, reassign_form=form)


@requires(Role.ANALYST)
@require_POST
def waive(request: SignedInRequest, study_id: UUID) -> HttpResponse:
    study = get_study(study_id)
    form = forms.SiteForm(request.POST, study)
    waived = team.waive_verdicts(actor=request.user, study=study, **form.cleaned_data) if form.is_valid() else 0
    text = ngettext("%s verdict is no longer waited for.", "%s verdicts are no longer waited for.", waived)
    return _done(request, study, text % waived)


@requires(Role.ANALYST)
@require_POST
def close(request: SignedInRequest, study_id: UUID) -> HttpResponse:
    study = get_study(study_id)
    services.close_study(actor=request.user, study=study)
    return _done(request, study, _("The study is closed. Its figures are final."))


@requires(Role.ANALYST)
@require_POST
def discard(request: SignedInRequest, study_id: UUID) -> HttpResponse:
    study = get_study(study_id)
    services.discard_study(actor=request.user, study=study)
    messages.success(request, _("The study is discarded."))
    return redirect("review:extract-studies", study.extract.public_id)


def _done(request: SignedInRequest, study: Study, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("review:study", study.public_id)


def _study_page(request: SignedInRequest, study: Study, **refused: Form) -> HttpResponse:
    blinded = is_blinded(request.user, study.extract.source)
    is_drawn = study.state != Study.State.PREPARING
    # Counted apart, since a join would repeat each ranking's extract for each of its draws.
    samples = [(sample, sample.draws.count() if is_drawn else 0) for sample in study.listed_samples()]
    context = {
        "study": study,
        "extract": study.extract,
        "blinded": blinded,
        "samples": [] if blinded else samples,
        "awaited": [] if study.job else [ranking for ranking in study.rankings if not ranking.ready],
        "sites": Site.objects.filter(slug__in=study.population["sites"]),
        "population_size": sum(study.site_counts.values()),
        "item_count": study.items.count() if is_drawn else 0,
        "progress": progress_of(study),
        "instructions_form": forms.InstructionsForm(initial={"instructions": study.instructions}),
        "reviewer_form": forms.ReviewerForm(),
        "reassign_form": forms.ReassignForm(None, study),
    }
    if not study.is_open:
        context["too_late"] = [error for form in refused.values() for error in form.non_field_errors()]
    return render(request, "review/study.html", context | refused)
