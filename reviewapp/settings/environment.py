"""Reads variables. An empty one counts as unset, which is how Compose passes on those that it was not given."""

import os
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from scoring.messages import InputError


def text(name: str, default: str = "") -> str:
    """The variable as written. django-environ would take a secret that starts with $ for another variable's name."""
    return os.environ.get(name) or default


def required(name: str) -> str:
    if value := text(name):
        return value
    raise InputError("%(name)s must be set.", name=name)


def url(name: str, *schemes: str) -> str:
    value, starts = text(name), tuple(f"{scheme}://" for scheme in schemes)
    if value and not value.startswith(starts):
        raise InputError("%(name)s must start with one of these: %(starts)s", name=name, starts=list(starts))
    try:
        urlsplit(value).port  # noqa: B018 - reading it checks it
    except ValueError:
        raise InputError(
            "%(name)s is not a valid address. In a password, percent-encode all but letters and digits.", name=name
        ) from None
    return value


def address(name: str) -> str:
    value = url(name, "http", "https").rstrip("/")
    parts = urlsplit(value)
    if value and (not parts.hostname or parts.path):
        raise InputError("%(name)s must be an address without a path, such as https://example.org.", name=name)
    return value


def whole_number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < 1:
        raise InputError("%(name)s must be a whole number from 1.", name=name)
    return int(value)


def time_zone(name: str) -> str:
    try:
        return ZoneInfo(text(name, "UTC")).key
    except (KeyError, ValueError, OSError):
        raise InputError("%(name)s must name a time zone, such as Europe/Berlin.", name=name) from None
