"""One-time links: invitations, password resets and the first admin."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Link, Role, Site, User
from reviewapp.accounts.selectors import active_admins, digest_of
from reviewapp.accounts.services.people import add_person
from reviewapp.accounts.services.sessions import end_access
from reviewapp.accounts.services.throttles import forget_wrong_passwords
from reviewapp.audit.services import Action
from reviewapp.web.errors import StateError

LINK_ISSUED = Action("link.issued", _("Made a sign-in link"))
LINK_REQUESTED = Action("link.requested", _("Asked for a reset link"))
LINK_USED = Action("link.used", _("Used a sign-in link"))

ISSUED_LIFE = timedelta(days=7)
REQUESTED_LIFE = timedelta(hours=1)


@dataclass(frozen=True)
class NewLink:
    """Only a digest of the secret is stored, so the path can be shown this once."""

    path: str
    expires_at: datetime


@transaction.atomic
def first_admin_link() -> str | None:
    if active_admins().exists():
        return None
    Link.objects.filter(user=None).delete()
    return _create(None, ISSUED_LIFE).path


@transaction.atomic
def issue_link(*, actor: User | None, person: User) -> NewLink:
    if not person.is_active:
        raise StateError("The account is deactivated. Activate it first.")
    person.links.all().delete()
    LINK_ISSUED.record(actor, person, username=person.username)
    return _create(person, ISSUED_LIFE)


@transaction.atomic
def request_link(*, person: User) -> NewLink:
    """Make a reset link. Anyone can ask in a person's name, so this leaves their other links working."""
    LINK_REQUESTED.record(None, person, username=person.username)
    return _create(person, REQUESTED_LIFE)


@transaction.atomic
def make_first_admin(*, link: Link, username: str, password: str) -> User:
    _spend(link)
    admin = add_person(actor=None, username=username, roles=Role.values, sites=Site.objects.all())
    _set_password(admin, password)
    return admin


@transaction.atomic
def set_password(*, link: Link, person: User, password: str) -> None:
    _spend(link)
    _set_password(person, password)


@transaction.atomic
def spend_on_provider(*, link: Link, person: User) -> None:
    _spend(link)
    LINK_USED.record(person, person)


def _set_password(person: User, password: str) -> None:
    person.set_password(password)
    person.save(update_fields=["password"])
    end_access(person)
    forget_wrong_passwords(person)
    LINK_USED.record(person, person)


def _spend(link: Link) -> None:
    deleted, _by_model = Link.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise StateError("The link has been used already.")
    Link.objects.filter(user=link.user).delete()


def _create(person: User | None, life: timedelta) -> NewLink:
    secret = secrets.token_urlsafe(32)
    link = Link.objects.create(user=person, digest=digest_of(secret), expires_at=timezone.now() + life)
    return NewLink(reverse("accounts:link", args=[secret]), link.expires_at)
