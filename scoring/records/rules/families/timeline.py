"""Dates, ages and the vital status. A partial date or an age group fails only if every value in its range does."""

import math

import numpy as np

from scoring.messages import Message, translatable
from scoring.oncology.meanings import MEANINGS
from scoring.oncology.notation import OLDEST
from scoring.records.rules.bindings import NONEXISTENT_OTHER, OTHER_CLINICAL_DATE, OTHER_DATE
from scoring.records.rules.condition import quantity
from scoring.records.rules.facts import FACTS, Fact, least, most
from scoring.records.rules.family import Family, Fault, Outcome
from scoring.records.rules.wording import named_age
from scoring.records.understood import NONEXISTENT
from scoring.values.coded import Coded
from scoring.values.dates import A_YEAR, day_range, first_day, last_day

_DATES = ("birth_date", "diagnosis_date", "death_date", "last_contact_date")
_DEATH = ("death_date", "days_to_death", "age_at_death")
_ROUNDING = 1
"""An age may be rounded, or be the difference of two years."""
_CAPPED_AGES = (85, 89, 90, 99)
"""These may stand for any greater age too, and 99 for an unknown one."""


def _readable(date: str) -> str:
    return date if day_range(date)[0] else ""


def _is_recorded(date: str, days: str, ages: str) -> str:
    return "recorded" if date or quantity(days) >= 0 or most(ages) >= 0 else ""


def _life(status: str, *of_death: str) -> str:
    return "dead" if status == "dead" or any(of_death) else status or "unstated"


_FACTS = {
    **{name: Fact((name,), _readable) for name in (*_DATES, OTHER_DATE, OTHER_CLINICAL_DATE)},
    NONEXISTENT_OTHER: Fact((NONEXISTENT_OTHER,)),
    **{name: Fact((date,), lambda _, day: day, (name,), is_stated=True) for date, name in NONEXISTENT.items()},
    "stated_death_date": Fact(("death_date",), _readable, is_stated=True),
    "days_to_death": Fact(("days_to_death",)),
    "life": Fact(("vital_status", *_DEATH), _life),
    "has_vital_status": Fact(("vital_status",), lambda _: "yes"),
    "death": Fact(_DEATH, _is_recorded, is_stated=True),
}
TIMELINE = Family("timeline", translatable("Dates, ages and death"), FACTS | _FACTS)


def _precedes(one: Coded, other: Coded) -> np.ndarray:
    return one.each(last_day) < other.each(first_day)


@TIMELINE.error(
    "birth-date",
    translatable("The date of diagnosis is before the date of birth."),
    screen=lambda diagnosis_date, birth_date: _precedes(diagnosis_date, birth_date),
)
def _born_after_diagnosis(diagnosis_date: str, birth_date: str) -> Outcome:
    return Message("The diagnosis (%(date)s) is before the birth (%(other)s).", date=diagnosis_date, other=birth_date)


@TIMELINE.error(
    "death-date",
    translatable("The date of death is before the date of diagnosis."),
    screen=lambda death_date, diagnosis_date: _precedes(death_date, diagnosis_date),
)
def _dead_before_diagnosis(death_date: str, diagnosis_date: str) -> Outcome:
    return Message("The death (%(date)s) is before the diagnosis (%(other)s).", date=death_date, other=diagnosis_date)


@TIMELINE.error(
    "death-before-birth",
    translatable("The date of death is before the date of birth."),
    screen=lambda death_date, birth_date: _precedes(death_date, birth_date),
)
def _dead_before_birth(death_date: str, birth_date: str) -> Outcome:
    return Message("The death (%(date)s) is before the birth (%(other)s).", date=death_date, other=birth_date)


@TIMELINE.error(
    "contact-before-diagnosis",
    translatable("The last contact is before the date of diagnosis."),
    about=lambda vital_status: vital_status != "dead",  # For the dead it counts as the date of death.
    screen=lambda last_contact_date, diagnosis_date: _precedes(last_contact_date, diagnosis_date),
)
def _contact_before_diagnosis(last_contact_date: str, diagnosis_date: str, vital_status: str = "") -> Outcome:
    return Message(
        "The last contact (%(date)s) is before the diagnosis (%(other)s).", date=last_contact_date, other=diagnosis_date
    )


@TIMELINE.warning(
    "contact-after-death",
    translatable("The last contact is after the date of death."),
    screen=lambda last_contact_date, stated_death_date: _precedes(stated_death_date, last_contact_date),
)
def _contact_after_death(last_contact_date: str, stated_death_date: str) -> Outcome:
    return Message(
        "The last contact (%(date)s) is after the death (%(other)s).", date=last_contact_date, other=stated_death_date
    )


