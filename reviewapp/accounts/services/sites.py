"""A site is never deleted, since extracts and verdicts refer to it. Without codes it gets no new items."""

import re
from collections.abc import Iterable
from itertools import chain, count

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import OTHER_SITE, Site, User
from reviewapp.audit.services import Action
from scoring.messages import InputError

SITE_ADDED = Action("site.added", _("Added a site"))
SITE_CHANGED = Action("site.changed", _("Changed a site"))

_CODE = re.compile(r"([A-Z][0-9]{2})\.?([0-9]{1,2})?|[A-Z][0-9]?")
_RANGE = re.compile(r"([A-Z])([0-9]{2})[-–]\1?([0-9]{2})")


@transaction.atomic
def add_site(*, actor: User, name: str, codes: Iterable[str] = ()) -> Site:
    site = Site(slug=_free_slug(name))
    _save(site, name, codes)
    SITE_ADDED.record(actor, site=site.slug, name=site.name, codes=site.codes)
    return site


@transaction.atomic
def change_site(*, actor: User, site: Site, name: str, codes: Iterable[str] = ()) -> Site:
    # A built-in name is shown in the reader's language, and stays translatable if it comes back unchanged.
    _save(site, site.name if name == str(site) else name, codes)
    SITE_CHANGED.record(actor, site=site.slug, name=site.name, codes=site.codes)
    return site


def _save(site: Site, name: str, codes: Iterable[str]) -> None:
    wanted = sorted({code for text in codes for code in _spelled_out(text)})
    if wanted and site.slug == OTHER_SITE:
        raise InputError("This site takes whatever fits no other, so it has no codes.")
    # All are locked in one order, or two admins who save different sites would wait for each other.
    sites = Site.objects.select_for_update(no_key=True).order_by("pk")
    for other in (each for each in sites if each != site):
        if name.casefold() in (other.name.casefold(), str(other).casefold()):
            raise InputError("Another site has this name. Choose another.")
        if taken := sorted(set(wanted) & set(other.codes)):
            raise InputError("The site “%(site)s” already has %(codes)s.", site=str(other), codes=taken)
    site.name, site.codes = name, wanted
    site.save()


def _spelled_out(text: str) -> list[str]:
    if (span := _RANGE.fullmatch(text.upper())) and span[2] <= span[3]:
        return [f"{span[1]}{number:02}" for number in range(int(span[2]), int(span[3]) + 1)]
    if code := _CODE.fullmatch(text.upper()):
        return [f"{code[1]}.{code[2]}" if code[2] else code[1] or code[0]]
    raise InputError("“%(code)s” is neither an ICD-10 code, such as D07.5, nor a range, such as C81-C96.", code=text)


def _free_slug(name: str) -> str:
    stem = slugify(name)[:40] or "site"
    taken = set(Site.objects.values_list("slug", flat=True))
    return next(slug for slug in chain([stem], (f"{stem}-{number}" for number in count(2))) if slug not in taken)
