"""Invents a layout at random for a simulated `population`: its columns, their order, headers, notations and codes."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from tests.scoring.records.proposal.countries import ROMAN, coded, day, digit_grade, either, whole
from tests.scoring.records.proposal.population import END_OF_FOLLOW_UP, population

SIZES = (100, 300, 1000, 5000)
SITES = ("", "", "", "C50", "C61", "C18|C19|C20")
ALPHABETS = ("0123456789", "ABCDEFGHIKLMNOPRSTUVWXZ", "абвгдежзиклмн", "αβγδεζηθικλμ", "甲乙丙丁戊己庚辛壬癸")
DATE_FORMS = ("%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%Y%m%d", "%Y/%m/%d", "%d-%b-%Y", "%Y-%m", "%m/%d/%Y")
BASES = {"0": "certificate"} | dict.fromkeys("124", "clinical") | dict.fromkeys("567", "microscopic")
SIDES = {"L": "one_side", "R": "one_side", "B": "both", "T": "no_side", "U": "unknown"}
ERROR_SHARE = 0.03


class Field(NamedTuple):
    header: str
    cells: pd.Series
    meaning: str = ""
    words: dict[str, str] | None = None
    """The standard word of each code."""


@cache
def _tumours(only):
    return population(max(SIZES) if not only else 1000, only=only)


def invented(seed):
    """A table, its fields in the order of its columns, and a line that describes it."""
    random = np.random.default_rng(seed)
    only = str(random.choice(SITES))
    # With one site, nothing in the values could tell a side under the header “sex” from the sex.
    headers = random.choice(["true", "none"] if only else ["true", "none", "misleading"])
    tumours = _tumours(only)
    tumours = tumours.sample(min(random.choice(SIZES), len(tumours)), random_state=random).reset_index(drop=True)
    form = str(random.choice(DATE_FORMS))
    groups = [group for group in _meaningful(tumours, form, random) if random.random() < 0.8]
    groups.append([_site(tumours, random)])
    groups.append([Field("date of diagnosis", day(tumours.diagnosed, form), "diagnosis_date")])
    groups += [[decoy] for decoy in _decoys(tumours, form, random) if random.random() < 0.4]
    if random.random() < 0.3:
        groups.append(groups[random.integers(len(groups))])
    fields = [_with_errors(field, random) for at in random.permutation(len(groups)) for field in groups[at]]
    names = _headers(fields, headers, random)
    frame = pd.DataFrame({name: field.cells for name, field in zip(names, fields, strict=True)})
    return frame, fields, f"seed {seed}: {len(frame)} records, sites {only or 'all'}, headers {headers}"


def _headers(fields, kind, random):
    names = [field.header for field in fields]
    if kind == "none":
        names = ["v"] * len(fields)
    elif kind == "misleading":
        first, second = random.choice([at for at, field in enumerate(fields) if field.meaning], 2, replace=False)
        names[first], names[second] = names[second], names[first]
    return [f"{name} {at}" if names.count(name) > 1 else name for at, name in enumerate(names, 101)]


def _with_errors(field, random):
    """Some cells hold the value of another record."""
    cells = field.cells.astype(str).to_numpy()
    is_wrong = random.random(len(cells)) < random.uniform(0, ERROR_SHARE)
    return field._replace(cells=pd.Series(np.where(is_wrong, random.permutation(cells), cells)))


def _recoded(header, cells, random, meaning="", words=None):
    """Any codes for these values: digits in any order, or letters or words of any script."""
    values = sorted(set(cells) - {""})
    alphabet = list(ALPHABETS[max(0, random.integers(-3, len(ALPHABETS)))])
    if alphabet[0] == "0":
        lowest = random.integers(2)
        alphabet = alphabet[lowest : lowest + len(values) + random.choice([0, 0, 5])]
    endings = ["".join(random.choice(alphabet, 4)) for _ in values]
    is_worded = alphabet[0].isalpha() and random.random() < 0.4
    initials = random.permutation(alphabet).tolist()
    codes = {value: initials[at] + (endings[at] if is_worded else "") for at, value in enumerate(values)}
    return Field(header, coded(cells, codes), meaning, words and {codes[v]: words[v] for v in values if v in words})


def _site(p, random):
    meaning = str(random.choice(["icd10", "topography"]))
    return Field(meaning, p[meaning].str.replace(".", random.choice([".", ""])), meaning)


def _meaningful(p, form, random):
    """The columns that have a meaning, in the groups in which they stay together."""
    morphology = random.choice(["", "M"]) + p.morphology.str.replace("/", random.choice(["/", ""]))
    histology = [
        Field("histology", p.morphology.str[:4], "morphology"),
        Field("behaviour", p.morphology.str[-1], "behaviour"),
    ]
    has_letters = random.random() < 0.5
    tnm = [Field(x, (x.upper() * has_letters + p[x]).where(p[x] != "", ""), x) for x in "tnm"]
    life = either(p.is_dead, "dead", "alive")
    return [
        [_site(p, random)],
        histology if random.random() < 0.5 else [Field("morphology", morphology, "morphology")],
        [_recoded("sex", coded(p.sex, {"M": "M", "W": "W"}), random, "sex", {"M": "male", "W": "female"})],
        [_recoded("side", p.laterality, random, "laterality", SIDES)],
        [_recoded("basis", p.basis_of_diagnosis.str[:1], random, "basis", BASES)],
        [_recoded("vital status", life, random, "vital_status", {"dead": "dead", "alive": "alive"})],
        [Field("grade", random.choice(["", "G"]) + digit_grade(p), "grade")],
        [Field("age", p.age, "age_at_diagnosis")],
        [Field("born", day(p.born, form), "birth_date")],
        [Field("date of death", day(p.died, form), "death_date")],
        [Field(random.choice(["last contact", "death or censoring", "ddn"]), day(p.seen, form), "last_contact_date")],
        [Field("cause of death", p.cause, "cause_of_death")],
        tnm,
        [Field("stage", coded(p.stage, ROMAN) + p.substage if random.random() < 0.5 else p.stage, "stage")],
        [
            Field("nodes examined", whole(p.examined), "nodes_examined"),
            Field("nodes positive", whole(p.positive), "nodes_positive"),
        ],
    ]


def _decoys(p, form, random):
    """What registries also record. Half of the headers are in no language that is known."""

    def drawn(values, *shares):
        return pd.Series(random.choice(list(values), len(p), p=shares or random.dirichlet([2] * len(values))))

    def flag(header, is_so):
        return _recoded(header, either(is_so, "yes", "no"), random)

    updated = END_OF_FOLLOW_UP + pd.to_timedelta(random.integers(0, 400, len(p)), "D")
    is_frail = p.age + random.normal(0, 12, len(p)) > 80
    decoys = [
        flag("surgery", p.operated.notna()),
        flag("chemotherapy", p.has_chemotherapy),
        flag("recurrence", p.recurred.notna()),
        flag("hormone therapy", p.topography.str.match("C50|C61") & (random.random(len(p)) < 0.6)),
        flag("autopsy", p.is_dead & (random.random(len(p)) < 0.05)),
        flag("comorbidity", is_frail),
        _recoded("marital status", drawn("smdw").mask(is_frail & (p.sex == "W"), "w"), random),
        _recoded("smoking", drawn("nfcu"), random),
        _recoded("insurance", drawn("abcde", 0.8, 0.1, 0.05, 0.03, 0.02), random),
        Field("ecog", p.ecog),
        Field("score", drawn("01234")),
        Field("quintile", drawn("12345", *[0.2] * 5)),
        Field("education", drawn("12349")),
        Field("gleason", drawn(["6", "7", "8", "9", "10"], 0.2, 0.55, 0.13, 0.1, 0.02)),
        Field("ward", p.district),
        Field("weight", whole(p.weight)),
        Field("date of surgery", day(p.operated, form)),
        Field("date of recurrence", day(p.recurred, form)),
        Field("registered", day(p.registered, form)),
        Field("updated", day(pd.Series(updated), form)),
    ]
    return [decoy if random.random() < 0.5 else decoy._replace(header="x") for decoy in decoys]
