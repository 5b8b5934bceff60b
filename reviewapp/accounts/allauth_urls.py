"""The few pages of allauth that the product offers, under the names that allauth looks for."""

from allauth.account import views as account
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.generic import RedirectView

from reviewapp.accounts.views import links, provider
from reviewapp.accounts.views.totp import ask_for_code

to_own_page = RedirectView.as_view(pattern_name="accounts:own")
to_sign_in = login_not_required(RedirectView.as_view(pattern_name="account_login"))

urlpatterns = [
    path("login/", account.login, name="account_login"),
    path("logout/", login_not_required(account.logout), name="account_logout"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("confirm/", account.reauthenticate, name="account_reauthenticate"),
    path("password/", account.password_change, name="account_change_password"),
    path("password/none/", to_own_page, name="account_set_password"),
    path("password/forgotten/", links.forgotten, name="account_reset_password"),
    path("totp/", to_own_page, name="mfa_index"),
    path("totp/code/", ask_for_code, name="mfa_authenticate"),
    path("totp/confirm/", mfa.reauthenticate, name="mfa_reauthenticate"),
    path("totp/on/", totp.activate_totp, name="mfa_activate_totp"),
    path("totp/off/", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path("totp/recovery/", codes.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("totp/recovery/new/", codes.generate_recovery_codes, name="mfa_generate_recovery_codes"),
    path("oidc/cancelled/", to_sign_in, name="socialaccount_login_cancelled"),
    path("oidc/<slug:provider_id>/login/", provider.login, name="openid_connect_login"),
    path("oidc/<slug:provider_id>/login/callback/", provider.callback, name="openid_connect_callback"),
]
