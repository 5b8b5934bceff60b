"""A wide study stores its fields' names once, and each item only its values: `[key of the names, values]`.

Names would be most of what it writes. Whoever reads an item gets the plain form.
"""

from functools import lru_cache
from typing import Any
from uuid import uuid4

from django.db import models


class FieldNames(models.Model):
    review = models.ForeignKey("review.Review", models.CASCADE, related_name="field_names")
    key = models.UUIDField(default=uuid4, unique=True)
    names = models.JSONField()
    as_list = models.BooleanField(help_text="The plain form is a list of names with values, not a mapping.")

    def packed(self, values: list[Any]) -> list[Any]:
        return [self.key.hex, values]


class PackableField(models.JSONField):
    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return unpacked(super().from_db_value(value, expression, connection))


def unpacked(stored: Any) -> Any:
    if not is_packed(stored):
        return stored
    fields = field_names(stored[0])
    return plain(fields.names, stored[1], as_list=fields.as_list)


def plain(names: list[str], values: list[Any], *, as_list: bool) -> Any:
    named = zip(names, values, strict=True)
    return [{"name": name, "value": value} for name, value in named] if as_list else dict(named)


def is_packed(stored: Any) -> bool:
    return isinstance(stored, list) and bool(stored) and isinstance(stored[0], str)


@lru_cache(64)
def field_names(key: str) -> FieldNames:
    """A key is random and its names never change, so they can be kept."""
    return FieldNames.objects.get(key=key)
