"""What the text after a marker's name says: a word, a share of nuclei, a score, a ratio or a sign."""

import re
from typing import NamedTuple

from scoring.reports import vocabulary as words
from scoring.reports.spelling import regex
from scoring.reports.statuses import EQUIVOCAL, NEGATIVE, POSITIVE

WORD = 0.99
NUMBER = 0.97
SIGN = 0.94
HINT = 0.85
"""How far each form of a value is trusted before calibration."""
CLASH = 0.7
"""The trust in a value that another beside it contradicts, or that lies on a cut-off."""
TOSS_UP = 0.5
"""The trust in a value that may as well be another marker's."""
NEAR = 60
"""Further from the marker than this, only a verdict or a named score still counts."""

_NUMBER = r"\d{1,3}(?:[.,]\d{1,2})?"
_BELOW = r"(?:<|less~than|fewer~than|under|below|unter|weniger~als|под|по-малко\sот)"
_ABOVE = r"(?:[>≥]|more~than|greater~than|over|[uü]e?ber|mehr~als|над)"
_ABBREVIATED = r"(?:(?<!\w{6})\.)"
_LINK = rf"{words.FOR}~(?:(?:the|both|either|die|den)~)?"
_CELLS = r"(?:(?:(?<=\w[ ])(?:tumou?r|туморни)[ ])?(?:cells|nuclei|клетки|ядра)|(?:zell)?kerne|tumorzell|zellen)"
_LEAD = regex(rf"""\b(?=\w)(?:
     (?P<verdict>(?:not~)?{words.VERDICT}(?:{_ABBREVIATED}?[ ](?:nuclear~)?(?:{words.SIGNAL}|results?)
         (?:[ ](?:is|was)\s{words.SEEN})?)?~
         (?:{_LINK}{words.SIGNAL}~)?{_LINK})
    |(?P<negative>{words.NEGATION}~(?:(?:\w+[ ]){{0,3}}?(?:{words.SIGNAL}|positivity)~{_LINK}
            |any\s|(?:for|evidence~of|(?:over-?)?express)~)
        |(?:(?:fail(?:s|ed)?\sto\sstain|unstained|but\snot)\s{_LINK}|(?:but\snot|none\sof|not\sreact\swith)\s)
        |(?:no|(?:absence|lack|loss|devoid)\sof|lack(?:s|ing)?|lost
            |kein\w{{0,2}}|без|липсва\w?|neither|weder|нито)\s)
    |(?P<share>(?<![.,])\d{{1,3}}\s?%[ ](?:(?:of|der|от)\s(?:\w+\s){{1,3}}?)?
        (?:(?:stain\w*|are\spositive|positive?)\s(?:\w+\s)?{_LINK}|(?:express|exprimieren|експресират)\s(?:den\s)?))
    |(?P<positive>(?:strong\w*|moderate|diffuse|shows?|with|kr[aä]e?ftige|starke|силна|{words.SEEN}|nachweis)
        [\s.]+(?!{words.NEGATION}\b)(?:\w+~)?{words.SIGNAL}~{_LINK})
    |(?P<bare>(?<!\ba\s){words.VERDICT}[ ]))$""")
"""A result that stands before the name, such as “negative for”."""
_LAST_WORD = regex(r"(?s).*\b(\w+)")
_ENDS_LEAD = regex(rf"""(?:{words.FOR}|the|both|either|die|den|not?|with|any|lack\w*|lost|kein\w*|без|липсва\w?
    |neither|weder|нито|експресират)$|\w*(?:expr|for$|of$|f[uü]e?r$)|{words.VERDICT}""")
_VERDICT = regex(rf"""(?={words.VERDICT_INITIAL})(?<![^\W\d])(?:(?P<denied>(?:not|nicht
    |не\sе)~{words.POSITIVE})|(?P<positive>{words.POSITIVE})
    |(?P<negative>{words.NEGATIVE})|(?P<equivocal>{words.EQUIVOCAL}))
    \b(?!~(?:for~(?:tumou?r|malig|carcin|metast|invas)|cont|{_CELLS}))""")
_STAINED_CELLS = regex(rf"^[-\s:]{{0,3}}{words.POSITIVE}[ ]{_CELLS}")
_LABEL_OF_NONE = regex(r"(?:[ ][^\W\d]+){0,3}[ ]?(?:\(%\)|\))?[:=]\s{0,3}(?:<\s?1|0)\b(?![.,]\d|\+)")
_NAMES_SHARE = regex(r"\b(?:percent(?:age)?\sof|proportion\sof|anteil|процент)\s(?:\w+\s){0,4}$")
_YES_OR_NO = regex(r"[:?]\s*(?:no?|nein|не|y(?:es)?|ja|да)\b")
_ANSWER = regex(rf"""(?:(?P<negative>{words.NEGATIVE})|{words.POSITIVE}|{words.SIGNAL})
    (?:[ ]{words.SEEN})?[ ]?[:?]{{1,2}}\s{{0,9}}
    (?:(?P<no>no?|nein|не)|y(?:es)?|ja|да)(?=[ ]*(?:[.,;(|\n]|$))""")
