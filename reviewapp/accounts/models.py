from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from knox.models import AbstractAuthToken

from reviewapp.web.models import PublicModel

OTHER_SITE = "other"


class Role(models.TextChoices):
    ADMIN = "admin", _("Admin")
    ANALYST = "analyst", _("Analyst")
    EXPERT = "expert", _("Expert")


class Site(models.Model):
    """The speciality that an item is routed by."""

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    codes = models.JSONField(default=list, help_text="An item belongs here if its code starts with one of these.")

    class Meta:
        ordering = [models.Case(models.When(slug=OTHER_SITE, then=1), default=0), "slug"]

    def __str__(self) -> str:
        return gettext(self.name)


class User(AbstractBaseUser, PublicModel):  # type: ignore[django-manager-missing]  # Knox has no types.
    username = models.CharField(max_length=150, unique=True)
    name = models.CharField(max_length=150, blank=True)
    email = models.EmailField(blank=True)
    is_active = models.BooleanField(default=True)
    is_admin = models.BooleanField(default=False)
    is_analyst = models.BooleanField(default=False)
    is_expert = models.BooleanField(default=False)
    sites = models.ManyToManyField(Site, related_name="experts", blank=True)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="usernames_differ_in_more_than_case")]

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if getattr(self, f"is_{role}")]

    def has_usable_password(self) -> bool:
        return bool(self.password) and super().has_usable_password()


class Link(models.Model):
    """Lets its holder set a password, once. Without a user it makes the first admin."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class ApiToken(AbstractAuthToken):
    public_id = models.UUIDField(default=uuid4, unique=True, editable=False)
    name = models.CharField(max_length=100)


class SignInPolicy(models.Model):
    """The installation's rules for signing in. The table has one row at most."""

    requires_totp = models.BooleanField(default=False)
