"""Lifts allauth's limits on one account's wrong attempts. The limit on each address stays."""

from allauth.core.internal import ratelimit

from reviewapp.accounts.models import User


def forget_wrong_passwords(person: User) -> None:
    _clear(f"login:{person.username.lower()}")


def forget_wrong_codes(person: User) -> None:
    _clear(f"mfa-auth-user-{person.pk}")


def _clear(key: str) -> None:
    ratelimit.clear(None, app="allauth.account", action="login_failed", per="key", key=key)
