from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import ApiToken, User
from reviewapp.audit.services import Action

TOKEN_MADE = Action("token.made", _("Made an API token"))
TOKEN_REVOKED = Action("token.revoked", _("Revoked an API token"))

USUAL_DAYS = 30
LONGEST_DAYS = 365


@transaction.atomic
def make_token(*, actor: User, name: str, days: int = USUAL_DAYS) -> str:
    """Make an API token. Returns the secret, of which only a digest is stored."""
    ApiToken.objects.filter(user=actor, expiry__lte=timezone.now()).delete()
    _token, secret = ApiToken.objects.create(user=actor, expiry=timedelta(days=days), name=name)
    TOKEN_MADE.record(actor, actor, name=name, days=days)
    return secret


@transaction.atomic
def revoke_token(*, actor: User, token: ApiToken) -> None:
    token.delete()
    TOKEN_REVOKED.record(actor, token.user, name=token.name, username=token.user.username)