_HER2_LOW = regex(r"""(?:[-\s:(]|status|\bis\b){0,12}(?:(?:ultra[-\s]?)?low|null)\b
    (?![-\s](?:level|grade|ampl|pos|copy|and\b))""")
_COPIES = regex(r"""(?<![\w.,])(?<!ratio\s)(?<!her-)(?<!cep\s)(?P<before>\d{1,2}(?:[.,]\d{1,2})?)\s
    (?:her-?2[-\s])?(?:gene?[-\s]?)?(?:copies|signal|kopien|копия|сигнал)
    |(?<!17[-\s])(?:copy\snumber|copies|signal[se]|kopien(?:zahl)?|копия)(?:[^\d<>,;()]
        |(?<=her)2){0,24}?(?<!her)(?P<after>\d{1,2}[.,]\d{1,2})""")
_ABSENT = regex(rf"""\b(?=\w)(?:{words.NEGATION}[-\s.]{{0,3}}(?:[^\W\d]+~){{0,2}}?(?:{words.SIGNAL}|{words.SEEN})
    |{words.SIGNAL}[\s:]{{1,3}}(?:(?:is|was|ist)\s)?(?:absent|none|fehlt|липсва))|^[\s:-]*(?:absent|none|липсва)\b""")
_AMPLIFIED = regex(r"\b(?:amplified|amplifiziert|амплифициран\w*)")
_PRESENT = regex(rf"""\b(?=\w)(?:{words.SIGNAL}(?:[\s.]+(?!{words.NEGATION}\b)\w+){{0,3}}?
        [\s:.]{{1,3}}(?:се\s)?{words.SEEN}|(?:over)?expressed
    |(?:[uü]e?ber)?exprimiert|nachweisbar|(?:strong|diffuse|kr[aä]e?ftig|stark|силн)\w*~(?:\w+~)?{words.SIGNAL})""")
_SHARE = regex(
    rf"""(?=[\d<>≤≥lfubwmgoüпн])(?:(?:(?P<below>{_BELOW}|≤)|(?P<above>{_ABOVE}))[\s=]{{0,3}})?(?<![\d.,])
    (?:(?P<lowest>{_NUMBER})%?\s?-\s?)?(?P<value>{_NUMBER})\s?(?:%|percent|prozent)"""
)
_RECEPTOR_SCORE = regex(r"""\b(?:(?P<scale>allred|quick|irs|remmele|h-?score|ts)\b\D{0,16}(?P<value>\d{1,3})\b
    |(?P<points>\d{1,2})\s?(?:/\s?(?:8|12)\b|т\b))""")
_HER2_SCORE = regex(r"""(?=[0-3+siсо]|^)(?:(?<![\w.,+])(?P<a>[0-3])\s?\+(?!\s?\d+\s?=)
    |(?<![\w+])\+(?P<b>[1-3])\b(?!\s?%)
    |(?:score|скор|intensity|оценка|(?<=\()ihc)(?:~(?:of|is|was|von))?[\s.:=(]{0,4}(?P<c>[0-3o]
        |zero)\b(?![.,]\d|\s?%|/[4-9])\+?
    |^(?:\W{0,3}(?:by|ihc|status|ихх)\b|\s?\([^()]{1,30}\)){0,2}
        (?:[-\s:=(/]{0,5}|\.\s(?=0))(?P<d>[0-3]|zero)\b(?![.,]\d|\s?%|/\d)\+?)""")
_RATIO = regex(r"""(?:(?:ratio|quotient|съотношение)(?:[^\d<>]|17){0,24}?|^[/:]ce[pn]\s?17[\s:=]{1,3})
    (?P<value>\d{1,2}[.,]\d{1,2})""")
_SIGN = regex(r"""[ :=]{0,3}(?:-\s?(?=[/(]\s?[-+]|\+))?[(/\[]?\s?
    (?:(?P<both>\+/-|±)|(?P<plus>\+{1,3}|[1-3]\+)(?!\+?\s?0\b)|[-+.]?\s?0\b(?![-.,]\d)
    |-(?=\s*(?:[)/\],;.]|$|and\b|und\b|и\b)|[ ]*\n))""")
