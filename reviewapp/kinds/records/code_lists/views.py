from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_http_methods

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.extracts.forms import FilesField
from reviewapp.kinds.records.code_lists import services
from reviewapp.kinds.records.code_lists.models import UploadedList
from reviewapp.kinds.records.code_lists.selectors import list_uses, uploaded_lists
from reviewapp.web.forms import refusals_on
from reviewapp.web.text import render_message


class ListsForm(forms.Form):
    files = FilesField(  # type: ignore[assignment]
        label=gettext_lazy("Files"),
        help_text=gettext_lazy(
            "A code and its label on each row, with or without a header. "
            "A list is named after its file and replaces one of the same name."
        ),
    )


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
def lists(request: SignedInRequest) -> HttpResponse:
    form = ListsForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            _lists, notes = services.upload_lists(actor=request.user, files=form.cleaned_data["files"])
            messages.success(request, gettext("Uploaded. Choose a list for each column in an extract’s settings."))
            for note in notes:
                messages.info(request, render_message(note))
            return redirect("records:code-lists")
    return render(request, "records/code_lists.html", {"form": form, "lists": uploaded_lists()})


@requires(Role.ADMIN)
@require_http_methods(["GET", "POST"])
def one_list(request: SignedInRequest, list_id: UUID) -> HttpResponse:
    uploaded = get_object_or_404(UploadedList, public_id=list_id)
    if request.method == "POST":
        if "confirmed" not in request.POST and (uses := list_uses().get(uploaded.name)):
            return render(request, "records/code_list_delete.html", {"list": uploaded, "uses": uses})
        services.delete_list(actor=request.user, uploaded=uploaded)
        return redirect("records:code-lists")
    page = Paginator(sorted(uploaded.labels.items()), 200).get_page(request.GET.get("page"))
    return render(request, "records/code_list.html", {"list": uploaded, "page": page})
