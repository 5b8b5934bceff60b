from django.utils import timezone
from django.utils.translation import gettext as _
from knox import auth, crypto
from rest_framework.exceptions import AuthenticationFailed

from reviewapp.accounts.models import ApiToken, User


class TokenAuthentication(auth.TokenAuthentication):
    def authenticate_credentials(self, token: bytes) -> tuple[User, ApiToken]:
        """Knox's own reads all of the person's tokens on every request, and fails on bytes that are not text."""
        digest = crypto.hash_token(token.decode("latin-1"))
        for found in ApiToken.objects.select_related("user").filter(pk=digest):
            if found.user.is_active and found.expiry and found.expiry > timezone.now():
                return found.user, found
        raise AuthenticationFailed(_("Invalid token."))