_THRESHOLD = regex(rf"[\s:=]{{0,3}}(?:≤|if\b|when\b|is~defined|ab\b|bei\b|при\b|(?:{_BELOW}|{_ABOVE})(?![^\W\d]))")
_OWN_PHRASE = regex(rf"\b(?:an?|or|if|would|expected|oder|wenn|{_BELOW}|{_ABOVE})\b|[<>≥≤]")
_BRACKET = regex(r"\([^()]*\)")
_EITHER_SCORE = regex(r"\b(?:0|zero)\s?(?:[-/]|or|to|oder|bis)\s?1\s?\+")
_HER2_SCORES = {"0": NEGATIVE, "o": NEGATIVE, "zero": NEGATIVE, "1": NEGATIVE, "2": EQUIVOCAL, "3": POSITIVE}


class Value(NamedTuple):
    start: int
    end: int
    status: str
    trust: float
    details_at: int | None = None
    """Where its percentage or score is found, if not right after the name."""
    unless_overexpressed: bool = False
    """A hybridisation of group 2 or 4 is negative, unless the stain scores 3+."""


class Share(NamedTuple):
    percent: float
    below: bool
    written: str
    end: int


def verdicts(text: str) -> list[Value]:
    """The words positive, negative and equivocal."""
    found = _VERDICT.finditer(text)
    return [_value(word, NEGATIVE if word["denied"] else str(word.lastgroup), WORD) for word in found]


def lead_before(text: str, floor: int, start: int) -> re.Match[str] | None:
    """The result that ends where a name starts. Few words can end one, which spares most of the searches."""
    word = _LAST_WORD.match(text, floor, start)
    return _LEAD.search(text, floor, start) if word and _ENDS_LEAD.match(word[1]) else None


def receptor_value(text: str) -> Value | None:
    """The value of ER or PR. A word counts before a number, since cut-offs differ, and a number before a sign."""
    if answer := _answer(text):
        return answer
    measured = _first(_share(text), _receptor_score(text))
    described = _near(_first(_search(_ABSENT, text, NEGATIVE, NUMBER), _search(_PRESENT, text, POSITIVE, HINT)))
    sign = _sign(text)
    first = _first(measured, described, sign)
    if word := _verdict_after(first, text):
        return _word_or_number(word, first, text[first.end : word.start]) if first else word
    if sign and measured and measured.start > sign.end + 12:
        return sign
    if described and described.status == NEGATIVE and described is first:
        return described
    return measured or first or _search(_STAINED_CELLS, text, POSITIVE, HINT)


def her2_value(text: str, *, ish: bool) -> Value | None:
    """The value of HER2. A score counts before a word, so that “weakly positive (2+)” is equivocal."""
    if low := None if ish else _HER2_LOW.match(text):
        return _value(low, NEGATIVE, NUMBER)
    answer = _answer(text)
    present = _search(_PRESENT, text, POSITIVE, HINT)
    described = _first(
        _search(_ABSENT, text, NEGATIVE, WORD if ish else NUMBER),
        _search(_AMPLIFIED, text, POSITIVE, WORD),
        present if present and present.start < NEAR // 3 else None,
    )
    score = _ratio(text) if ish else her2_score(text)
    sign = _sign(text, counts_pluses=not ish)
    first = _first(_near(described), score, sign)
    word = answer or _verdict_after(first, text)
    if answer and ish:
        return answer
    if ish:
        stated = _first(word, _near(described))
        if stated and score and score.start < stated.start:
            return _word_or_number(stated._replace(start=score.start), score, text[score.end : stated.start])
        return stated or first
    stated = word or first
    if stated and score and score.start < stated.end + NEAR:
        clashes = word and score.status not in (word.status, EQUIVOCAL)
        return score._replace(end=max(score.end, stated.end), trust=CLASH if clashes else WORD if word else NUMBER)
    return stated


def her2_score(text: str) -> Value | None:
    score = _HER2_SCORE.search(text)
    return _value(score, _HER2_SCORES[score[str(score.lastgroup)]], NUMBER) if score else None


def her2_points(text: str) -> tuple[str, int] | None:
    """The HER2 score as “0”, “1+”, “2+” or “3+”, and where it ends. “0 or 1+” is none."""
    if score := _HER2_SCORE.search(text):
        points = score[str(score.lastgroup)]
        return None if _EITHER_SCORE.search(text) else (f"{points}+" if points in "123" else "0", score.end())
    pluses = _SIGN.match(text)
    return (f"{len(pluses['plus'])}+", pluses.end()) if pluses and pluses["plus"] in ("++", "+++") else None


