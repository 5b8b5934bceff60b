from uuid import UUID

from django import forms
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.models import Role
from reviewapp.extracts.selectors import unblinded_extract
from reviewapp.kinds.common.views import rendered
from reviewapp.kinds.observations.ranges import services
from reviewapp.kinds.observations.ranges.results import Results
from reviewapp.rankings.models import MAX_SEED
from reviewapp.web.forms import refusals_on


class ExperimentForm(forms.Form):
    file = forms.FileField(
        label=_("Reference ranges"),
        required=False,
        help_text=_(
            "A table with the columns code, low and high, and perhaps unit. "
            "Without a file, the source’s last ranges are used."
        ),
    )
    seed = forms.IntegerField(label=_("Seed"), initial=0, min_value=0, max_value=MAX_SEED)


@requires(Role.ANALYST)
@require_http_methods(["GET", "POST"])
def experiment(request: SignedInRequest, extract_id: UUID) -> HttpResponseBase:
    tab, form = Results(request.user, extract_id), ExperimentForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            services.start_experiment(actor=request.user, extract=tab.extract, **form.cleaned_data)
            return redirect("observations:experiment", extract_id)
    return rendered(request, tab, form=form)


@requires(Role.ANALYST)
@require_POST
def delete_experiment(request: SignedInRequest, extract_id: UUID) -> HttpResponseBase:
    services.delete_experiment(actor=request.user, extract=unblinded_extract(request.user, extract_id, Results.kind))
    return redirect("observations:experiment", extract_id)
