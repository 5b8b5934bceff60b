"""The texts in the source and in the catalogue, read without GNU gettext and so independently of `make messages`."""

from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po
from django.utils.translation import templatize

from reviewapp.web.management.commands.makemessages import SOURCE_FOLDERS, message_makers
from scoring.messages import wordings

ROOT = Path(__file__).parents[2]
CATALOGUE = ROOT / "reviewapp/locale/de/LC_MESSAGES/django.po"


def source_files(*suffixes):
    return sorted(path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in suffixes)


def marked_texts():
    """The first file of each (context, text). A text with a plural is a pair."""
    keywords = DEFAULT_KEYWORDS | dict.fromkeys([*message_makers(ROOT), "gettext_noop"])
    keywords |= {f"{name}_lazy": places for name, places in DEFAULT_KEYWORDS.items()}
    files = {}
    for path in source_files(".py", ".html", ".txt"):
        code = path.read_text("utf-8")
        if path.suffix != ".py":
            code = "\n".join(line.strip() for line in templatize(code).splitlines())
        for _line, text, _comments, context in extract("python", BytesIO(code.encode()), keywords):
            files.setdefault((context, text), str(path.relative_to(ROOT)))
    return {(None, texts[0]): "scoring/message_ids.json" for texts in wordings().values()} | files


@cache
def entries():
    with CATALOGUE.open("rb") as file:
        return [entry for entry in read_po(file) if entry.id]
