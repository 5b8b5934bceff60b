from hashlib import sha256
from uuid import UUID

from allauth.mfa.models import Authenticator
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.db.models.functions import Lower
from django.shortcuts import get_object_or_404
from django.utils import timezone

from reviewapp.accounts.models import ApiToken, Link, Site, User
from reviewapp.web.sql import select


def people() -> QuerySet[User]:
    totp = Authenticator.objects.filter(user=OuterRef("pk"), type=Authenticator.Type.TOTP)
    everyone = User.objects.annotate(has_totp=Exists(totp)).prefetch_related("sites")
    return everyone.order_by("-is_active", Lower("username"))


def get_person(public_id: UUID) -> User:
    return get_object_or_404(people(), public_id=public_id)


def active_admins() -> QuerySet[User]:
    return User.objects.filter(is_admin=True, is_active=True)


def sites_with_experts() -> QuerySet[Site]:
    working = User.objects.filter(is_expert=True, is_active=True).order_by(Lower("username"))
    return Site.objects.prefetch_related(Prefetch("experts", working))


def totp_is_required() -> bool:
    return bool(select("SELECT 1 FROM accounts_signinpolicy WHERE requires_totp"))


def has_totp(user: User) -> bool:
    return Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists()


def lacks_required_totp(user: User) -> bool:
    """Whether the person must still set up TOTP.

    Doing so ends their other sessions, and each later sign-in checks it.
    """
    return totp_is_required() and not has_totp(user)


def digest_of(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def open_link(secret: str) -> Link | None:
    link = Link.objects.filter(digest=digest_of(secret), expires_at__gt=timezone.now()).first()
    if link is None:
        return None
    usable = link.user.is_active if link.user else not active_admins().exists()
    return link if usable else None


def latest_link(person: User) -> Link | None:
    return person.links.filter(expires_at__gt=timezone.now()).order_by("expires_at").last()


def tokens_of(user: User) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(user=user, expiry__gt=timezone.now()).order_by("-created")


def revocable_token(user: User, public_id: UUID) -> ApiToken:
    """The token, if it is the user's own or the user is an admin."""
    return get_object_or_404(ApiToken.objects.all() if user.is_admin else tokens_of(user), public_id=public_id)
