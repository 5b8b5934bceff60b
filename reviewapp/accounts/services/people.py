from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.db import IntegrityError, transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Role, Site, User
from reviewapp.accounts.selectors import active_admins
from reviewapp.accounts.services.sessions import end_access
from reviewapp.audit.services import Action
from reviewapp.web.errors import StateError
from scoring.messages import InputError

PERSON_ADDED = Action("person.added", _("Added a person"))
PERSON_CHANGED = Action("person.changed", _("Changed a person"))


@transaction.atomic
def add_person(*, actor: User | None, **fields: Any) -> User:
    """Add a person with the fields that `change_person` takes. They have no password until they use a link."""
    person = User()
    person.set_unusable_password()
    _save(person, **fields)
    PERSON_ADDED.record(actor, person, **_audit_details(person))
    return person


@transaction.atomic
def change_person(*, actor: User, person: User, **fields: Any) -> User:
    """Change any of username, name, email, is_active, roles and sites."""
    # Two admins who remove each other at the same moment must take turns.
    list(active_admins().select_for_update(no_key=True).order_by("pk"))
    person = User.objects.select_for_update(no_key=True).get(pk=person.pk)
    old_email = person.email
    username = fields.pop("username", person.username)
    _save(person, **fields)
    if not active_admins().exists():
        raise StateError("This is the last admin. Make someone else an admin first.")
    if not person.is_active:
        end_access(person)
    if not person.is_active or person.email != old_email:
        person.links.all().delete()
    if person.email != old_email:
        SocialAccount.objects.filter(user=person).delete()
    if username != person.username:
        _rename(person, username)
    PERSON_CHANGED.record(actor, person, **_audit_details(person))
    return person


def _save(
    person: User, *, roles: Collection[str] | None = None, sites: Collection[Site] | None = None, **fields: Any
) -> None:
    if roles is not None:
        fields |= {f"is_{role}": role in roles for role in Role.values}
    for name, value in fields.items():
        setattr(person, name, value)
    person.email = person.email.lower()
    if person.email and User.objects.filter(email=person.email).exclude(pk=person.pk).exists():
        raise InputError("Someone else has this e-mail address.")
    if not person.roles:
        raise InputError("Give the person at least one role. To lock them out, deactivate the account.")
    with _unique_username():
        person.save()
    if sites is not None:
        person.sites.set(sites)


def _rename(person: User, username: str) -> None:
    """Call it after all that waits for a review.

    On PostgreSQL a new username keeps every other transaction that refers to the person from committing, and a
    verdict's holds its review meanwhile.
    """
    person.username = username
    with _unique_username():
        User.objects.filter(pk=person.pk).update(username=username)


@contextmanager
def _unique_username() -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise InputError("Someone else has this username. Choose another.") from None


def _audit_details(person: User) -> dict[str, Any]:
    return {
        "username": person.username,
        "email": person.email,
        "roles": [role.value for role in person.roles],
        "sites": [site.slug for site in person.sites.all()],
        "active": person.is_active,
    }
