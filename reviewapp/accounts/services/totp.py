from allauth.mfa.models import Authenticator
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import SignInPolicy, User
from reviewapp.accounts.selectors import has_totp
from reviewapp.accounts.services.sessions import end_access
from reviewapp.accounts.services.throttles import forget_wrong_codes
from reviewapp.audit.services import Action
from reviewapp.web.errors import StateError

POLICY_CHANGED = Action("totp.policy", _("Changed whether two-step sign-in is required"))
TOTP_RESET = Action("totp.reset", _("Reset a person’s two-step sign-in"))


@transaction.atomic
def require_totp(*, actor: User, required: bool) -> None:
    if required and not has_totp(actor):
        raise StateError("Set up two-step sign-in for your own account first.")
    SignInPolicy.objects.update_or_create(pk=1, defaults={"requires_totp": required})
    POLICY_CHANGED.record(actor, required=required)


@transaction.atomic
def reset_totp(*, actor: User | None, person: User) -> None:
    """Remove the person's authenticator, as after a lost phone, and end their sessions and tokens."""
    Authenticator.objects.filter(user=person).delete()
    end_access(person)
    forget_wrong_codes(person)
    TOTP_RESET.record(actor, person, username=person.username)
