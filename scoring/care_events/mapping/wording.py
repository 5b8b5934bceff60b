"""The event that a code says in English or German words. To name a treatment is not yet to give it."""

import re

from scoring.care_events.causes import LONGEST_READ, is_cancer
from scoring.values.headers import header_words

_DEATH = r"\b(?:death|died|dead|deceased|tod|verstorben)\b"
_BREAST = r"breast|mamma|brust"
_CANCER = r"cancer|carcinom|malignan|karzinom|krebs|bösartig"
_CYTOTOXIC = (
    r"taxel|rubicin|(?:carbo|cis)platin|c[yi]clophosphamid|capecitabin|gemcitabin|vinorelbin|eribulin|fluorouracil"
    r"|\b5 ?fu\b|ixabepilon|mitoxantron|emtansin|deruxtecan|govitecan|\b(?:taxol|taxotere|abraxane|adriamycin|xeloda)\b"
)
_OPERATION = r"surg|excision|exzision|rese[ck]tion|operation|\bop\b"
_PLAIN = (
    r"other|primary|definitive|second|repeat|re|local|wide|tumou?r|cancer|oncologic\w*|procedure|left|right|of|for"
    rf"|margins?|recurrence|\d+|\w*(?:{_OPERATION})\w*"
)
_RECURRENCE = r"recurren|relapse|rezidiv"

# The first that fits wins: a surgical biopsy is a biopsy, and a visit to a radiation oncologist is a visit.
_WORDS = {
    "other_primary": r"(?:other|non ?breast) primary|primary (?:other|non ?breast)",
    "primary_treatment": r"(?:primary|initial|index|definitive) (?:treatment|therapy|surgery)|primärtherapie",
    "emigration": r"emigrat|moved away|wegzug",
    "biopsy": r"biops|\bfna\b|needle aspiration",
    "imaging": r"imaging|mammogra|ultrasound|sonogra|radiolog|radiograph|tomogra|s[cz]intigra|bildgebung|röntgen"
    r"|\b(?:mri|mrt|ct|pet|scan|x ?ray)\b",
    "oncologist_visit": r"oncologist|onkologe|on[ck]olog\w* (?:visit|consult|clinic|follow|nachsorge|ambulanz)"
    r"|cancer cent|^(?:visit|(?:(?:medical|radiation|surgical) )?oncology)$",
    "chemotherapy": rf"chemo(?!pr[eäo]|s[ie]|kin|den|re[cz])|cytotoxic|[cz]ytostati|{_CYTOTOXIC}|^ctx$",
    "radiation": r"radiatio|radio ?ther|brachy ?ther|^brachy$|(?<!licht)bestrahl|strahlen ?(?:th|beh)"
    r"|radiosurg|\b(?:xrt|imrt|sbrt|ebrt)\b|^rtx?$",
    "surgery": r"lumpe[ck]tom|quadrante[ck]tom|segmente[ck]tom|conserving|brusterhalt|^(?:bcs|bet)$"
    r"|(?:partial|partiell\w*|segmental|teil) ?maste[ck]tom|mastectomy partial",
    "mastectomy": r"maste[ck]tom|\bablatio\b(?! (?:ret|pla|cho))",
}
# These say what an event was for, so they count only where no care is named.
_BROADER_WORDS = {
    "surgery": rf"^(?=.*(?:{_OPERATION}))(?:.*(?:{_BREAST}|axill|sentinel)|(?>(?:{_PLAIN})(?: |$))+$)",
    "metastasis": r"metasta|secondary (?:and unspecified )?malignan|sekundäre (?:und .*)?bösartig|filiae"
    r"|\bmets\b|[ck]ar[cz]inos(?:e|is)\b|carcinomatos|malignant (?:pleural |pericardial )?(?:effusion|ascites)"
    rf"|^(?=.*(?:{_RECURRENCE}))(?:\w+$|.*(?:{_BREAST}|{_CANCER}|tumou?r|lo[ck]al|regional|distant))",
    "diagnosis": r"^(?:(?:primary|initial|cancer) )?(?:diagnosis|diagnosed|dx|(?:erst)?diagnose)$"
    rf"|^(?=.*(?:{_BREAST}))(?!.*(?:screen|risk|visit|clinic|care|therap|treat|gene)).*(?:{_CANCER})",
}
_MEANINGS = [(event, re.compile(words)) for each in (_WORDS, _BROADER_WORDS) for event, words in each.items()]

