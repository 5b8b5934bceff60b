from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.forms import EditSiteForm, SiteForm
from reviewapp.accounts.models import Role, Site
from reviewapp.accounts.selectors import sites_with_experts
from reviewapp.accounts.services.sites import add_site, change_site
from reviewapp.web.forms import refusals_on


@requires(Role.ADMIN)
def sites(request: SignedInRequest) -> HttpResponse:
    form = SiteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            add_site(actor=request.user, **form.cleaned_data)
            return _saved(request)
    return render(request, "accounts/sites.html", {"form": form, "sites": sites_with_experts()})


@requires(Role.ADMIN)
def site(request: SignedInRequest, slug: str) -> HttpResponse:
    site = get_object_or_404(Site, slug=slug)
    initial = {"name": str(site), "codes": ", ".join(site.codes)}
    form = EditSiteForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            change_site(actor=request.user, site=site, **form.cleaned_data)
            return _saved(request)
    return render(request, "accounts/site.html", {"form": form, "site": site})


def _saved(request: SignedInRequest) -> HttpResponse:
    messages.success(request, _("The site is saved."))
    return redirect("accounts:sites")
