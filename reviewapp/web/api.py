from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from reviewapp.web.errors import status_of
from reviewapp.web.text import render_message
from scoring.messages import InputError


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        return Response({"detail": render_message(error.message)}, status=status_of(error))
    return exception_handler(error, context)


def validated(serializer: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    checked = serializer(data=data)
    checked.is_valid(raise_exception=True)
    return checked.validated_data


class MessageField(serializers.CharField):
    """Shows a stored message in the caller's language."""

    def __init__(self, **options: Any) -> None:
        super().__init__(read_only=True, allow_null=True, **options)

    def to_representation(self, value: Any) -> str:
        return render_message(value)


class PublicIdField(serializers.UUIDField):
    """Takes a public id, and gives the row of `rows` that has it."""

    def __init__(self, rows: QuerySet[Any], **options: Any) -> None:
        super().__init__(**options)
        self.rows = rows

    def to_internal_value(self, data: Any) -> Any:
        if row := self.rows.filter(public_id=super().to_internal_value(data)).first():
            return row
        raise serializers.ValidationError(gettext("Nothing that fits here has this id."))
