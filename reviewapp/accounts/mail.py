import logging

from django.conf import settings
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.accounts.services.links import NewLink

log = logging.getLogger(__name__)


def address_of(request: HttpRequest, link: NewLink) -> str:
    return settings.PUBLIC_URL + link.path if settings.PUBLIC_URL else request.build_absolute_uri(link.path)


def can_mail(person: User) -> bool:
    return settings.SENDS_MAIL and bool(person.email)


def mail_link(request: HttpRequest, person: User, link: NewLink) -> bool:
    """Mail the link to the person. Returns whether a mail server took it."""
    if not can_mail(person):
        return False
    text = render_to_string(
        "accounts/link_mail.txt", {"person": person, "link": link, "address": address_of(request, link)}
    )
    try:
        send_mail(_("Your link to Plausibly"), text, None, [person.email])
    except OSError as error:
        log.warning("The mail server did not take a sign-in link (%s).", type(error).__name__)
        return False
    return True
