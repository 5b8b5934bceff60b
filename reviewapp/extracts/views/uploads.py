from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.extracts import selectors, services
from reviewapp.extracts.forms import DeliveryForm, ReadOptionsForm, UploadForm, seen_values, settings_form
from reviewapp.extracts.models import Source, Upload
from reviewapp.web.forms import refusals_on


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
def new_upload(request: SignedInRequest, source_id: UUID | None = None) -> HttpResponse:
    source = get_object_or_404(Source, public_id=source_id) if source_id else None
    form = UploadForm(*((request.POST, request.FILES) if request.method == "POST" else ()), source=source)
    if form.is_valid():
        given = form.cleaned_data
        with refusals_on(form):
            upload = services.start_upload(
                actor=request.user,
                files=given["files"],
                source=source,
                source_name=given.get("source_name", ""),
                kind=given.get("kind", ""),
                settings=given["settings"],
                at_once=bool(source) and not given["preview"],
                delivery=given.get("delivery", ""),
                asks_delivery=True,
            )
            address = reverse("extracts:upload", args=[upload.public_id])
            return HttpResponseClientRedirect(address) if "HX-Request" in request.headers else redirect(address)
    return render(request, "extracts/new_upload.html", {"form": form, "source": source})


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
def upload(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    upload = selectors.get_upload(upload_id)
    if request.method == "POST" and upload.state != Upload.State.PREVIEW:
        text = _(
            "This upload had been imported or read again before you pressed the button, so that changed nothing. "
            "Check which columns are hidden or dropped."
        )
        messages.warning(request, text)
        return redirect("extracts:upload", upload.public_id)
    if upload.extract_id:
        return redirect("extracts:extract", upload.public_id)
    preview = selectors.viewed_preview(request.user, upload)
    if preview is None:
        context: dict[str, Any] = {"upload": upload, "options": ReadOptionsForm(initial=upload.options)}
        return render(request, "extracts/upload.html", context)
    posted = request.POST if request.method == "POST" else None
    has_options = any(name.startswith("read-") for name in request.POST)
    options = ReadOptionsForm(posted if has_options else None, initial=upload.options, prefix="read")
    # Enter in an option's field presses "Import", which must not import the file as it was read before.
    rereading = has_options and ("reread" in request.POST or options.has_changed())
    form = settings_form(upload.kind, posted, values=preview["values"], profile=preview["profile"], imported=False)
    delivery = DeliveryForm(posted if "delivery" in request.POST else None, initial=preview)
    if form.is_valid() and not delivery.errors and not options.errors and "update" not in request.POST:
        values, seen = form.chosen_values(), seen_values(form, request.POST)
        chosen = request.POST.get("delivery", "")
        with refusals_on(form):
            if rereading:
                services.reread_upload(
                    actor=request.user,
                    upload=upload,
                    options=options.cleaned_data,
                    values=values,
                    seen=seen,
                    delivery=chosen,
                )
            else:
                services.accept_upload(actor=request.user, upload=upload, values=values, seen=seen, delivery=chosen)
            return redirect("extracts:upload", upload.public_id)
    context = {
        "upload": upload,
        "options": options,
        "preview": preview,
        "form": form,
        "delivery_form": delivery if preview["record_changes"] else None,
        "sites": selectors.site_shares(preview["site_counts"]),
        "same_file": upload.same_file(),
    }
    return render(request, "extracts/upload.html", context)


@requires(Role.ADMIN)
@require_POST
def reread(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    upload = selectors.get_upload(upload_id)
    form = ReadOptionsForm(request.POST, initial={})
    if form.is_valid():
        posted = {name: value for name, value in form.cleaned_data.items() if name in request.POST}
        services.reread_upload(actor=request.user, upload=upload, options=posted)
    for field in form:
        for error in field.errors:
            messages.error(request, f"{field.label}: {error}")
    return redirect("extracts:upload", upload.public_id)


@requires(Role.ADMIN)
@require_POST
def discard(request: SignedInRequest, upload_id: UUID) -> HttpResponse:
    services.discard_upload(actor=request.user, upload=selectors.get_upload(upload_id))
    messages.success(request, _("The upload is discarded and its file deleted."))
    return redirect("extracts:sources")
