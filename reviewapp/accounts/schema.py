"""Adds to the OpenAPI description what all endpoints have in common."""

import re
from typing import Any
from uuid import UUID

from django.urls import resolve
from drf_spectacular.contrib.knox_auth_token import KnoxTokenScheme
from drf_spectacular.openapi import AutoSchema

from reviewapp.accounts.access import roles_for

_DETAIL = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
_BY_FIELD = {"type": "object", "additionalProperties": {}}

_READING_ERRORS = {
    "400": ("The input is wrong. `detail` says why, or each wrong field has its messages.", _BY_FIELD),
    "401": ("The token is missing, expired or revoked.", _DETAIL),
    "403": ("A role or required two-step sign-in is missing, or an open study blinds the caller.", _DETAIL),
    "404": ("It does not exist, or is someone else’s.", _DETAIL),
    "409": ("The state of things does not allow it now.", _DETAIL),
    "503": ("The database is busy or down. Send the request again after `Retry-After` seconds.", _DETAIL),
}
_WRITING_ERRORS = _READING_ERRORS | {"415": ("The body has the wrong media type.", _DETAIL)}


class TokenScheme(KnoxTokenScheme):
    target_class = "reviewapp.accounts.authentication.TokenAuthentication"
    name = "token"


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation is None:
            return None
        roles = f"Roles: {', '.join(roles_for(self.view, self.method))}."
        operation["description"] = f"{operation.get('description', '')}\n\n{roles}".strip()
        for status, (meaning, shape) in (_WRITING_ERRORS if "requestBody" in operation else _READING_ERRORS).items():
            response = {"description": meaning, "content": {"application/json": {"schema": shape}}}
            operation["responses"].setdefault(status, response)
        return operation

    def get_tags(self) -> list[str]:
        """The app that the endpoint belongs to."""
        return [resolve(re.sub(r"{\w+}", str(UUID(int=0)), self.path.replace("{position}", "1"))).namespace]