_DID_NOT_HAPPEN = re.compile(
    r"histor(?:y|ical)|anamnes"
    r"|^(?:\d+ )?(?:h o|hx|s p|z ?n|st p|status post|zustand nach|prior|previous|past|no|kein\w*)\b"
    r"|declin|refus|cancel|postpon|defer|withh[eo]ld|omitted|contraindicat|no show|no evidence|ruled? out|exclu|suspect"
    r"|\bnot (?:given|done|performed|administered|indicated|carried|started|received|recommended)|planned|scheduled"
    r"|\bnot (?:needed|required|wanted)|consider|missed|\bheld\b|on hold|erwogen|erwäg"
    r"|recommend|offered|referr|abgelehnt|ablehnung|verweiger|abgesagt|geplant|empf[oe]hl|verdacht|ausschluss"
    r"|nicht (?:durchgeführt|erfolgt|gegeben|indiziert)|f(?:o?e)tal|f(?:o?e)tus"
)
_TALKED_OF = re.compile(r"consult|counsel|follow ?up|nachsorge|beratung|konsil|sprechstunde|gespräch")
_ABOUT_CARE = re.compile(
    r"educat|teach|discuss|consent|aufklärung|planning|planung|\bplan\b|simulation|dosimetry|assessment|review"
    r"|check|monitoring|kontrolle|aftercare|fitting|\bbra\b|prosthes|prothes|\bscar\b|narbe|wound|dressing"
    r"|induced|induziert|side effect|adverse|toxicity|nebenwirkung|complication|komplikation"
    r"|itis\b|pathy\b|fibros|neutropeni|nausea|an(?:a?e|ä)mi|edema|ödem|pain|syndrom|exposure|protection|schutz"
    r"|\bport\b|portanlage|catheter|cream|topical|^(?:(?!maste[ck]tom|ablatio).)*re[ck]onstru[ck]t"
    r"|option|eligib|board|konferenz|opinion|zweitmeinung|information|safety|related|allerg|stent\b|specimen"
    r"|\b(?:order|call|class|group|mask|burns?|wig|drain|pause|break)\b|authori[sz]|summary|transport|survivor"
    r"|premedicat|vorstellung|necros|nekrose|serom|h(?:a?e|ä)matom|infe[ck]tion|sickness|alope[cz]|chemo ?brain"
    r"|ultraviolet|infrared|\buv[ab]?\b|augment|(?:breast |mamma)redu[ck]tion|\b(?:no|none|nein|keine?)$"
)
_NOT_FOUND = re.compile(
    r"staging|screening|work ?up|suche|\brisk|score|\bnon ?metasta|(?:negative?|free|frei|\bno|none|nein|keine?)$"
    r"|check|monitor|assess|surveill|kontrolle|prevent|prophyla|\bfear|angst|educat|information|follow ?up for"
)
"""Words by which a metastasis or a recurrence is only looked for, or denied."""
_PREVENTIVE = re.compile(r"prophyla|risk reduc")
_TREATMENTS = ("chemotherapy", "radiation", "mastectomy")
_PREPOSITION = re.compile(r"\b(?:for|via|through|to|of|about|regarding|für|über|bei|zur?)\b")
_GIVING = re.compile(
    r"^$|encounter|admi[nst]|attend|visit|stay|infus|inje[ck]t|introduc|deliver|session|cycle|course|dos[ei]|fra[ck]tion"
    r"|\bday\b|start|treat|therap|procedure|removal|surg|aufnahme|aufenthalt|gabe|zyklus|sitzung|behandl|applikation"
)
"""What an event must be, if it names a treatment only after a preposition."""
_ASIDE = re.compile(r"\b(?:(?:post|pre) ?(?=mast|chemo|radi|lump|surg|op|biops)\w+|\w+ (?:guided|gesteuert\w*))")
_OCCASION = re.compile(r"\b(?:after|following|before|prior to|due to|without|nach|vor|wegen|ohne)\b.*")
_BACKGROUND = re.compile(r"\b(?:(?:personal |family )?history of|h o|z ?n|zustand nach) \w.*")
_COMPANION = re.compile(r"\b(?:with|mit)\b.*")
_TESTS = ("biopsy", "imaging", "oncologist_visit", "emigration", "other_primary")
"""These events take place just as well for a follow-up or a complication."""


def worded_event(code: str) -> str:
    """The event that took place, `other` where one is only mentioned, or "" where that is not clear."""
    words = _without(_BACKGROUND, header_words(code[:LONGEST_READ]))
    is_death = re.search(_DEATH, words)
    if not (is_death or _named(words)):
        return ""
    # What follows the word for a death is its cause.
    if _DID_NOT_HAPPEN.search(words[: is_death.start()] if is_death else words):
        return "other"
    if is_death:
        return "death_cancer" if is_cancer(words) else "death_other"
    subject = _without(_COMPANION, _OCCASION.sub("", _ASIDE.sub("", words)).strip())
    is_preventive = _PREVENTIVE.search(subject)
    head = _PREPOSITION.split(subject)[0].strip()
    if _named(head) in _TREATMENTS:
        # The rest says where, how or why it was given, as in “radiotherapy for bone pain”.
        subject = head
    event = _named(subject)
    if event in _TESTS:
        return event
    # A metastasis is a state, so it is there whatever is done about it.
    if (event or _named(words.partition(" due to ")[2])) == "metastasis":
        return "other" if _NOT_FOUND.search(subject) else "metastasis"
    if _TALKED_OF.search(subject):
        return "oncologist_visit" if event in ("chemotherapy", "radiation") else "other"
    if not event or is_preventive or _ABOUT_CARE.search(subject):
        return "other"
    return "" if event in _TREATMENTS and subject != head and not _GIVING.search(head) else event


def names_the_breast(code: str) -> bool:
    """Whether the words name the breast, or an operation that no other organ has."""
    return bool(re.search(rf"{_BREAST}|(?:mast|lump|quadrant)e[ck]tom", header_words(code[:LONGEST_READ])))


def _without(remark: re.Pattern[str], words: str) -> str:
    """The words without the remark, unless only that names an event."""
    rest = remark.sub("", words).strip()
    return rest if _named(rest) else words


def _named(words: str) -> str:
    return next((event for event, pattern in _MEANINGS if pattern.search(words)), "")