def _named(date: str, meaning: str) -> Message:
    if not meaning:
        return Message("The date %(date)s", date=date)
    return Message("“%(meaning)s” (%(date)s)", meaning=Message(MEANINGS[meaning]), date=date)


def _in_no_calendar(date: str, meaning: str = "") -> Message:
    return Message("%(date)s does not exist.", date=_named(date, meaning))


@TIMELINE.error("nonexistent-birth", translatable("The date of birth does not exist."))
def _nonexistent_birth(nonexistent_birth: str) -> Outcome:
    return _in_no_calendar(nonexistent_birth, "birth_date")


@TIMELINE.error("nonexistent-diagnosis", translatable("The date of diagnosis does not exist."))
def _nonexistent_diagnosis(nonexistent_diagnosis: str) -> Outcome:
    return _in_no_calendar(nonexistent_diagnosis, "diagnosis_date")


@TIMELINE.error("nonexistent-death", translatable("The date of death does not exist."))
def _nonexistent_death(nonexistent_death: str) -> Outcome:
    return _in_no_calendar(nonexistent_death, "death_date")


@TIMELINE.error("nonexistent-contact", translatable("The date of last contact does not exist."))
def _nonexistent_contact(nonexistent_last_contact: str) -> Outcome:
    return _in_no_calendar(nonexistent_last_contact, "last_contact_date")


def _in_future(date: str, today: str, meaning: str = "") -> Outcome:
    return first_day(date) > last_day(today) and Message("%(date)s is in the future.", date=_named(date, meaning))


@TIMELINE.error("future-birth", translatable("The date of birth is in the future."))
def _future_birth(birth_date: str, today: str = "") -> Outcome:
    return _in_future(birth_date, today, "birth_date")


@TIMELINE.error("future-diagnosis", translatable("The date of diagnosis is in the future."))
def _future_diagnosis(diagnosis_date: str, today: str = "") -> Outcome:
    return _in_future(diagnosis_date, today, "diagnosis_date")


@TIMELINE.error("future-death", translatable("The date of death is in the future."))
def _future_death(stated_death_date: str, today: str = "") -> Outcome:
    return _in_future(stated_death_date, today, "death_date")


@TIMELINE.error("future-contact", translatable("The last contact is in the future."))
def _future_contact(last_contact_date: str, today: str = "") -> Outcome:
    return _in_future(last_contact_date, today, "last_contact_date")


@TIMELINE.error("nonexistent-other", translatable("A further date does not exist."))
def _nonexistent_other(nonexistent_other: str) -> Outcome:
    return _in_no_calendar(nonexistent_other)


# What a further date means is not known. It may be of a planned visit, or of a relative.
@TIMELINE.warning("future-other", translatable("A further date is in the future."))
def _future_other(other_date: str, today: str = "") -> Outcome:
    return _in_future(other_date, today)


@TIMELINE.warning(
    "other-before-birth",
    translatable("A further date is before the date of birth."),
    screen=lambda other_date, birth_date: _precedes(other_date, birth_date),
)
def _other_before_birth(other_date: str, birth_date: str) -> Outcome:
    return Message("The date %(date)s is before the birth (%(other)s).", date=other_date, other=birth_date)


@TIMELINE.warning(
    "other-after-death",
    translatable("A further clinical date is after the date of death."),
    screen=lambda clinical_date, stated_death_date: _precedes(stated_death_date, clinical_date),
)
def _other_after_death(clinical_date: str, stated_death_date: str) -> Outcome:
    return Message("The date %(date)s is after the death (%(other)s).", date=clinical_date, other=stated_death_date)


def _disagrees(age: Coded, born: Coded, event: Coded) -> np.ndarray:
    """Whether each age differs from the time between the dates. Dates in the wrong order have a rule of their own."""
    youngest = (event.each(first_day) - born.each(last_day)) // A_YEAR
    oldest = (event.each(last_day) - born.each(first_day)) // A_YEAR
    greatest = age.each(lambda ages: math.inf if most(ages) in _CAPPED_AGES else most(ages))
    is_off = (greatest < youngest - _ROUNDING) | (age.each(least) > oldest + _ROUNDING)
    return is_off & (oldest >= 0) & (age.each(least) != _CAPPED_AGES[-1])


