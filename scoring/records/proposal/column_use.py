"""Guesses from a column's header and values what it is for."""

import re
from collections import Counter

import numpy as np

from scoring.records.profile import Profile, words_of
from scoring.records.settings import Column, Use, Why
from scoring.values import dates
from scoring.values.codes import are_icd
from scoring.values.headers import PATIENT, names_a_date
from scoring.values.numbers import is_number, plain_numbers

TELLING_ROWS = 20
"""With fewer rows, that all values differ says nothing."""
MOST_LEVELS = 12
"""Whole numbers with no more values than this are grades, scores or codes."""

NUMBER_MEANINGS = {"age_at_diagnosis", "age_at_death", "days_to_death"}
COUNT_MEANINGS = {"nodes_examined", "nodes_positive", "tumour_size"}
_TELLING_NUMBERS = 300
_BEGINS_LIKE_A_NUMBER = re.compile(r"[-+−]?[.,]?\d")

_PERSONAL_HEADER = re.compile(
    r"^(?:(?:patient|patienten|patients|pat|s|first|last|middle|given|family|full|maiden|birth|spouse|of|name) ?)*"
    r"(?:name|names|surname|forename)(?: (?:first|last|middle|maiden|alias|birth surname|spouse parent))?$"
    r"|\b(?:vor|nach|geburts|familien|patienten)name|\b(?:address|adresse|anschrift|street|stra(?:ss|ß)e|hausnummer)\b"
    r"|\b(?:e ?mail|(?:tele)?phone|telefon\w*|ssn|social security|versicherten\w*|kvnr|ahv|bsn|cpr|personnummer)\b"
    r"|\b(?:insurance|nhs|passport|medicare|national) (?:number|no|id)\b|\b(?:kranken|sozial)versicherungs?n\w*"
)
_PERSONAL_VALUE = re.compile(
    r"[^@\s]{1,64}@[^@\s]+\.[a-z]{2,}|\d{3}-\d\d-\d{4}|.{0,40}(?:stra(?:ss|ß)e|str\.|weg|gasse|allee|platz) \d+\w?"
    r"|\d+ .{1,40} (?:street|st|road|rd|avenue|ave|lane|drive)\.?",
    re.IGNORECASE,
)
_ID_HEADER = re.compile(
    r"(?:\b|record|patient|tumou?r|case|pat|fall|row)(?:id|uuid|guid|barcode|pseudonym|identifier|mrn)\b"
    r"|^(?:(?:record|case|row|patient|tumou?r|accession|lfd|fall|patienten) ?)?(?:no|nr|number|nummer|key|index)$"
)
_EVENT_HEADER = re.compile(
    r"\b(?:dob|dod|dt|born|died|diagnosed|birthday|geboren|gestorben|geburtstag|todestag|am|on)$"
)
_PATIENT_HEADER = re.compile(r"\b(?:patient|pat\b|patid|person|subject|pid\b|mrn\b)")
_CODE_HEADER = re.compile(
    r"code\b|\b(?:icd|zip|plz|postal|postleitzahl|ags|ik|county|region|district|hospital|klinik|facility|cent(?:er|re)"
    r"|site|type|morpholog|histolog|topograph|inzidenzort|land|kreis|gemeinde|race|id\b)|schl(?:ü|ue)ssel"
)
_MEASURE_HEADER = re.compile(
    r"\b(?:age|\w*alter|years?|\w*jahr|days|tage|months|count|anzahl|size|weight|height|gewicht|gr(?:ö|oe)sse|bmi|psa"
    r"|level|dose|mm|cm|kg)\b"
)


def use_of(profile: Profile, column: Column, *, is_date: bool) -> tuple[Use, Why]:
    """`column` has the meaning that was found, and `is_date` says whether the values were read as dates."""
    meaning = column.meaning
    if _is_personal(profile, column):
        return "dropped", "personal"
    if column.part == "year" and meaning == "diagnosis_date" and profile.distinct > 1:
        # Editions and treatments change with the years, so the year explains much. A month explains nothing.
        return "number" if profile.distinct > MOST_LEVELS else "variable", ""
    if meaning.endswith("_date") or (not meaning and (is_date or holds_dates(profile))):
        # One date in all rows is that of the export. Shown, it would make every record of the next file look changed.
        stamps_the_file = not meaning and profile.distinct == 1 and profile.filled == profile.rows >= TELLING_ROWS
        return "unscored", "identifier" if stamps_the_file else "date"
    if not meaning and _is_identifier(profile):
        return "unscored", "identifier"
    if profile.distinct + bool(profile.missing) < 2 and (not meaning or profile.rows >= TELLING_ROWS):
        return "unscored", "constant"
    if _is_measure(profile, column):
        return "number", ""
    if not meaning and _is_free_text(profile):
        return "unscored", "free_text"
    return "variable", ""


def _is_personal(profile: Profile, column: Column) -> bool:
    """A file's labels count too: experts see them, and they may be the very values."""
    # A label is often a sentence, such as “Followed up by phone” over a yes or no.
    names = [profile.words, words_of(column.label)] if _is_varied(profile) else [profile.words]
    share = profile.share(lambda value: _PERSONAL_VALUE.fullmatch(column.value_labels.get(value, value)))
    return any(map(_PERSONAL_HEADER.search, names)) or share > 0.5


