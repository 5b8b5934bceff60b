"""The HTML, Markdown and HL7 escapes that exports leave in a report."""

import html
import re
from collections.abc import Iterator

from scoring.reports.draft import Edit

_OPENING = re.compile(r"[<&*\\\r]")
_MARKUP = re.compile(
    r"""(?P<line></(?:p|div|tr|li|h\d)>|<br\s?/?>|\\\.br\\|\\r\\n|\\n|\r\n?)
    |(?P<cell></t[dh]>\s{0,20})
    |(?P<entity>&(?:amp;)?\#?\w{2,8};)
    |</?(?:[pbiu]|div|span|font|strong|em|su[bp]|t[rdh]|table|thead|tbody|[ou]l|li|h\d|html|body)(?:\s[^<>]{0,300})?>
    |\*\*""",
    re.VERBOSE,
)
_PLAIN = {"line": "\n", "cell": "\t", None: ""}


def markup_edits(text: str) -> Iterator[Edit]:
    for opening in _OPENING.finditer(text):
        if found := _MARKUP.match(text, opening.start()):
            plain = html.unescape(html.unescape(found[0])) if found["entity"] else _PLAIN[found.lastgroup]
            yield Edit(*found.span(), (plain,))
