"""A source's settings as a file: the JSON that the API gives and takes."""

from typing import IO, Any

import msgspec

from scoring.messages import InputError

MOST_BYTES = 16 * 2**20


def read_settings(file: IO[bytes]) -> dict[str, Any]:
    content = file.read(MOST_BYTES + 1)
    try:
        # An editor may have put a byte-order mark first.
        return msgspec.json.decode(content.decode("utf-8-sig"), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise InputError(
            "The file of settings is not a JSON object. Download it from a source, or write it with --write-settings."
        ) from None


def settings_json(settings: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(settings), indent=2) + b"\n"
