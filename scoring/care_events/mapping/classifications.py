"""The events that common codes of ICD-10, ICD-9-CM, OPS, ATC and CPT stand for."""

import re

_SYSTEM = re.compile(r"^(?:ICD[- ]?(?:10|9)?(?:[- ]?(?:CM|GM))?|OPS|ATC|CPT[- ]?4?(?=\D))[ :_/|-]*")
_CODE = re.compile(r"[\w.-]+")
_OPS_WITHOUT_DASH = re.compile(r"^(\d)(?=\d\d\w\.\w)")
"""Only its dot tells 8542.11 from a code of CPT or a local one."""

# Each pattern is a whole code without its dots. The first that fits wins.
_ICD_10 = {
    "metastasis": r"C7[789]\d{0,2}",
    "diagnosis": r"(?:C50|D05)\d{0,3}",
    "radiation": r"Z510",
    "chemotherapy": r"Z5111?|Z5182",
    "imaging": r"Z123\d?",
    "other": r"Z(?:08|4[024]|5[13]|8[05]|9[02])\d{0,3}",
}
_OPS = {
    "chemotherapy": r"8-54[1-6]\w*",
    "radiation": r"8-52[0-6A-D]\w*",
    "mastectomy": r"5-87[2-7]\w*",
    "surgery": r"5-(?:87[01]|40[16]1|40[247]0)\w*",
    "biopsy": r"1-(?:4933|501)\w*",
    "imaging": r"3-(?:0[35]|10|2[0-6]|7[0-5]|8[0-4])\w+",
    "other": r"(?:8-52[7-9]|8-547|5-88[2-6])\w*",
}
_ATC = {
    "chemotherapy": r"L01(?:[A-D](?:[A-Z](?:\d\d)?)?|XA(?:\d\d)?|XX41|FD0[34]|FX17|XC(?:14|41))",
    # Antibodies, kinase inhibitors and endocrine drugs are given for years after a primary tumour.
    "other": r"L0(?:1[EFX]|2[AB])(?:[A-Z](?:\d\d)?)?|L02",
}
_CPT = {
    "chemotherapy": r"964(?:09|1[13567])",
    "radiation": r"77(?:37[1-3]|38[56]|40[127]|412|427|52[0235]|77[0-2])",
    "mastectomy": r"1930[3-7]",
    "surgery": r"1930[12]|1912[05]",
    "biopsy": r"1908[1-6]|1910[01]",
    "imaging": r"7706[1-35-7]|7704[6-9]|7664[12]",
}
_ICD_9 = {
    "metastasis": r"19[678]\.\d\d?",
    "diagnosis": r"174\.\d|233\.0",
    "radiation": r"V58\.?0",
    "chemotherapy": r"V58\.?11?",
}
"""These keep their dots, without which they could be any number."""

_WITHOUT_DOTS = [(event, re.compile(code)) for each in (_ICD_10, _OPS, _ATC, _CPT) for event, code in each.items()]
_WITH_DOTS = [(event, re.compile(code)) for event, code in _ICD_9.items()]


def classified_event(text: str) -> str:
    """The event of the code that the text begins with, or ""."""
    if not (found := _CODE.match(_SYSTEM.sub("", text.strip().upper()))):
        return ""
    code = _OPS_WITHOUT_DASH.sub(r"\1-", found[0].rstrip(".-"))
    # German diagnoses end in a letter for their side, or for being confirmed, suspected, excluded or past.
    if marked := re.fullmatch(r"([A-Z]\d\d[.\d]*) ?[RLB]? ?([GVAZ])?[RLB]?", code + _marks(found)):
        code = marked[1]
        if marked[2] not in (None, "G"):
            return _event_of(code) and "other"
    return _event_of(code)


def _marks(code: re.Match[str]) -> str:
    rest = code.string[code.end() :]
    return rest.replace(" ", "") if re.fullmatch(r"(?: ?[RLBGVAZ]){1,2}", rest) else ""


def _event_of(code: str) -> str:
    for spelling, patterns in ((code, _WITH_DOTS), (code.replace(".", ""), _WITHOUT_DOTS)):
        if event := next((event for event, pattern in patterns if pattern.fullmatch(spelling)), ""):
            return event
    return ""
