from typing import Any

from allauth.core import context
from allauth.mfa.totp.forms import ActivateTOTPForm
from allauth.mfa.totp.internal.auth import SECRET_SESSION_KEY, get_totp_secret
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Role, Site, User
from reviewapp.accounts.services.tokens import LONGEST_DAYS, USUAL_DAYS
from reviewapp.web.editing import EditForm


def _username_field(**attrs: str) -> forms.CharField:
    return forms.CharField(
        label=_("Username"),
        max_length=150,
        validators=[UnicodeUsernameValidator()],
        widget=forms.TextInput({"autocapitalize": "none", **attrs}),
    )


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        label=_("New password"),
        help_text=_("At least 12 characters. A few unrelated words make a good one."),
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    repeated = forms.CharField(
        label=_("The same again"), strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def __init__(self, *args: Any, person: User | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.person = person

    def clean_password(self) -> str:
        owner = self.person or User(username=self.cleaned_data.get("username", ""))
        validate_password(self.cleaned_data["password"], owner)
        return self.cleaned_data["password"]

    def clean_repeated(self) -> str:
        if self.cleaned_data["repeated"] != self.data.get("password"):
            raise ValidationError(_("The two passwords differ."))
        return self.cleaned_data["repeated"]


class FirstAdminForm(NewPasswordForm):
    username = _username_field(autocomplete="username")
    field_order = ["username"]


class ForgottenForm(forms.Form):
    login = forms.CharField(
        label=_("Username or e-mail address"), max_length=254, widget=forms.TextInput({"autocomplete": "username"})
    )


class PersonForm(forms.Form):
    username = _username_field(autocomplete="off")
    name = forms.CharField(label=_("Full name (optional)"), max_length=150, required=False)
    email = forms.EmailField(
        label=_("E-mail address (optional)"),
        help_text=_("For sending links, and for single sign-on."),
        max_length=254,
        required=False,
    )
    roles = forms.MultipleChoiceField(
        label=_("Roles"),
        choices=[
            (Role.ADMIN, _("Admin: uploads extracts and manages people")),
            (Role.ANALYST, _("Analyst: ranks, draws studies and reads results")),
            (Role.EXPERT, _("Expert: gives verdicts")),
        ],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    sites = forms.ModelMultipleChoiceField(
        Site.objects.all(),
        label=_("Sites"),
        help_text=_("An expert gets only the items of these sites."),
        to_field_name="slug",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class EditPersonForm(EditForm, PersonForm):
    pass


class SiteForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    codes = forms.CharField(
        label=_("ICD-10 codes"),
        help_text=_("Such as C33, C34, D02.2, or a range such as C81-C96. A code includes all that start with it."),
        max_length=5000,
        required=False,
    )

    def clean_codes(self) -> list[str]:
        return self.cleaned_data["codes"].replace(",", " ").replace(";", " ").split()


class EditSiteForm(EditForm, SiteForm):
    pass


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)
    days = forms.IntegerField(label=_("Days until it expires"), min_value=1, max_value=LONGEST_DAYS, initial=USUAL_DAYS)


class TotpSetUpForm(ActivateTOTPForm):
    """Keeps one key for the session. allauth's makes a new one on each load, when the phone may have the old one."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        key = get_totp_secret()
        super().__init__(*args, **kwargs)
        self.secret = context.request.session[SECRET_SESSION_KEY] = key