def _age_by_dates(fact: str, age: str, born: str, event: str) -> Fault:
    youngest = max(0, int((first_day(event) - last_day(born)) // A_YEAR))
    oldest = int((last_day(event) - first_day(born)) // A_YEAR)
    reason = Message(
        "The age is %(age)s, but from %(born)s to %(date)s it is %(years)s.",
        age=named_age(age),
        born=born,
        date=event,
        years=named_age(f"{youngest}/{oldest}"),
    )
    return Fault(reason, {fact: str(oldest)} if youngest == oldest else {})


@TIMELINE.error(
    "age-dates",
    translatable("The age at diagnosis does not fit the dates."),
    screen=lambda age_at_diagnosis, birth_date, diagnosis_date: _disagrees(
        age_at_diagnosis, birth_date, diagnosis_date
    ),
)
def _age_at_diagnosis(age_at_diagnosis: str, birth_date: str, diagnosis_date: str) -> Outcome:
    return _age_by_dates("age_at_diagnosis", age_at_diagnosis, birth_date, diagnosis_date)


@TIMELINE.error(
    "death-age-dates",
    translatable("The age at death does not fit the dates."),
    screen=lambda age_at_death, birth_date, stated_death_date: _disagrees(age_at_death, birth_date, stated_death_date),
)
def _age_at_death(age_at_death: str, birth_date: str, stated_death_date: str) -> Outcome:
    return _age_by_dates("age_at_death", age_at_death, birth_date, stated_death_date)


@TIMELINE.error("too-old", translatable("The age at diagnosis is below 0 or over 120."))
def _impossible_age(age_at_diagnosis: str) -> Outcome:
    return (least(age_at_diagnosis) > OLDEST or most(age_at_diagnosis) < 0) and Message(
        "The age at diagnosis is %(age)s, and not between 0 and 120.", age=named_age(age_at_diagnosis)
    )


@TIMELINE.error("too-old-at-death", translatable("The age at death is over 120."))
def _impossible_age_at_death(age_at_death: str) -> Outcome:
    return least(age_at_death) > OLDEST and Message(
        "The age at death is %(age)s, and not between 0 and 120.", age=named_age(age_at_death)
    )


@TIMELINE.error("death-age", translatable("The age at death is below the age at diagnosis."))
def _younger_at_death(age_at_death: str, age_at_diagnosis: str) -> Outcome:
    return most(age_at_death) < least(age_at_diagnosis) and Message(
        "The age at death (%(age)s) is below the age at diagnosis (%(other)s).",
        age=named_age(age_at_death),
        other=named_age(age_at_diagnosis),
    )


@TIMELINE.error("death-days", translatable("The days from diagnosis to death are negative."))
def _negative_survival(days_to_death: str) -> Outcome:
    return quantity(days_to_death) < 0 and Message("The days from diagnosis to death are %(days)s.", days=days_to_death)


@TIMELINE.error(
    "alive-with-death",
    translatable("The patient is alive, but a death is recorded."),
    screen=lambda vital_status: vital_status.each(lambda status: status == "alive") > 0,
)
def _alive(
    vital_status: str, death: str, stated_death_date: str = "", days_to_death: str = "", age_at_death: str = ""
) -> Outcome:
    if stated_death_date:
        return Message("The patient is alive, but a death is recorded on %(date)s.", date=stated_death_date)
    if days_to_death:
        return Message("The patient is alive, but the days to death are %(days)s.", days=days_to_death)
    return not age_at_death or Message(
        "The patient is alive, but the age at death is %(age)s.", age=named_age(age_at_death)
    )


def _is_certificate_only(basis: str) -> bool:
    return basis == "certificate"


@TIMELINE.error(
    "certificate-alive",
    translatable("The case is known only from a death certificate, but has no death."),
    about=_is_certificate_only,
)
def _certificate_without_death(life: str, basis: str, has_vital_status: str = "") -> Outcome:
    # Without a column for the vital status, an empty date of death is how a file says that the patient lives.
    return life == "alive" or (life == "unstated" and not has_vital_status)


@TIMELINE.warning(
    "certificate-survival",
    translatable("The case is known only from a death certificate, but is diagnosed before the death."),
    about=_is_certificate_only,
    screen=lambda diagnosis_date, death_date: _precedes(diagnosis_date, death_date),
)
def _certificate_with_survival(diagnosis_date: str, basis: str, death_date: str) -> Outcome:
    return Message(
        "The case is known only from a death certificate, so its diagnosis (%(date)s) should be the death (%(other)s).",
        date=diagnosis_date,
        other=death_date,
    )
