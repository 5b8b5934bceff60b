"""What is known without counting: who can have a diagnosis, what excludes or defines it, and which drugs need it."""

import re
from typing import NamedTuple

from scoring.messages import translatable
from scoring.visits.codes import ATC, ICD9, ICD10
from scoring.visits.table import FEMALE, MALE

_OF_ANOTHER_PERSON = re.compile(r"family|famili|matern|mother|mutter|partner|f(?:o|oe|e)t(?:us|al)|newborn|neugeb")


class Diagnoses(NamedTuple):
    """Beginnings of codes and ranges of them, such as "C51-C58 D07.0"."""

    icd10: str
    icd9: str
    words: str = ""
    """A regular expression that finds them by name, for a code of another system such as SNOMED CT."""

    def include(self, standard: str, name: str = "") -> bool:
        if not standard:
            name = name.casefold()
            return bool(self.words and re.search(rf"\b(?:{self.words})", name) and not _OF_ANOTHER_PERSON.search(name))
        edition, listed = (ICD10, self.icd10) if standard.startswith(ICD10) else (ICD9, self.icd9)
        code = standard.removeprefix(edition)
        spans = (entry.partition("-")[::2] for entry in listed.replace(".", "").split())
        return any(first <= code and code[: len(last or first)] <= (last or first) for first, last in spans)


_PREGNANCY = Diagnoses(
    "O00-O9A Z33-Z37 Z39",
    "630-679 V22-V24 V27 V28",
    "pregnan|miscarriage|(?:pre-?)?eclampsia|schwangerschaft|gestational diabetes",
)
OF_ONE_SEX = {
    FEMALE: Diagnoses(
        f"{_PREGNANCY.icd10} A34 B37.3 C51-C58 C79.6 D06 D07.0-D07.3 D25-D28 D39 E28 E89.4 F53 I86.3 N70-N98 "
        "N99.2 N99.3 Q50-Q52 R87 S31.4 S37.4-S37.6 T19.2 T19.3 T83.3 Z01.4 Z12.4 Z30.1 Z30.5 Z32 Z87.5 Z97.5",
        f"{_PREGNANCY.icd9} 112.1 179-184 198.6 218-221 233.1-233.3 236.0-236.3 256 614-629 752.0-752.4 795.0 "
        "V10.40-V10.44",
        f"{_PREGNANCY.words}|uter(?:us|ine)|ovar|vagin(?!alis)|vulv|endometri|cervix|menopaus|menstrua",
    ),
    MALE: Diagnoses(
        "B26.0 C60-C63 D07.4-D07.6 D17.6 D29 D40 E29 E89.5 I86.1 N40-N53 Q53-Q55 R86 S31.2 S31.3 Z12.5",
        "072.0 185-187 222 233.4-233.6 236.4-236.6 257.0-257.2 600-608 752.5 752.6 790.93 V10.45-V10.49",
        r"prostat|testi(?:s|c)|penis|penile|scrot|epididym|erectile|hoden",
    ),
}
OF_EITHER_ANATOMY = Diagnoses(
    "F64 Q56 E34.5 Z87.890", "259.5 302.5 302.6 302.85 752.7", "transsex|transgender|gender (?:dysph|incong|ident)"
)
"""With one of these, the recorded sex does not say which organs a patient has."""


class Ages(NamedTuple):
    youngest: int
    oldest: int
    diagnoses: Diagnoses


OF_SOME_AGES = [
    Ages(9, 64, _PREGNANCY),
    Ages(0, 1, Diagnoses("P20-P24 P55-P59 P70-P78 P92 Z38", "768 769 773-775 V30-V39", "neonatal jaundice")),
    # A perinatal condition keeps its code for as long as it lasts, which for a few is for life.
    Ages(0, 17, Diagnoses("P00-P03 P05-P13 P15-P26 P28-P96", "761-769 770.0-770.6 770.8 771-779")),
    Ages(
        15,
        200,
        Diagnoses(
            "C61 F00 F01 F03 G20 G30 H25 I25.1 I70 M80.0 M81.0 N40 N95 R54",
            "185 290 331.0 332.0 366.1 414.0 440 600 627 733.01 797",
            "alzheimer|senile|(?:post)?menopaus|prostatic hyperplasia",
        ),
    ),
]

EXCLUSIVE = [
    # Type 1 and type 2 diabetes
    (rf"{ICD10}E10|{ICD9}250\d[13]", rf"{ICD10}E11|{ICD9}250\d[02]"),
    # Diabetes without and with complications
    (rf"{ICD10}E1[01]9|{ICD9}2500", rf"{ICD10}E1[01][2-57]|{ICD9}250[4-7]"),
    # Essential hypertension, and that which has damaged the heart or the kidneys
    (rf"{ICD9}401", rf"{ICD9}40[2-4]"),
    # Early and final stages of chronic kidney disease
    (rf"{ICD10}N18[1-3]|{ICD9}585[1-3]", rf"{ICD10}N18[56]|{ICD9}585[56]"),
]
"""Pairs of regular expressions for the beginnings of standard codes that one visit should not have both of."""


class DefiningLab(NamedTuple):
    diagnoses: Diagnoses
    lab: str
    """A regular expression for the lab's whole code or name, in blood."""
    is_low: bool
    limit: float
    """The limit is lenient, since laboratories' ranges differ. A value far from it is in another unit."""


