"""A wide study stores its fields' names once, and each item only its values: `[key of the names, values]`.

Names would be most of what it writes. Whoever reads an item gets the plain form.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import Any
from uuid import uuid4

from django.db import models

PACKED_FROM = 40
"""An item with fewer fields is stored in its plain form."""


class FieldNames(models.Model):
    review = models.ForeignKey("review.Review", models.CASCADE, related_name="field_names")
    key = models.UUIDField(default=uuid4, unique=True)
    names = models.JSONField()
    as_list = models.BooleanField(help_text="The plain form is a list of names with values, not a mapping.")


class Packer:
    """Gives the stored form of one review's items. New names are saved inside `writing`."""

    def __init__(self, review_id: int, writing: Callable[[], AbstractContextManager[Any]] = nullcontext) -> None:
        self.review_id = review_id
        self._writing = writing
        self._keys: dict[tuple[tuple[str, ...], bool], str] = {}

    def stored(self, names: list[str], values: list[Any], *, as_list: bool = False) -> Any:
        if len(names) < PACKED_FROM:
            return _plain(names, values, as_list=as_list)
        if (form := (tuple(names), as_list)) not in self._keys:
            with self._writing():
                fields = FieldNames.objects.create(review_id=self.review_id, names=names, as_list=as_list)
            self._keys[form] = fields.key.hex
        return [self._keys[form], values]


class PackableField(models.JSONField):
    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return unpacked(super().from_db_value(value, expression, connection))


def unpacked(stored: Any) -> Any:
    if not (isinstance(stored, list) and stored and isinstance(stored[0], str)):
        return stored
    key, values = stored
    fields = _field_names(key)
    return _plain(fields.names, values, as_list=fields.as_list)


def _plain(names: list[str], values: list[Any], *, as_list: bool) -> Any:
    named = zip(names, values, strict=True)
    return [{"name": name, "value": value} for name, value in named] if as_list else dict(named)


@lru_cache(64)
def _field_names(key: str) -> FieldNames:
    """A key is random and its names never change, so they can be kept."""
    return FieldNames.objects.get(key=key)
