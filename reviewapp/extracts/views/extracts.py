from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.extracts import selectors, services
from reviewapp.extracts.deliveries import takes_additions
from reviewapp.extracts.forms import (
    DeleteForm,
    GivenSettingsForm,
    SourceForm,
    UploadForm,
    UsualDeliveryForm,
    seen_values,
    settings_form,
)
from reviewapp.extracts.kinds import KINDS
from reviewapp.extracts.models import Source
from reviewapp.extracts.versions import current_sites
from reviewapp.extracts.withholding import extract_values, lags_behind_source
from reviewapp.web.downloads import download
from reviewapp.web.forms import refusals_on
from reviewapp.web.text import render_message
from scoring.settings_file import settings_json

PAGE_SIZE = 50


@requires(Role.ADMIN, Role.ANALYST)
@require_safe
def sources(request: SignedInRequest) -> HttpResponse:
    page = Paginator(selectors.sources(newest_extracts=1), PAGE_SIZE).get_page(request.GET.get("page"))
    uploads = selectors.waiting_uploads() if request.user.is_admin else []
    context = {"page": page, "uploads": uploads, "kinds": KINDS.values(), "form": UploadForm(source=None)}
    return render(request, "extracts/sources.html", context)


@requires(Role.ADMIN, Role.ANALYST)
@require_safe
def source(request: SignedInRequest, source_id: UUID) -> HttpResponse:
    source = get_object_or_404(Source, public_id=source_id)
    return _source_page(request, source, SourceForm(initial={"name": source.name}))


@requires(Role.ADMIN)
@require_http_methods(["POST"])
def rename(request: SignedInRequest, source_id: UUID) -> HttpResponse:
    source = get_object_or_404(Source, public_id=source_id)
    form = SourceForm(request.POST, initial={"name": source.name})
    if not form.is_valid():
        return _source_page(request, source, form)
    services.rename_source(actor=request.user, source=source, name=form.cleaned_data["name"])
    return redirect("extracts:source", source.public_id)


@requires(Role.ADMIN)
@require_http_methods(["POST"])
def usual_delivery(request: SignedInRequest, source_id: UUID) -> HttpResponse:
    source = get_object_or_404(Source, public_id=source_id)
    if (form := UsualDeliveryForm(request.POST)).is_valid():
        services.set_delivery(actor=request.user, source=source, delivery=form.cleaned_data["delivery"])
    return redirect("extracts:source", source.public_id)


def _source_page(
    request: SignedInRequest, source: Source, form: SourceForm, given: GivenSettingsForm | None = None
) -> HttpResponse:
    page = Paginator(selectors.listed_extracts().filter(source=source), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"source": source, "page": page, "form": form, "settings_form": given or GivenSettingsForm()}
    if takes_additions(source):
        context["delivery_form"] = UsualDeliveryForm(initial={"delivery": source.delivery})
    return render(request, "extracts/source.html", context)


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
def source_settings(request: SignedInRequest, source_id: UUID) -> HttpResponseBase:
    """Download the source's settings, or give it those of another."""
    source = get_object_or_404(Source, public_id=source_id)
    if request.method == "GET":
        content = settings_json(services.export_settings(actor=request.user, source=source))
        return download(f"{slugify(source.name) or 'source'}-settings.json", lambda file: file.write(content))
    form = GivenSettingsForm(request.POST, request.FILES)
    if form.is_valid():
        with refusals_on(form):
            extract, notes = services.give_settings(
                actor=request.user, source=source, given=form.cleaned_data["settings"]
            )
            for note in notes:
                messages.warning(request, render_message(note))
            return redirect("extracts:extract", extract.public_id)
    return _source_page(request, source, SourceForm(initial={"name": source.name}), form)


@requires(Role.ADMIN, Role.ANALYST)
@require_safe
def extract(request: SignedInRequest, extract_id: UUID) -> HttpResponse:
    extract = selectors.viewed_extract(request.user, extract_id)
    context = {
        "extract": extract,
        "sites": selectors.site_shares(extract.site_counts),
        "blinded": selectors.is_blinded(request.user, extract.source),
        "sites_changed": extract.settings.sites != current_sites(),
        "uses_changed": lags_behind_source(extract),
    }
    return render(request, "extracts/extract.html", context)


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
def settings(request: SignedInRequest, extract_id: UUID) -> HttpResponse:
    extract = selectors.viewed_extract(request.user, extract_id)
    posted = request.POST if request.method == "POST" else None
    form = settings_form(extract.kind, posted, values=extract_values(extract), profile=extract.profile, imported=True)
    if form.is_valid() and "update" not in request.POST:
        with refusals_on(form):
            services.change_settings(
                actor=request.user, extract=extract, values=form.chosen_values(), seen=seen_values(form, request.POST)
            )
            return redirect("extracts:extract", extract.public_id)
    versions = extract.source.settings_versions.only("version", "created_at", "source").order_by("-version")
    return render(request, "extracts/settings.html", {"extract": extract, "form": form, "versions": versions})


@requires(Role.ADMIN)
@require_http_methods(["POST"])
def more_meanings(request: SignedInRequest, extract_id: UUID) -> HttpResponse:
    extract = selectors.get_extract(extract_id)
    if services.find_more_meanings(actor=request.user, extract=extract):
        messages.success(request, _("More was understood. Check it under Settings, then make a new ranking."))
        return redirect("extracts:extract", extract.public_id)
    messages.info(request, _("The values show nothing that the settings lack."))
    return redirect("extracts:settings", extract.public_id)


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
def delete(request: SignedInRequest, extract_id: UUID) -> HttpResponse:
    extract = selectors.get_extract(extract_id)
    form = DeleteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        services.delete_extract(actor=request.user, extract=extract)
        messages.success(request, _("The extract is deleted, with its files and all that came from it."))
        return redirect("extracts:sources")
    is_last = extract.source.extracts.count() == 1
    return render(request, "extracts/delete.html", {"extract": extract, "form": form, "is_last": is_last})