def has_id_header(profile: Profile) -> bool:
    return bool(_ID_HEADER.search(profile.words)) or _names_patients(profile)


def has_patient_header(profile: Profile) -> bool:
    return bool(_PATIENT_HEADER.search(profile.words)) or _names_patients(profile)


def _names_patients(profile: Profile) -> bool:
    """Whether the header is one that every kind takes for the patient, over more values than a few categories."""
    return _is_varied(profile) and PATIENT.rank_by_name(profile.name) is not None


def _is_varied(profile: Profile) -> bool:
    return profile.distinct > min(MOST_LEVELS, profile.filled / 4)


def holds_dates(profile: Profile) -> bool:
    if profile.share(dates.is_date) >= 0.8:
        return True
    if _EVENT_HEADER.search(profile.words) and dates.are_day_numbers(profile.values):
        return True
    # A flag that says why a date is missing has “date” in its name too.
    return names_a_date(profile.words) and profile.share(lambda v: v[0].isdigit() and len(v) > 3) >= 0.8


def _is_identifier(profile: Profile) -> bool:
    if has_id_header(profile) and profile.filled:
        return has_patient_header(profile) or profile.distinct > profile.filled / 4 or profile.distinct > 5000
    if profile.filled < TELLING_ROWS or profile.distinct < 0.95 * profile.filled:
        return False
    if _MEASURE_HEADER.search(profile.words) or are_icd(profile.values, profile.counts):
        return False
    if _CODE_HEADER.search(profile.words) and profile.distinct < 1000:
        return False
    if all(map(str.isdecimal, profile.values)):
        # A few amounts from a wide range all differ by chance.
        by_chance = profile.filled**2 < 10 * float(max(profile.values, key=float))
        return (profile.distinct == profile.filled and not by_chance) or len(set(map(len, profile.values))) == 1
    return profile.share(lambda value: " " not in value and not is_number(value)) >= 0.9


def _is_measure(profile: Profile, column: Column) -> bool:
    if column.meaning in NUMBER_MEANINGS:
        return True
    if column.meaning and column.meaning not in COUNT_MEANINGS:
        return False
    if profile.share(column.value_labels.get) > 0.5 or profile.share(_BEGINS_LIKE_A_NUMBER.match) < 0.8:
        return False
    values = profile.values[:_TELLING_NUMBERS]
    counts = Counter[str]()
    for number, count in zip(plain_numbers(values), profile.counts, strict=False):
        counts[number if is_number(number) else ""] += count
    if counts.pop("", 0) > counts.total() / 4:
        return False
    is_varied = len(counts) > MOST_LEVELS or len(counts) > max(5, profile.filled / 3)
    if column.meaning or _MEASURE_HEADER.search(profile.words):
        return is_varied
    if _CODE_HEADER.search(profile.words) or any(re.match(r"0\d", value) for value in values):
        return False
    if any("." in number for number in counts):
        return is_varied
    whole = {int(number): count for number, count in counts.items()}
    is_whole_column = len(values) == len(profile.values)
    return len(whole) > MOST_LEVELS and not (_are_codes(whole, profile) or (is_whole_column and _are_unordered(whole)))


def _are_codes(counts: dict[int, int], profile: Profile) -> bool:
    """Whether whole numbers are morphologies, or all of one width, as the codes of hospitals and areas are."""
    low, high = min(counts), max(counts)
    if 8000 <= low <= high <= 9999:
        return True
    one_width = low >= 100 and len(str(low)) == len(str(high))
    recur_far_apart = profile.distinct < min((high - low) / 5, profile.filled / 4)
    return one_width and (recur_far_apart or low >= 10_000) and any(number % 5 for number in counts)


def _are_unordered(counts: dict[int, int]) -> bool:
    """Whether whole numbers merely number things: amounts thin out at their end, and are like their neighbours."""
    numbers = sorted(counts)
    if numbers == list(range(1, len(numbers) + 1)):
        last_fifth = [counts[number] for number in numbers[-len(numbers) // 5 :]]
        if np.mean(last_fifth) > max(3, 0.7 * np.mean(list(counts.values()))):
            return True
    # Amounts heap on multiples of five. The root of a count has a standard error of one half.
    roots = np.sqrt([counts[number] for number in numbers if number % 5])
    before, middle, after = roots[:-2], roots[1:-1], roots[2:]
    step = np.maximum(np.minimum(middle - before, middle - after), np.minimum(before - middle, after - middle))
    return len(roots) >= MOST_LEVELS - 2 and bool((step > 1 + 0.05 * middle).mean() > 0.25)


def _is_free_text(profile: Profile) -> bool:
    wordy = profile.share(lambda value: value.count(" ") >= 3 or len(value) > 40)
    varied = profile.distinct / max(profile.filled, 1)
    if profile.filled < TELLING_ROWS:
        return varied == 1 and bool(re.search(r"\b(?:notes?|comments?|remarks?|\w*text|\w*merkung)\b", profile.words))
    return profile.distinct > 20_000 or (varied > 0.5 and (wordy > 0.3 or profile.distinct > 200))
