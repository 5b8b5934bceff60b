from uuid import UUID

from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from reviewapp.accounts import selectors
from reviewapp.accounts.access import SignedInRequest, requires
from reviewapp.accounts.forms import EditPersonForm, PersonForm
from reviewapp.accounts.mail import address_of, can_mail, mail_link
from reviewapp.accounts.models import Role, User
from reviewapp.accounts.services import totp
from reviewapp.accounts.services.links import issue_link
from reviewapp.accounts.services.people import add_person, change_person
from reviewapp.accounts.views.secrets import redirect_with_secret, render_with_secret
from reviewapp.web.forms import refusals_on


@requires(Role.ADMIN)
def people(request: SignedInRequest) -> HttpResponse:
    context = {"people": selectors.people(), "required": selectors.totp_is_required()}
    return render(request, "accounts/people.html", context | {"has_totp": selectors.has_totp(request.user)})


@requires(Role.ADMIN)
def invite(request: SignedInRequest) -> HttpResponse:
    form = PersonForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            return _hand_over_link(request, add_person(actor=request.user, **form.cleaned_data))
    return render(request, "accounts/invite.html", {"form": form})


@requires(Role.ADMIN)
def person(request: SignedInRequest, person_id: UUID) -> HttpResponse:
    person = selectors.get_person(person_id)
    initial = {name: getattr(person, name) for name in PersonForm.base_fields} | {"sites": person.sites.all()}
    form = EditPersonForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            return _saved(request, change_person(actor=request.user, person=person, **form.changes))
    context = {"form": form, "person": person, "tokens": selectors.tokens_of(person)}
    return render(request, "accounts/person.html", context)


@requires(Role.ADMIN)
@require_POST
def set_active(request: SignedInRequest, person_id: UUID) -> HttpResponse:
    person, active = selectors.get_person(person_id), request.POST.get("active") == "yes"
    person = change_person(actor=request.user, person=person, is_active=active)
    if person == request.user and not active:
        return _signed_out(request, _("You have deactivated your own account. Another admin can activate it again."))
    return _saved(request, person)


@requires(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def new_link(request: SignedInRequest, person_id: UUID) -> HttpResponse:
    person = selectors.get_person(person_id)
    if request.method == "POST":
        return _hand_over_link(request, person)
    context = {"person": person, "link": selectors.latest_link(person), "can_mail": can_mail(person)}
    return render_with_secret(request, "accounts/new_link.html", context)


@requires(Role.ADMIN)
@require_POST
def reset_totp(request: SignedInRequest, person_id: UUID) -> HttpResponse:
    person = selectors.get_person(person_id)
    totp.reset_totp(actor=request.user, person=person)
    if person == request.user:
        return _signed_out(request, _("Your two-step sign-in is reset. Sign in again."))
    return _saved(request, person)


@requires(Role.ADMIN)
@require_POST
def require_totp(request: SignedInRequest) -> HttpResponse:
    totp.require_totp(actor=request.user, required=request.POST.get("required") == "yes")
    return redirect("accounts:people")


def _saved(request: SignedInRequest, person: User) -> HttpResponse:
    messages.success(request, _("The account “%(username)s” is saved.") % {"username": person.username})
    return redirect("home" if person == request.user and not person.is_admin else "accounts:people")


def _signed_out(request: SignedInRequest, reason: str) -> HttpResponse:
    logout(request)
    messages.info(request, reason)
    return redirect("account_login")


def _hand_over_link(request: SignedInRequest, person: User) -> HttpResponse:
    link = issue_link(actor=request.user, person=person)
    page = reverse("accounts:person-link", args=[person.public_id])
    return redirect_with_secret(
        request, page, address=address_of(request, link), mailed=mail_link(request, person, link)
    )
