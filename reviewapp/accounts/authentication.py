from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from knox import auth, crypto
from rest_framework.exceptions import AuthenticationFailed

from reviewapp.accounts.models import ApiToken, User
from reviewapp.web.prepared import prepared


@prepared
def _working_tokens(digest: str, now: datetime) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(digest=digest, expiry__gt=now, user__is_active=True).select_related("user")


class TokenAuthentication(auth.TokenAuthentication):
    def authenticate_credentials(self, token: bytes) -> tuple[User, ApiToken]:
        """Knox's own reads all of the person's tokens on every request, and fails on bytes that are not text."""
        for found in _working_tokens(crypto.hash_token(token.decode("latin-1")), timezone.now()):
            return found.user, found
        raise AuthenticationFailed(_("Invalid token."))
