"""Every read of an extract's scores, or of anything that follows from them, passes `require_unblinded`."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Count, Max, Prefetch, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from reviewapp.accounts.models import Site, User
from reviewapp.audit.services import Action
from reviewapp.extracts.kinds import KINDS
from reviewapp.extracts.models import Delivery, Extract, Source, Upload
from reviewapp.extracts.storage import read_json
from reviewapp.extracts.withholding import upload_values

PER_COLUMN_FIELDS = ("attributes", "profile")
"""Megabytes of JSON for a wide table, which few pages need."""
LARGE_FIELDS = (*PER_COLUMN_FIELDS, "report", "notes", "sketch")

EXTRACT_VIEWED = Action("extract.viewed", gettext_lazy("Viewed an extract’s columns"))
PREVIEW_VIEWED = Action("upload.viewed", gettext_lazy("Viewed an upload’s preview"), shows_records=True)


def is_blinded(user: User, source: Source) -> bool:
    return user.blinding_locks.filter(source=source).exists()


def require_unblinded(user: User, source: Source) -> None:
    if is_blinded(user, source):
        raise PermissionDenied(
            _("You review an open study of these records. Whatever hints at a score is locked until the study closes.")
        )


def get_extract(public_id: UUID, kind_name: str = "") -> Extract:
    """The extract, for pages without scores. A kind's own pages name it, and find no extract of another."""
    extracts = Extract.objects.select_related("source", "settings").defer(*PER_COLUMN_FIELDS)
    extract = get_object_or_404(extracts, public_id=public_id)
    if kind_name not in ("", extract.source.kind_name):
        raise Http404(_("This is only for extracts of the kind “%(kind)s”.") % {"kind": KINDS[kind_name].label})
    return extract


def unblinded_extract(user: User, public_id: UUID, kind_name: str = "") -> Extract:
    extract = get_extract(public_id, kind_name)
    require_unblinded(user, extract.source)
    return extract


def viewed_extract(user: User, public_id: UUID) -> Extract:
    """The extract, with an audit entry, for pages that show its columns' commonest values."""
    extract = get_extract(public_id)
    EXTRACT_VIEWED.record(user, extract, source=extract.source)
    return extract


def listed_extracts() -> QuerySet[Extract]:
    return Extract.objects.select_related("source", "created_by").defer(*LARGE_FIELDS).order_by("-pk")


def sources(*, newest_extracts: int) -> QuerySet[Source]:
    """All sources with their newest extracts, the one with the latest import first."""
    newest = Prefetch("extracts", listed_extracts()[:newest_extracts], to_attr="newest_extracts")
    counted = Source.objects.annotate(extract_count=Count("extracts"), latest=Max("extracts__pk"))
    return counted.prefetch_related(newest).order_by("-latest")


def site_shares(counts: Mapping[str, int]) -> list[tuple[str, int, float]]:
    """Each site's name, count and share."""
    names = {site.slug: str(site) for site in Site.objects.filter(slug__in=counts)}
    names |= {slug: slug for slug in counts if slug not in names}
    return [(name, counts[slug], counts[slug] / sum(counts.values())) for slug, name in names.items()]


def get_upload(public_id: UUID) -> Upload:
    return get_object_or_404(Upload.objects.select_related("job", "source"), public_id=public_id)


def waiting_uploads() -> QuerySet[Upload]:
    return Upload.objects.filter(extract=None).select_related("job").order_by("-pk")


def viewed_preview(user: User, upload: Upload) -> dict[str, Any] | None:
    """The upload's preview, with the admin's own settings if an import with them did not go through."""
    if upload.state != Upload.State.PREVIEW:
        return None
    PREVIEW_VIEWED.record(user, upload, source=upload.source)
    preview = read_json(upload.preview)
    of_0_1_0 = {"delivery": Delivery.WHOLE, "record_changes": None}
    return of_0_1_0 | preview | {"values": upload_values(upload, upload.accepted or preview["values"])}