_IN_BLOOD = r"(?:\W+(?:in|im|i|whole|blood|blut|serum|or|plasma|s|p|moles|volume|mmol|meq|l))*\W*"
_SODIUM = rf"(?:sodium|natrium|na){_IN_BLOOD}|2951-2|2947-0"
_POTASSIUM = rf"(?:potassium|kalium|k){_IN_BLOOD}|2823-3|6298-4"
_PLATELETS = rf"(?:platelets?(?: count)?|thrombo[cz]yten|plt){_IN_BLOOD}|777-3"
_HAEMOGLOBIN = rf"(?:h(?:ae|e|ä)moglobin|hg?b){_IN_BLOOD}|718-7"
_CREATININE = rf"(?:creatinine|kreatinin|[ck]rea){_IN_BLOOD}|2160-0"
DEFINING_LABS = [
    DefiningLab(Diagnoses("E87.1", "276.1", "hyponatr"), _SODIUM, is_low=True, limit=136),
    DefiningLab(Diagnoses("E87.0", "276.0", "hypernatr"), _SODIUM, is_low=False, limit=144),
    DefiningLab(Diagnoses("E87.6", "276.8", "hypokal"), _POTASSIUM, is_low=True, limit=3.6),
    DefiningLab(Diagnoses("E87.5", "276.7", "hyperkal"), _POTASSIUM, is_low=False, limit=4.9),
    DefiningLab(Diagnoses("D69.5 D69.6", "287.4 287.5", "thrombo[cz]ytopeni"), _PLATELETS, is_low=True, limit=150),
    DefiningLab(Diagnoses("D62 D63 D64.9", "285.1 285.2 285.9"), _HAEMOGLOBIN, is_low=True, limit=13.5),
    DefiningLab(Diagnoses("N17", "584", "acute (?:kidney|renal) (?:fail|inj)"), _CREATININE, is_low=False, limit=0.9),
]


class Drugs(NamedTuple):
    atc: str
    """Beginnings of codes."""
    words: str
    """A regular expression that finds them by name."""

    def include(self, standard: str, name: str) -> bool:
        is_listed = standard.startswith(tuple(ATC + code for code in self.atc.split()))
        return is_listed or bool(re.search(rf"\b(?:{self.words})", name.casefold()))


class Indication(NamedTuple):
    drugs: Drugs
    diagnoses: Diagnoses
    name: str


INDICATIONS = [
    Indication(
        Drugs("H03AA", "levothyrox|l-thyrox|liothyron"),
        Diagnoses("C73 E00-E07 E23 E89.0", "193 240-246 253"),
        translatable("a disorder of the thyroid"),
    ),
    Indication(
        Drugs("H03B", "methimazol|thiamazol|carbimazol|propylthiour"),
        Diagnoses("E05 E06", "242 245"),
        translatable("hyperthyroidism"),
    ),
    Indication(
        Drugs("A10BA A10BB A10BD A10BG A10BH", r"metformin|glipizid|glyburid|gliben|glimepirid|\w+glitazon|\w+gliptin"),
        Diagnoses("E08-E14 E28.2 O24 R73", "249 250 256.4 648.0 648.8 790.2"),
        translatable("diabetes"),
    ),
    Indication(
        Drugs("M04AA", "allopurinol|febuxostat"),
        Diagnoses("C81-C96 D45-D47 E79 E88.3 M10 M1A N20", "200-208 238.7 274 277.88 592 790.6"),
        translatable("gout or hyperuricaemia"),
    ),
    Indication(
        Drugs("N04BA", "levodopa|carbidopa"),
        Diagnoses("G20-G25 G31.8 G90.3", "331.82 332 333"),
        translatable("parkinsonism"),
    ),
    Indication(
        Drugs("N06D", "donepezil|rivastigmin|galantamin|memantin"),
        Diagnoses("F00-F03 F06.7 G30 G31", "290 294 331"),
        translatable("dementia"),
    ),
    Indication(
        Drugs("G04C", "tamsulosin|alfuzosin|finasterid|dutasterid"),
        Diagnoses("C61 N13 N20 N32 N40-N42 R33 R39", "185 592 596 600-602 788"),
        translatable("a disorder of the prostate or of voiding"),
    ),
    Indication(
        Drugs("V03AE02 V03AE03 H05BX", "sevelamer|lanthan|cinacalcet"),
        Diagnoses("E21 E83 I12 I13 N17-N19 N25 Z49 Z99.2", "252 275 403 404 584-588 V45.1 V56"),
        translatable("kidney failure"),
    ),
    Indication(
        Drugs("S01EE S01EC03 S01EA05", r"latanoprost|bimatoprost|travoprost|dorzolamid|brimonidin"),
        Diagnoses("H40 H42", "365"),
        translatable("glaucoma"),
    ),
    Indication(
        Drugs("R03AK R03AL R03BB04 R03DC", r"tiotropium|salmeterol|formoterol|montelukast"),
        Diagnoses("E84 J30 J40-J47", "277.0 477 490-496"),
        translatable("asthma or COPD"),
    ),
    Indication(
        Drugs("C01AA", "digoxin|digitoxin"),
        Diagnoses("I11 I13 I42 I47-I50", "402 404 425 427 428"),
        translatable("an arrhythmia or heart failure"),
    ),
]
"""Drugs that are given for little else. Without the diagnosis, either it was not coded or the drug is wrong."""

ROUTINE = Drugs(
    "A06A A11 A12 B05B B05X J07 V07",
    r"(?:ns|sw|lr|d5\w*|vial|bag|syringe|soln|amp)$|d5|flush|dextrose|glucagon|saline|sterile water|ringer|"
    r"(?:sodium|potassium|calcium|magnesium) (?:chl|phos|sulf|gluc|oxide|carb|bicarb)|neutra-phos|senna|docusate|"
    r"bisacodyl|fleet|polyethylene glycol|milk of magnesia|(?:multi)?vitamin|thiamin|folic acid|vac\b|vaccine|"
    r"chlorhexidine|artificial tear|catheter clearance",
)
"""Fluids, electrolytes, laxatives, vitamins and vaccines, which any patient may get without a diagnosis."""
