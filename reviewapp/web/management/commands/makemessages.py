"""Django's command, taught the scoring library's ways to mark a text, and made to write the same file each time.

It also gives an id to each new text that can be stored, and keeps translating those that only stored data still holds.
"""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.management.commands import makemessages

from scoring.messages import IDS_FILE, wordings

SOURCE_FOLDERS = ("scoring", "reviewapp", "templates")
WORDS_IN_AN_ID = 5


def message_makers(root: Path) -> set[str]:
    """The names whose first argument is a text to translate. The source is read, since importing it all is slow."""
    classes = re.findall(r"^class (\w+)\((.+)\):", "".join(_sources(root)), re.MULTILINE)
    names = {"Message", "InputError", "translatable"}
    while heirs := {name for name, bases in classes if names.intersection(re.findall(r"\w+", bases))} - names:
        names |= heirs
    return names


def storable_texts(root: Path) -> set[str]:
    """The texts in the source that can become a `Message`."""
    makers = message_makers(root)
    return {
        first.value
        for source in _sources(root)
        for call in ast.walk(ast.parse(source))
        if isinstance(call, ast.Call) and getattr(call.func, "id", None) in makers
        for first in call.args[:1]
        if isinstance(first, ast.Constant) and isinstance(first.value, str)
    }


def add_ids(texts: set[str]) -> None:
    """A new id is made of its text's first words, and stays when the text is reworded."""
    known = wordings()
    for text in sorted(texts.difference(*known.values())):
        stem = "-".join(re.findall(r"[a-z0-9]+", text.replace(")s", "").lower())[:WORDS_IN_AN_ID]) or "text"
        message_id, number = stem, 1
        while message_id in known:
            number += 1
            message_id = f"{stem}-{number}"
        known[message_id] = [text]
    lines = [f'"{message_id}": {json.dumps(known[message_id], ensure_ascii=False)}' for message_id in sorted(known)]
    IDS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def _sources(root: Path) -> Iterator[str]:
    return (path.read_text("utf-8") for folder in SOURCE_FOLDERS for path in (root / folder).rglob("*.py"))


class Command(makemessages.Command):
    # A guess from a similar text could say the opposite. An empty entry fails a test instead.
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]

    def handle(self, *args: Any, **options: Any) -> None:
        add_ids(storable_texts(Path()))
        self.xgettext_options = [*self.xgettext_options, *(f"--keyword={name}" for name in message_makers(Path()))]
        # xgettext reads only source, and the last folder keeps the catalogue in the order of the others.
        with NamedTemporaryFile("w", encoding="utf-8", suffix=".py", dir=SOURCE_FOLDERS[-1], prefix="~") as stored:
            stored.writelines(f"translatable({texts[0]!r})\n" for texts in wordings().values())
            stored.flush()
            super().handle(*args, **options | {"no_location": True, "no_obsolete": True, "no_wrap": True})

    def find_files(self, root: str) -> list[makemessages.TranslatableFile]:
        found = []
        for folder in SOURCE_FOLDERS:
            found += super().find_files(f"{root}/{folder}")
        return found

    def write_po_file(self, potfile: str, locale: str) -> None:
        super().write_po_file(potfile, locale)
        catalogue = Path(potfile).parent / locale / "LC_MESSAGES" / f"{self.domain}.po"
        catalogue.write_text(re.sub(r'"POT-Creation-Date: .*\n', "", catalogue.read_text("utf-8")), "utf-8")
