"""A source's own rules and what it has switched off, as the JSON file that the Rules tab and `--rules` read."""

import json
import re
from collections.abc import Sequence
from typing import IO, Annotated, Any, NamedTuple
from uuid import UUID

import msgspec
from msgspec import Meta, Struct

from scoring.messages import InputError
from scoring.records.rules.condition import Condition
from scoring.records.rules.rule import LONGEST_MESSAGE, MOST_RULES, Rule, Severity
from scoring.settings_file import MOST_BYTES, settings_json

FORMAT = "plausibly-rules"
VERSION = 1
RELATION_KEY = "[a-z]{1,40}-[0-9a-f]{16}"
MOST_SWITCHED_OFF = 5_000
_LONGEST_CAUSE = 200


class FiledRule(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    message: Annotated[str, Meta(max_length=LONGEST_MESSAGE, pattern=r"\S")]
    severity: Severity
    conditions: tuple[Condition, ...]
    id: UUID | None = None
    """That of the rule which was downloaded."""
    relation: Annotated[str, Meta(pattern=rf"^({RELATION_KEY})?\Z")] = ""
    """The key of the relation that it was adopted from."""

    def rule(self, key: str) -> Rule:
        return Rule(key, self.severity, self.message, self.conditions)


class RuleFile(NamedTuple):
    rules: Sequence[FiledRule]
    switched_off: Sequence[str] = ()

    def to_json(self) -> bytes:
        return settings_json(_Content(FORMAT, VERSION, list(self.rules), list(self.switched_off)))

    def for_detector(self) -> dict[str, Any]:
        """The fields of a `DetectorWithRules`."""
        rules = tuple(filed.rule(f"rule-{number}") for number, filed in enumerate(self.rules, 1))
        return {"rules": rules, "switched_off": tuple(self.switched_off)}


class _Heading(Struct):
    format: str
    version: int


class _Content(_Heading, forbid_unknown_fields=True):
    rules: list[Any]
    switched_off: Annotated[list[str], Meta(max_length=MOST_SWITCHED_OFF)] = []


def read_rules(file: IO[bytes]) -> RuleFile:
    """The whole file, or an `InputError` that names the first faulty rule."""
    content = _content(file.read(MOST_BYTES + 1))
    if len(content.rules) > MOST_RULES:
        raise InputError("A source can have %(most)s rules of its own. Delete or merge some.", most=MOST_RULES)
    rules = []
    for number, entry in enumerate(content.rules, 1):
        try:
            rules.append(_checked(entry))
        except InputError as error:
            raise InputError("Rule %(number)s of the file: %(why)s", number=number, why=error.message) from None
    return RuleFile(rules, content.switched_off)


def _content(written: bytes) -> _Content:
    if len(written) > MOST_BYTES:
        raise InputError("A file of rules can have %(most)s MB.", most=MOST_BYTES // 2**20)
    try:
        # An editor may have saved it as UTF-16, or with a byte-order mark.
        text = written.decode(json.detect_encoding(written))
        heading = msgspec.json.decode(text, type=_Heading)
        if (heading.format, heading.version) == (FORMAT, VERSION):
            return msgspec.json.decode(text, type=_Content)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(
            "This is no file of rules, which is JSON in UTF-8 as the Rules tab downloads it: %(why)s.",
            why=_cause(error),
        ) from None
    raise InputError(
        "This release reads rules in the format “%(format)s”, version %(version)s. The file has another.",
        format=FORMAT,
        version=VERSION,
    )


def _checked(entry: Any) -> FiledRule:
    try:
        filed = msgspec.convert(entry, FiledRule)
    except msgspec.ValidationError as error:
        raise InputError("It is not valid: %(why)s.", why=_cause(error)) from None
    if re.search(rb"(?<!\\)(\\\\)*\\u0000", msgspec.json.encode(filed)):
        raise InputError("It holds a null character.")
    filed.rule("").check()
    return filed


def _cause(error: Exception) -> str:
    return ascii(str(error))[1:-1][:_LONGEST_CAUSE]
