"""Pages for people who cannot sign in yet."""

from threading import Thread

from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.conf import settings
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language, override

from reviewapp.accounts.forms import FirstAdminForm, ForgottenForm, NewPasswordForm
from reviewapp.accounts.mail import can_mail, mail_link
from reviewapp.accounts.models import Link, User
from reviewapp.accounts.selectors import open_link
from reviewapp.accounts.services.links import make_first_admin, request_link, set_password
from reviewapp.web.forms import refusals_on


@login_not_required
def follow(request: HttpRequest, secret: str) -> HttpResponse:
    link = open_link(secret)
    if link is None:
        return render(request, "accounts/link_spent.html", status=410)
    data = request.POST if request.method == "POST" else None
    form = NewPasswordForm(data, person=link.user) if link.user else FirstAdminForm(data)
    if form.is_valid():
        with refusals_on(form):
            return sign_in(request, _use(link, form.cleaned_data), way="link")
    return render(request, "accounts/link.html", {"form": form, "person": link.user})


def sign_in(request: HttpRequest, person: User, *, way: str) -> HttpResponse:
    """Sign the person in through allauth, which asks for their code if they have TOTP."""
    logout(request)
    return perform_login(request, person, signal_kwargs={"way": way})


def _use(link: Link, entered: dict[str, str]) -> User:
    if link.user is None:
        return make_first_admin(link=link, username=entered["username"], password=entered["password"])
    set_password(link=link, person=link.user, password=entered["password"])
    return link.user


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(request.POST if request.method == "POST" else None)
    if settings.SENDS_MAIL and form.is_valid():
        _mail_reset_link(request, form.cleaned_data["login"])
        return redirect(reverse("account_reset_password", query={"asked": "yes"}))
    context = {"form": form, "asked": "asked" in request.GET, "sends_mail": settings.SENDS_MAIL}
    return render(request, "accounts/forgotten.html", context)


def _mail_reset_link(request: HttpRequest, login: str) -> None:
    """The page is the same whatever happens here, so that it does not tell who has an account."""
    if not ratelimit.consume(request, action="reset_password", key=login.lower()):
        return
    for person in User.objects.filter(Q(username__iexact=login) | Q(email__iexact=login), is_active=True):
        # Someone who only uses single sign-on must not get round the provider with a password.
        if can_mail(person) and person.has_usable_password():
            # Nor may the wait for the mail server tell.
            in_own_language = override(get_language())(mail_link)
            Thread(target=in_own_language, args=[request, person, request_link(person=person)], name="mail").start()