def share_of(text: str) -> Share | None:
    """The first percentage."""
    share = _SHARE.search(text)
    if not share or _number(share) > 100:
        return None
    bound = share["below"] or share["above"] or ""
    inclusive = bound in ("≤", "≥") or "=" in share[0]
    sign = ("<" if share["below"] else ">") + "=" * inclusive if bound else ""
    numbers = "-".join(filter(None, share.group("lowest", "value"))).replace(",", ".")
    return Share(_number(share), bool(share["below"]), sign + numbers, share.end())


def _answer(text: str) -> Value | None:
    """The answer to a form's question, such as “amplification: no”."""
    answer = _YES_OR_NO.search(text, 0, NEAR) and _ANSWER.search(text, 0, NEAR + 1)
    if not answer or verdicts(text[: answer.start()]):
        return None
    if answer["negative"] and answer["no"]:
        return _value(answer, POSITIVE, CLASH)
    return _value(answer, NEGATIVE if answer["negative"] or answer["no"] else POSITIVE, NUMBER)


def _verdict_after(first: Value | None, text: str) -> Value | None:
    """The first verdict, unless it follows another value from afar or only states a cut-off."""
    word = next((word for word in verdicts(text) if not _NAMES_SHARE.search(text, 0, word.start)), None)
    if word and word.status == POSITIVE and (label := _LABEL_OF_NONE.match(text, word.end)):
        return Value(word.start, label.end(), NEGATIVE, NUMBER)
    if word and first and first.start < word.start:
        reach = 12 if first.trust == SIGN else NEAR
        return None if word.start > first.end + reach or _THRESHOLD.match(text, word.end) else word
    return word


def _word_or_number(word: Value, number: Value, between: str) -> Value:
    """A word overrules a number only as its interpretation. In a phrase of its own it explains a cut-off."""
    if number.status not in (word.status, EQUIVOCAL) and _OWN_PHRASE.search(_BRACKET.sub("", between)):
        return number._replace(end=word.end, trust=CLASH)
    return word


def _share(text: str) -> Value | None:
    """A share of stained nuclei, which is positive from 1%. “Less than 10%” lies on both sides of that."""
    if not (share := _SHARE.search(text)):
        return None
    value = _number(share)
    if value < 1 or (share["below"] and value == 1):
        return _near(_value(share, NEGATIVE, NUMBER))
    if share["below"] and value <= 10:
        return _near(_value(share, EQUIVOCAL, CLASH))
    return _near(_value(share, POSITIVE, NUMBER if value >= 10 else HINT))


def _receptor_score(text: str) -> Value | None:
    """Allred's score and the immunoreactive score are positive from 3."""
    if not (score := _RECEPTOR_SCORE.search(text)):
        return None
    points = int(score["value"] or score["points"])
    return _near(_value(score, POSITIVE if points >= 3 else NEGATIVE, HINT if points in (1, 2) else NUMBER))


def _ratio(text: str) -> Value | None:
    """An ISH result by ASCO/CAP 2018: amplified from 6 copies a cell, not below 4, and between by the ratio."""
    ratio, copies = _RATIO.search(text), _COPIES.search(text)
    if copies:
        count = float(copies[str(copies.lastgroup)].replace(",", "."))
        amplified = count >= 6 or (count >= 4 and ratio is not None and _number(ratio) >= 2)
        if ratio or not 4 <= count < 6:
            found = [each for each in (ratio, copies) if each]
            start, end = min(each.start() for each in found), max(each.end() for each in found)
            needs_stain = ratio is not None and not amplified and (count >= 4 or _number(ratio) >= 2)
            return Value(start, end, POSITIVE if amplified else NEGATIVE, SIGN if ratio else HINT, None, needs_stain)
    if not ratio:
        return None
    return _value(ratio, POSITIVE if _number(ratio) >= 2 else NEGATIVE, CLASH if 1.8 <= _number(ratio) <= 2.2 else HINT)


def _sign(text: str, *, counts_pluses: bool = False) -> Value | None:
    if not (sign := _SIGN.match(text)):
        return None
    if sign["both"] or (counts_pluses and sign["plus"] == "++"):
        return _value(sign, EQUIVOCAL, SIGN)
    return _value(sign, POSITIVE if sign["plus"] else NEGATIVE, SIGN)


def _search(wanted: re.Pattern[str], text: str, status: str, trust: float) -> Value | None:
    match = wanted.search(text)
    return _value(match, status, trust) if match else None


def _value(match: re.Match[str], status: str, trust: float) -> Value:
    return Value(match.start(), match.end(), status, trust)


def _number(match: re.Match[str]) -> float:
    return float(match["value"].replace(",", "."))


def _first(*values: Value | None) -> Value | None:
    return min(filter(None, values), key=lambda value: value.start, default=None)


def _near(value: Value | None) -> Value | None:
    return value if value and value.start <= NEAR else None
