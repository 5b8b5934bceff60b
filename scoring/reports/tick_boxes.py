"""Forms: an option that is not ticked says nothing."""

import re
from collections.abc import Iterator
from itertools import groupby

from scoring.reports import vocabulary as words
from scoring.reports.draft import Edit
from scoring.reports.mentions import NAME, Mention
from scoring.reports.spelling import regex

LONGEST_OPTION = 150

_LIKE_A_BOX = re.compile(r"[☐□❑◻○◯☒☑⊠(\[_<](?:(?<![(\[_<])|[ _x✓✔✗✘√*]{0,3}[)\]_>])|\s[xo] (?:pos|neg)")
"""A quick test that most reports fail."""
_TICK = "[x✓✔✗✘√*]"
_BOX = regex(rf"""(?P<ticked>[☒☑⊠■◼●◉✓✔✗✘]|\[[ _]?{_TICK}{{1,2}}[ _]?\]|[(<][ ]?[x✓✔]{{1,2}}[ ]?[)>]
        |_{{1,3}}[ ]?{_TICK}[ ]?_{{1,3}}|(?<=\s)(?<!\d\s)x(?=[ ]{words.VERDICT}))
    |[☐□❑◻]|\[[ _]{{0,3}}\]|[(<][ _]{{1,3}}[)>]
    |(?P<lookalike>[○◯]|(?<!\w)_{{2,5}}(?!_)|(?<=\s)o(?=[ ]{words.VERDICT}))""")
_OPTION = rf"""(?:(?:{words.NEGATION}|low|weakly|schwach)[-\s])?(?:{words.VERDICT}|{words.AMPLIFIED})
    |(?:score\s)?(?<!\w)[0-3]\+?(?!\w)|\b(?:yes|ja|да)\b"""
_BLANK_OPTION = regex(rf"[ \t]*(?:{_OPTION}|cannot|not\b)")
_FIRST_OPTION = regex(_OPTION)
_END_OF_OPTION = regex(r"\n|[.;]\s(?![^()\n]{0,60}\))")
_NOTHING_MORE = regex(r"[ \t]*(?:[\n.;,]|$)")
_JOINS_NAMES = regex(r"\W{1,3}(?:(?:and|und|и)\s)?")
_OPEN_CHOICE = regex(rf"""(?:[ ](?:status|result))?[ :(]{{1,9}}(?P<options>{words.POSITIVE}[ ]?/[ ]?{words.NEGATIVE}
    (?:[ ]?/[ ]?(?:{words.EQUIVOCAL}|(?:{words.NO_RESULT})\w*)){{0,3}})""")
_INSIDE_OPTION = regex(rf"\W*|.*\b(?:{words.FOR}|by|no|kein\w?)\s")


def tick_box_edits(text: str) -> Iterator[Edit]:
    """Remove each box, and with an empty one its option."""
    if not _LIKE_A_BOX.search(text):
        return
    boxes = list(_BOX.finditer(text))
    # Circles are also bullets, and underscores also stand for a name that was removed.
    if not any(box["ticked"] for box in boxes):
        boxes = [box for row in _rows(text, boxes) for box in _blank_options(text, row)]
    for row in _rows(text, boxes):
        trailing = _NOTHING_MORE.match(text, row[-1].end())
        for place, box in enumerate(row):
            if box["ticked"]:
                yield Edit(*box.span(), (" ",))
            elif trailing:
                yield Edit(row[place - 1].end() if place else _start_of_option(text, box), box.end())
            else:
                yield Edit(box.start(), _end_of_option(text, box, row[place + 1 : place + 2]))


def open_choice_edits(text: str, names: list[Mention]) -> Iterator[Edit]:
    """Remove the options that a form leaves to be circled, as in “ER: positive / negative”."""
    for earlier, name in zip([None, *names], names, strict=False):
        is_listed = len(name.markers) > 1 or (earlier and _JOINS_NAMES.fullmatch(text, earlier.end, name.start))
        if not is_listed and (choice := _OPEN_CHOICE.match(text, name.end)):
            yield Edit(*choice.span("options"))


def length_of_tick(text: str) -> int:
    """The length of the ticked box that ends an option's line, given the text after the option, or else 0."""
    box = _BOX.match(text, int(text.startswith(" ")))
    return box.end() if box and box["ticked"] and _NOTHING_MORE.match(text, box.end()) else 0


def _blank_options(text: str, row: list[re.Match[str]]) -> list[re.Match[str]]:
    """The real boxes of a line. A lookalike needs an option, which opens the line or is one of several in it."""
    options = {box for box in row if _BLANK_OPTION.match(text, box.end())}
    return [box for box in row if not box["lookalike"] or (box in options and (len(options) > 1 or _opens_line(box)))]


def _opens_line(box: re.Match[str]) -> bool:
    return box.string[max(0, box.start() - 12) : box.start()].rstrip(" \t").endswith("\n")


def _rows(text: str, boxes: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    """The boxes of one line. They all stand before their options, or all after them."""
    numbers, number, last_end = {}, 0, 0
    for box in boxes:
        number += text.find("\n", last_end, box.start()) >= 0
        numbers[box], last_end = number, box.end()
    return (list(row) for _, row in groupby(boxes, numbers.get))


def _start_of_option(text: str, box: re.Match[str]) -> int:
    floor = max(0, box.start() - LONGEST_OPTION)
    floor = max(floor, text.rfind("\n", floor, box.start()) + 1)
    floor = max([floor, *(name.end() for name in NAME.finditer(text, floor, box.start()))])
    option = _FIRST_OPTION.search(text, floor, box.start())
    return option.start() if option else box.start()


def _end_of_option(text: str, box: re.Match[str], following: list[re.Match[str]]) -> int:
    ceiling = min(len(text), box.end() + LONGEST_OPTION, *(other.start() for other in following))
    end = _END_OF_OPTION.search(text, box.end(), ceiling)
    ceiling = end.start() if end else ceiling
    name = NAME.search(text, box.end(), ceiling)
    opens_next_question = following and name and not _INSIDE_OPTION.fullmatch(text, box.end(), name.start())
    if name and opens_next_question:
        return name.start()
    # The line goes with its option, which keeps a ticked one near its marker.
    return ceiling + (_opens_line(box) and text.startswith("\n", ceiling))
