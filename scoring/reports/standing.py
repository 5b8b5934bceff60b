"""Whose result a mention gives, and how far it counts, by its sentence and its section."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from scoring.reports.mentions import Mention
from scoring.reports.spelling import regex
from scoring.reports.vocabulary import CONTROL, VERDICT

SECTION_REACH = 320
"""How far before a mention a heading or a remark still bears on it."""
SENTENCE_REACH = 50
"""How far after a mention its sentence is read."""


class Standing(Enum):
    OWN = auto()
    ADDED = auto()
    """In an addendum."""
    CORRECTED = auto()
    """It replaces what the report said before."""
    QUOTED = auto()
    """From an earlier sample or version, or of the part that is in situ."""
    HEARSAY = auto()
    """In the clinical history, where it may be of this tumour or of another."""
    OTHER = auto()
    """Of a relative, an earlier tumour or a control, or withdrawn."""


_TUMOUR = r"(?:\w*[ck]ar[cz]inom|cancer|ca\b|tumou?r|[di]cis\b|i[dl]c\b|\w*krebs|primary|карцином|тумор|рак\b)"
_WORDS = r"(?:(?!biops|core|stanz|биопс|report|neoadj|chemo|specimen)[^\s.;:]+[ ])"
_YEAR = r"(?<![\d./-])(?:\d\d?/)?(?:19|20)\d\d\b(?![-/]|[.]\d)"
_LONG_AGO = r"(?:years?\sago|last\syear)"
_RELATIVE = r"""(?:(?:grand)?mother(?!\sof\s(?:\d|two|three|four))|sister|daughter|aunt|cousin|niece|father|brother
    |twin\b(?!\spreg)|sibling|m[ou]m\b|family\smember
    |relatives?\b(?!\sto)|(?:gro(?:ß|ss))?mutter|schwester|tochter|tante|kusine|vater|майка|сестра|дъщеря|леля|баба)"""
_EARLIER = rf"""(?:(?<!clinical\s)history\sof|survivor\sof|years\s(?:out\sfrom|after)
    |h/o|hx\sof|status\spost|s/p|previous|prior(?!\sto)
    |earlier|former|original(?=[ ]{_TUMOUR})
    |z\.\s?n\.|zustand\snach|fr[uü]e?here\w?|vorbekannte\w?|анамнеза\sза|състояние\sслед|предиш\w+|предход\w+)"""
_CUES = regex(rf"""\b(?=[^\W\d])(?:
     (?P<denied>(?:no|negative|keine?|без)\s(?:\w+\s)?(?:family\s|familien|фамилна\s)?
        (?:history|anamnese|анамнеза)(?:\sof)?)
    |(?P<other>{_RELATIVE}|family\s(?:history|hx)|fhx?\b|familienanamnese|фамилна
        |{_EARLIER}[ ](?={_WORDS}{{0,6}}{_TUMOUR}|{_WORDS}{{1,6}}(?:for|wegen|bei)[ ]{_WORDS}{{0,5}}{_TUMOUR})
        |(?:ex|in)ternal[ ](?!{CONTROL}|{VERDICT})(?={_WORDS}{{1,8}}{CONTROL})
        |(?:unlike|in\scontrast\sto|im\sgegensatz\szu[mr]?)\s(?:the\s|her\s)?(?:primary|prim[aä]e?r|first|erst)
        |disregard|erroneously|incorrectly|mistakenly|wrongly|in\serror|irrt[uü]e?mlich|f[aä]e?lschlich|versehentlich|погрешно)
    |(?P<dated>(?:in|през)\s{_YEAR},?\s(?:she|the\spatient|пациентката)|damals|at\sthat\stime|тогава
        |{_TUMOUR}\w*(?=,?[ ]\(?{_WORDS}{{0,5}}(?:{_YEAR}|{_LONG_AGO})))
    |(?P<history>(?:history|hx|pmh|clinical\s(?:details|information|data|notes?)|indication|anamnese|vorgeschichte
        |klinische\s(?:angaben|diagnose)|fragestellung|анамнеза|клинични\sданни)\s?[:\n])
    |(?P<quoted>(?:previous|prior|earlier|original|initial|preliminary|outside)\s(?:\w+\s){{0,2}}
        (?:biops|core|report|result|diagnosis|text)
        |for\scomparison|(?:primary|the\s(?:core\sbiopsy|core))(?:\s\S+){{0,2}}\s(?:was|showed|had)\b
        |(?:her|the)\s{_YEAR}\s(?:\w+\s)?(?:{_TUMOUR}|biops|resect|lumpect|mastect)
        |previously|originally|initially|vorbefund|urspr[uü]e?nglich|zun[aä]e?chst|първоначално
        |(?:dcis|in\ssitu)(?:\scomponent)?(?=:|\sis\b))
    |(?P<corrected>correct(?:ion|ed)\b|correct\sresult|amend(?:ed|ment)|erratum|revised\s(?:rep|diag|res)
        |on\s(?:review|repeat)|repeat\s(?:test|stain|ihc|imm)
        |korrektur|korrigiert|berichtig|richtig\sist|корекция|коригиран|поправка)
    |(?P<added>addend(?:um|a)|supplementa(?:ry|l)\srep|nachbericht|nachtrag|nachbefund|zusatzbefund|допълнение)
    |(?P<present>now\b|current|today|patient(?:in)?(?=:)|new\b|residual|jetzt|aktuell|nunmehr|сега
        |the\s(?:\w+\s){{0,2}}(?:recurrence|metastasis)
        |настоящ|(?:the\spresent|this)\s(?:\w+\s)?(?:tumou?r|specimen|biopsy|carcinoma|lesion|sample))
    |(?P<findings>(?:diagnos[ie]s?|dx|microscop\w+(?:\s\w+)?|results?|findings|immuno?histo\w+|ihc|conclusion|comment
        |specimen|biopsy|biomarkers?|receptors|beurteilung|befund|mikroskopie|histolog\w+
        |диагноза|заключение|резултат|имунохисто\w+|хистология)\s?[:\n]
        |(?:biopsy|specimen|sections|core)\sshows?\b|invasive\s(?:component|tumou?r)))""")
"""A `denied` history only keeps its words from being taken for another cue."""
_END_OF_SENTENCE = regex(r"\n|;|\.(?<!\b\w\.)(?<!,\.)(?<!\b(?:ca|re|li|of|as)\.)(?<!\b(?:for|and|the|was)\.)\s")
_REPEATED = regex(r"[^.;\n]{0,30}\b(?:repeated|retested|corrected|amended|revised|wiederholt|korrigiert|повторн)")
_OF_ANOTHER = regex(rf"""[^.;:\n,]{{0,30}}?{_TUMOUR}\w*[ ]\(?(?:
     (?:in|of|bei|der|при|на)\s(?:(?:her|the|a|der|ihrer)\s)?(?:\w+al\s)?{_RELATIVE}
    |(?:\w+\s){{0,3}}?(?:{_LONG_AGO}|(?:treated|diagnosed|resected)\s(?:in\s)?{_YEAR})|vor\s\w+\sjahren
        |преди\s\w+\sгодини)""")
_WITHDRAWN = regex(r"""[-\s]\S{1,12}\s(?:was|is|war)\s
    (?:an\serror|(?:\w+\s)?in\serror|incorrect|wrong|erroneous|withdrawn|falsch)(?=[.;\n]|$)""")
_WAS_REPORTED = regex(r"""(?:[ ]\w+){0,2}[ ](?:was|were|had\sbeen)[ ](?:\w+ly[ ])?
    (?:reported|listed|stated|given|entered|recorded|typed|transcribed)[ ]as\b""")
_REPLACED = regex(r"\b(?:instead\sof|rather\sthan|(?:an)?statt|anstelle(?:\svon)?|вместо)\s$")
_REFERS_BACK = regex(r"\s*(?:it(?!\sis\b)|that|she|her\s[ct]|diese[rs]?|damals|той)\b")
_PLAIN = {"corrected": Standing.CORRECTED, "added": Standing.ADDED}


def standings(text: str, mentions: list[Mention]) -> Iterator[Standing]:
    cues: list[re.Match[str]] = []
    read_to = 0
    for mention in mentions:
        floor = max(0, mention.start - SECTION_REACH)
        # A cue may look past the name, as in “previous ER-positive carcinoma”.
        found = _CUES.finditer(text, max(floor, read_to), mention.end + SENTENCE_REACH)
        cues = [cue for cue in (*cues, *found) if floor <= cue.start() < mention.start]
        read_to = mention.start
        yield _by_own_words(text, mention, _standing(text, mention, cues))


def _by_own_words(text: str, mention: Mention, standing: Standing) -> Standing:
    """The words right beside a name overrule the `standing` of its sentence or section."""
    if (
        _OF_ANOTHER.match(text, mention.end)
        or _WITHDRAWN.match(text, mention.end)
        or _REPLACED.search(text, max(0, mention.start - 15), mention.start)
    ):
        return Standing.OTHER
    if standing is Standing.CORRECTED and _WAS_REPORTED.match(text, mention.end):
        return Standing.QUOTED
    return Standing.CORRECTED if standing is Standing.ADDED and _REPEATED.match(text, mention.end) else standing


def _standing(text: str, mention: Mention, cues: list[re.Match[str]]) -> Standing:
    """The nearest cue decides. Most speak only for their own sentence, and a heading for its section."""
    kinds = [cue.lastgroup for cue in cues]
    for cue in reversed(cues):
        breaks = list(_END_OF_SENTENCE.finditer(text, cue.end(), mention.start))
        continues = not breaks or (len(breaks) == 1 and _continues(text, breaks[0], mention))
        match cue.lastgroup:
            case "other" if continues:
                return Standing.OTHER
            case "dated" if continues:
                return Standing.OTHER if {"history", "other", "present"} & set(kinds) else Standing.HEARSAY
            case "other" | "dated" if ":" in text[breaks[0].end() : mention.start]:
                break
            case "other" if len(breaks) == 1 and "corrected" not in kinds:
                return Standing.HEARSAY
            case "history" if len(breaks) < 3 and "\n\n" not in text[cue.end() : mention.start]:
                return Standing.HEARSAY
            case "quoted" if continues:
                return Standing.QUOTED
            case "corrected" | "added":
                return _PLAIN[str(cue.lastgroup)]
            case "present" | "findings":
                break
    return next((_PLAIN[kind] for kind in _PLAIN if kind in kinds), Standing.OWN)


def _continues(text: str, end: re.Match[str], mention: Mention) -> bool:
    """Whether the sentence goes on after this end: in a list, below a heading, or by a pronoun."""
    is_list = end[0] == ";" and not text[end.end() : mention.start].strip()
    return is_list or text[end.start() - 1] == ":" or bool(_REFERS_BACK.match(text, end.end()))
