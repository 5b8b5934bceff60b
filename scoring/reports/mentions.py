"""Finds where a report names a marker. Markers that are named together share one mention."""

from typing import NamedTuple

from scoring.reports.spelling import folded, misspelt, regex
from scoring.reports.statuses import ER, HER2, MARKERS, PR
from scoring.reports.values import NEAR, her2_value, lead_before, receptor_value
from scoring.reports.vocabulary import (
    AMPLIFIED,
    CONTROL,
    FOR,
    ISH,
    NEGATION,
    NEGATIVE,
    NO_RESULT,
    OTHER_TOPIC,
    SIGNAL,
    VERDICT,
)

ISH_REACH = 500
"""How far after HER2 a hybridisation is taken to be of HER2."""

_RECEPTOR = rf"(?:{misspelt('receptor')}|{misspelt('rezeptor')}|рецептор)\w{{0,8}}"
_REST = rf"[^\W\d]{{0,16}}(?:-?~{_RECEPTOR})?"
_SHORT_END = rf"(?:(?![^\W\d])(?![\d]{{1,2}}[a-z])|(?={VERDICT}))(?:[-\s](?:{_RECEPTOR}|status\b))?"
NAME = regex(rf"""\b(?=[eoöphcftdsiпфх])(?:
     (?P<er>(?:o?{misspelt("estrogen")}|[öo]{misspelt("strogen")}|{misspelt("естроген")}){_REST}
        |(?P<short_er>er|ер)(?:α|-?alpha)?{_SHORT_END})
    |(?P<pr>(?:{misspelt("progesteron")}|{misspelt("прогестерон")}){_REST}
        |(?:pgr|пгр|(?P<short_pr>pr|пр)){_SHORT_END})
    |(?P<her2>(?:her|хер)[-\s./]{{0,3}}(?:2(?!\d{{3}})|z\b)(?:[-\s./]{{0,3}}n[ebc]u)?(?:-status)?
        |her\W?\w?\W?neu|hercep\s?test\w{{0,2}}
        |(?:c[-\s.]{{0,3}})?erb[-\s]?[b8][-\s]?2|human~epidermal~growth~factor~receptor[-\s]{{0,2}}2)
    |(?P<ish>{ISH})
    |(?P<hormone>(?:hormon(?:e|al)?|хормон\w{{0,8}})-?~{_RECEPTOR}|рецепторн\w+\s+статус|хормонал\w+\s+статус)
    |(?P<triple>(?:triple|tripel|тройно)(?=[-\s]{{0,2}}{NEGATIVE})))""")
_MARKERS_OF = {"er": (ER,), "pr": (PR,), "her2": (HER2,), "ish": (HER2,), "hormone": (ER, PR), "triple": MARKERS}
_NAMED_WITH = regex(rf"""(?:\s?[,/&]~|[ ]{{1,2}}
    |-?[\s.,]{{0,4}}(?:and|und|sowie|и|n?or|oder|noch|или|нито|as~well~as)\b~(?:{FOR}\b~)?)""")
_HYPHENATED = regex(rf"-{VERDICT}")
_NAMED_AGAIN = regex(r"[-\s.,()/]{0,5}(?:(?:antigen|gene?|status|by|mittels|чрез|per)\b[-\s.(]{0,3}){0,2}")
_HAS_VALUE = regex(rf"""[-\s:=(]{{0,3}}(?:(?:is|was|ist|е|by\sihc):?\s)?
    (?:{VERDICT}\b(?!~{FOR}\b)|[0-3]?\+|score|\d+\s?%)""")
_HAS_SCORE = regex(r"[-\s:=(/]{0,3}(?:score[\s:=]{0,3}[0-3]\b|[1-3]\s?\+)")
_NO_RESULT = regex(rf"\b{NO_RESULT}")
_AWAITED = regex(rf"\b(?={NO_RESULT})(?:\w+[ ]){{1,4}}{FOR}[ ]$")
_END_OF_CLAUSE = regex(rf"""[,;]|[.]\s(?!\d)|\b(?:{VERDICT}~(?:{SIGNAL}~)?{FOR}\b|{NEGATION}~{SIGNAL}~{FOR}\b
    |{OTHER_TOPIC}|{CONTROL}|(?:and|but|with|und|aber|mit|и|но)\b)""")
_LOOKS_NAMED = regex(rf"\s?[-+:/(=,\d]|\s?{VERDICT}|\s(?:and|und|и|status|rece|реце)")
_BY = regex(r"\b(?:by|or|mittels|чрез|in\sder)~$")
_BY_ISH = regex(rf"""(?:(?!by\sihc)[^\d;]){{0,30}}?
    (?:{AMPLIFIED}|\b(?:cep|cen|chr)\s?17|(?:by|mittels|чрез|in\sder)~(?:{ISH}))""")
_SPELT_OUT = regex(r"\s?\((?:er|ер)\b")
_COUNTED = regex(r"[-\s](?:gene?[-\s]?)?(?:cop(?:y|ies)|signal|kopien|копия|сигнал)")
_ENDS_LIST = regex(r"\s?(?:[.,;)\n]|$|(?:with|and|but|by|on|in|expression)\b)")
_OF_GENE = regex(rf"{AMPLIFIED}~{FOR}~(?:the~)?$")


