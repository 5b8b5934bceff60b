import ast
import re

import pytest

from reviewapp.web.management.commands.makemessages import message_makers
from tests.translation.texts import ROOT, entries, marked_texts, source_files

PLACES_AND_TAGS = re.compile(r"%\(\w+\)\w|%[%sd]|\{\w*\}|</?[a-z][^>]*>")


def pairs():
    """Each English text with its German one, singular and plural."""
    for entry in entries():
        yield from zip(entry.id, entry.string, strict=True) if entry.pluralizable else [(entry.id, entry.string)]


def test_the_catalogue_holds_the_texts_of_the_source_and_no_others():
    assert {(entry.context, entry.id) for entry in entries()} == set(marked_texts()), "Run `make messages`."


def test_every_text_is_translated():
    assert [english for english, german in pairs() if not german] == []
    assert [entry.id for entry in entries() if entry.fuzzy] == []


def test_a_translation_has_the_places_and_tags_of_its_text():
    def marks(text):
        return sorted(PLACES_AND_TAGS.findall(text))

    assert [german for english, german in pairs() if german and marks(english) != marks(german)] == []


def test_the_catalogue_compiles_without_complaint():
    assert [entry.id for entry in entries() if entry.check()] == []


def test_quotation_marks_are_german():
    assert [german for _, german in pairs() if "”" in german or german.count("„") != german.count("“")] == []


@pytest.mark.parametrize(
    ("english_term", "german_term"),
    [
        ("extracts?", "Ausz[uü]g"),
        ("rankings?", "Rangliste"),
        ("worklists?", "Arbeitsliste"),
        ("verdicts?", "Urteil"),
        ("findings?", "Fund|finden"),
        ("detectors?", "Detektor"),
        ("deliver(y|ies)", "Lieferung"),
        ("reporters?", "Melder"),
        ("relations?", "Zusammenh[aä]ng"),
        ("coding breaks?", "Kodierbr[uü]ch"),
    ],
)
def test_a_concept_has_one_german_term(english_term, german_term):
    strays = [
        german
        for english, german in pairs()
        if german
        and re.search(rf"\b{english_term}\b", PLACES_AND_TAGS.sub("", english), re.IGNORECASE)
        and not re.search(german_term, german, re.IGNORECASE)
    ]
    assert strays == []


def test_errors_that_descend_from_input_error_are_collected(tmp_path):
    (tmp_path / "scoring").mkdir()
    (tmp_path / "scoring/errors.py").write_text(
        "class Late(Busy):\n    pass\nclass Busy(InputError):\n    pass\nclass Bug(ValueError):\n    pass\n"
    )
    assert message_makers(tmp_path) == {"Message", "InputError", "translatable", "Busy", "Late"}


def test_no_text_is_formatted_before_it_is_looked_up():
    makers = message_makers(ROOT) | {"_", "gettext", "gettext_lazy", "ngettext"}
    formatted = [
        f"{path.relative_to(ROOT)}:{call.lineno}"
        for path in source_files(".py")
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call)
        and getattr(call.func, "id", None) in makers
        and any(isinstance(first, ast.JoinedStr | ast.BinOp) for first in call.args[:1])
    ]
    assert formatted == []
