"""How people prove who they are."""

from typing import Any
from urllib.parse import urlsplit

from reviewapp.settings.environment import required, text, url, whole_number
from scoring.messages import InputError

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator"},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
]

# A session ends this long after it was last saved, and SignInMiddleware saves it while its owner is active.
SESSION_COOKIE_AGE = 60 * whole_number("PLAUSIBLY_IDLE_MINUTES", 30)
SESSION_EXPIRE_AT_BROWSER_CLOSE = True

ACCOUNT_ADAPTER = "reviewapp.accounts.adapters.AccountAdapter"
ACCOUNT_SIGNUP_ENABLED = False
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = False
# A whole hospital may come from one address, so the tight limit is the one for each account.
ACCOUNT_RATE_LIMITS = {
    "login": "300/m/ip",
    "login_failed": "60/m/ip,5/5m/key",
    "reset_password": "20/m/ip,3/15m/key",
}
# The limits are counted here, where every process sees them. A small cache would forget them under a flood.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_throttle",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

MFA_ADAPTER = "reviewapp.accounts.adapters.TotpAdapter"
MFA_FORMS = {"activate_totp": "reviewapp.accounts.forms.TotpSetUpForm"}
MFA_TOTP_ISSUER = "Plausibly"
MFA_TOTP_TOLERANCE = 1


def provider_settings() -> dict[str, Any]:
    if not (issuer := url("PLAUSIBLY_OIDC_ISSUER", "https", "http")):
        return {}
    # allauth checks no signature on a token that it has fetched itself, so only TLS vouches for the provider.
    if issuer.startswith("http:") and urlsplit(issuer).hostname not in ("127.0.0.1", "localhost"):
        raise InputError("PLAUSIBLY_OIDC_ISSUER must be an https address, unless the provider runs on this machine.")
    provider = {
        "provider_id": "sso",
        "name": text("PLAUSIBLY_OIDC_NAME", "OpenID Connect"),
        "client_id": required("PLAUSIBLY_OIDC_CLIENT_ID"),
        "secret": required("PLAUSIBLY_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": issuer.rstrip("/"), "oauth_pkce_enabled": True},
    }
    return {"openid_connect": {"APPS": [provider]}}


SOCIALACCOUNT_ADAPTER = "reviewapp.accounts.adapters.ProviderAdapter"
SOCIALACCOUNT_PROVIDERS = provider_settings()

KNOX_TOKEN_MODEL = "accounts.ApiToken"
REST_KNOX = {"AUTH_HEADER_PREFIX": "Bearer"}
# Knox's migrations would make a table for the model that ApiToken replaces.
MIGRATION_MODULES = {"knox": None}

DEMO_SECRET = ""
"""Only `plausibly demo` sets it, in its own process."""
