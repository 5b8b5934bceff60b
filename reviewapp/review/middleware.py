from collections.abc import Callable
from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse

from reviewapp.audit.models import AuditEntry
from reviewapp.extracts.deleting import DELETED
from reviewapp.review.locking import DELETED_WITH_EXTRACT
from reviewapp.web.database import is_transient
from reviewapp.web.errors import DeletedError
from reviewapp.web.views import refusal


class DeletionMiddleware:
    """Says that an extract is deleted to whoever asks for it or its reviews, even if it went during the request."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        return (response.status_code == 404 and _deletion_notice(request)) or response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        # Plain SQL meets a missing row as a `LookupError`.
        lost_its_data = isinstance(error, ObjectDoesNotExist | LookupError | FileNotFoundError | DatabaseError)
        return _deletion_notice(request) if lost_its_data and not is_transient(error) else None


def _deletion_notice(request: HttpRequest) -> HttpResponse | None:
    arguments = request.resolver_match.kwargs if request.resolver_match else {}
    ids = [argument for argument in arguments.values() if isinstance(argument, UUID)]
    deletions = AuditEntry.objects.filter(action__in=[DELETED.code, DELETED_WITH_EXTRACT.code], subject_id__in=ids)
    if not (request.user.is_authenticated and deletions.exists()):
        return None
    error = DeletedError("An admin has deleted this extract, with its studies, worklists and verdicts.")
    return refusal(request, error)