class Mention(NamedTuple):
    start: int
    end: int
    markers: tuple[str, ...]
    ish: bool = False
    """Whether it is about in-situ hybridisation, which settles HER2."""
    vague: bool = False
    """Whether the name may mean either receptor, as “hormone receptors” does."""
    touching: bool = False
    """Whether only a space joins two of its names, so they may not share a result."""


class Report(NamedTuple):
    text: str
    """The report's text, `folded`."""
    mentions: list[Mention]


def scanned(original: str) -> Report:
    """The mentions of a text as it stands, whatever its structure."""
    text = folded(original)
    return grouped(text, find_names(original, text))


def grouped(text: str, names: list[Mention]) -> Report:
    mentions: list[Mention] = []
    for place, name in enumerate(names):
        if mentions and _belongs_to(mentions[-1], name, text) and not _starts_anew(mentions[-1], names, place, text):
            mentions[-1] = _joined(mentions[-1], name, text)
        elif not (name.ish and _BY.search(text, max(0, name.start - 12), name.start)):
            mentions.append(name)
    return Report(text, [mention._replace(ish=_is_ish(mention, text)) for mention in mentions])


def find_names(original: str, text: str) -> list[Mention]:
    """Each name of a marker in the folded `text`."""
    names: list[Mention] = []
    last_her2 = -ISH_REACH
    for name in NAME.finditer(text):
        start, end = name.span()
        kind = str(name.lastgroup)
        # “er” is also a German pronoun, and “пр.” a Bulgarian abbreviation.
        short = name["short_er"] or name["short_pr"]
        if short and not original[start : start + 2].isupper() and not _LOOKS_NAMED.match(text, start + 2):
            continue
        if kind == "hormone" and _SPELT_OUT.match(text, end):
            continue
        if kind == "ish" and start - last_her2 >= ISH_REACH:
            continue
        counted = kind == "her2" and _COUNTED.match(text, end)
        # “7.4 HER2 copies” is a part of the result before it.
        if counted and names and start - names[-1].end < NEAR and _is_ish(names[-1], text):
            continue
        last_her2 = end if kind == "her2" else last_her2
        names.append(Mention(start, end, _MARKERS_OF[kind], kind == "ish" or bool(counted), vague=kind == "hormone"))
    return names


def _belongs_to(earlier: Mention, later: Mention, text: str) -> bool:
    """Whether the two names stand as one marker's, or as those of a list."""
    if later.start - earlier.end > 24:
        return False
    link = text[earlier.end : later.start]
    if later.markers == earlier.markers or (later.markers[0] in earlier.markers and (later.ish or "(" in link)):
        return bool(_NAMED_AGAIN.fullmatch(link))
    shared_hyphen = link == "-/" and _HYPHENATED.match(text, later.end)
    return not (later.ish or earlier.vague) and bool(shared_hyphen or _NAMED_WITH.fullmatch(link))


def _starts_anew(earlier: Mention, names: list[Mention], place: int, text: str) -> bool:
    """Whether a name that looks like the next of a list has a result of its own: “positive for ER, HER2 negative”."""
    later = names[place]
    if later.markers[0] in earlier.markers:
        return False
    if later.markers == (HER2,) and _HAS_SCORE.match(text, later.end):
        return True
    touches = text[earlier.end : later.start].isspace()
    if touches and len(earlier.markers) > 1 and not earlier.touching:
        return True
    floor = max(0, earlier.start - NEAR)
    lead = lead_before(text, floor, earlier.start)
    if lead and lead["bare"]:
        # The word may be the result of the name before.
        return touches and not (place > 1 and names[place - 2].end > lead.start() - NEAR // 2)
    if not (lead or _AWAITED.search(text, floor, earlier.start)):
        return False
    if touches and later.markers == (HER2,) and not _ENDS_LIST.match(text, later.end):
        return True
    clause = _clause_after(names, place, text)
    if text[earlier.end : later.start].strip() not in ("", ","):
        return bool(_HAS_VALUE.match(clause))
    own = her2_value(clause, ish=False) if later.markers == (HER2,) else receptor_value(clause)
    return bool(own or clause.lstrip().startswith(":") or _NO_RESULT.search(clause))


def _clause_after(names: list[Mention], place: int, text: str) -> str:
    """What follows a name, past its other spellings and any names that a slash ties to it."""
    name = names[place]
    ceiling = len(text)
    for other in names[place + 1 : place + 5]:
        link = text[name.end : other.start]
        if not (link == "/" or (other.markers == name.markers and _NAMED_AGAIN.fullmatch(link))):
            ceiling = other.start
            break
        name = _joined(name, other, text)
    return _END_OF_CLAUSE.split(text[name.end : min(ceiling, name.end + NEAR)], 1)[0]


def _joined(earlier: Mention, later: Mention, text: str) -> Mention:
    closes = "(" in text[earlier.end : later.start] and text.startswith(")", later.end)
    markers = tuple(marker for marker in MARKERS if marker in earlier.markers + later.markers)
    touching = earlier.touching or (markers != earlier.markers and text[earlier.end : later.start].isspace())
    vague = earlier.vague and later.vague
    return Mention(earlier.start, later.end + closes, markers, earlier.ish or later.ish, vague, touching)


def _is_ish(mention: Mention, text: str) -> bool:
    return HER2 in mention.markers and bool(
        mention.ish
        or _BY_ISH.match(text, mention.end)
        or _OF_GENE.search(text, max(0, mention.start - 30), mention.start)
    )
