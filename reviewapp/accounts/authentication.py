from django.utils import timezone
from django.utils.translation import gettext as _
from knox import auth, crypto
from rest_framework.exceptions import AuthenticationFailed

from reviewapp.accounts.models import User
from reviewapp.web.sql import Columns, select

_USER = Columns(User, "person")
_HOLDER = f"""
    SELECT {_USER} FROM accounts_apitoken token JOIN accounts_user person ON person.id = token.user_id
    WHERE token.digest = %(digest)s AND token.expiry > %(now)s AND person.is_active
"""


class TokenAuthentication(auth.TokenAuthentication):
    def authenticate_credentials(self, token: bytes) -> tuple[User, str]:
        """Knox's own reads all of the person's tokens on every request, and fails on bytes that are not text."""
        digest = crypto.hash_token(token.decode("latin-1"))
        for row in select(_HOLDER, digest=digest, now=timezone.now()):
            return _USER.read(iter(row)), digest
        raise AuthenticationFailed(_("Invalid token."))
