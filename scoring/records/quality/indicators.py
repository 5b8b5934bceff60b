"""The usual indicators of a registry's quality: which records each is about, and which of those it counts."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scoring.messages import Message, translatable
from scoring.oncology import quality, tnm, tumour_codes
from scoring.oncology.meanings import MEANINGS
from scoring.records.classifications import classifications
from scoring.records.column_values import words_of_codes
from scoring.records.quality.axes import first_of, sites
from scoring.records.settings import RecordSettings
from scoring.records.understood import Understood, sources_of
from scoring.values.coded import Coded, combine


class Counted(NamedTuple):
    """Two flags for each record."""

    is_about: np.ndarray
    is_counted: np.ndarray


class NotComputable(Exception):
    def __init__(self, why: Message) -> None:
        self.why = why


class Tumours:
    """The records as the indicators read them. Each method is one indicator."""

    def __init__(self, understood: Understood, settings: RecordSettings, failing: np.ndarray | None) -> None:
        """`failing` has the positions of the records that fail a rule, or is None if no rule can run."""
        self._understood = understood
        self._settings = settings
        self._failing = failing

    @cached_property
    def sites(self) -> Coded:
        return sites(self._understood, self._settings)

    @cached_property
    def are_cancers(self) -> np.ndarray:
        def is_counted(site: str, behaviour: str, morphology: str) -> str:
            return "yes" * quality.is_counted(site, tumour_codes.stated_behaviour(behaviour, morphology))

        return _flags(combine(is_counted, self.sites, self._first("behaviour"), self._first("morphology")), bool)

    def microscopically_verified(self) -> Counted:
        return Counted(self.are_cancers, self._has_basis("microscopic") & ~self._is_certified)

    def death_certificate_only(self) -> Counted:
        return Counted(self.are_cancers, self._has_basis("certificate"))

    def unknown_basis(self) -> Counted:
        self._require_basis_code("microscopic")
        return Counted(self.are_cancers, ~_flags(self._first("basis"), bool))

    def unknown_site(self) -> Counted:
        return self._at_sites(quality.UNKNOWN_SITES)

    def ill_defined_site(self) -> Counted:
        return self._at_sites(quality.ILL_DEFINED_SITES)

    def unspecific_morphology(self) -> Counted:
        def is_unspecific(morphology: str) -> bool:
            return not morphology or int(tumour_codes.histology(morphology) or 0) in quality.UNSPECIFIC_MORPHOLOGIES

        self._require("morphology")
        return Counted(self.are_cancers, _flags(self._first("morphology"), is_unspecific))

    def unknown_age(self) -> Counted:
        def has_year(meaning: str) -> np.ndarray:
            return _flags(self._first(meaning), lambda day: day[:4].isdecimal())

        if not all(sources_of(meaning, self._settings) for meaning in ("birth_date", "diagnosis_date")):
            self._require("age_at_diagnosis")
        is_known = _flags(self._first("age_at_diagnosis"), bool) | (has_year("birth_date") & has_year("diagnosis_date"))
        return Counted(self.are_cancers, ~is_known)

    def unknown_stage(self) -> Counted:
        self._require("stage", "t", "tnm")
        each = [classification.own for classification in classifications(self._settings)]

        def has(meaning: str, test: Callable[[str], object]) -> np.ndarray:
            found = [_flags(self._understood.values(own[meaning]), test) for own in each if meaning in own]
            return np.any([np.zeros_like(self.are_cancers), *found], axis=0)

        def is_stated(value: str) -> bool:
            return tnm.category(value) not in ("", "x")

        is_spread = has("m", lambda value: tnm.category(value).startswith("1"))
        is_known = has("stage", tnm.stage_group) | is_spread | (has("t", is_stated) & has("n", is_stated))
        return Counted(self.are_cancers & ~_flags(self.sites, quality.WITHOUT_STAGE.__contains__), ~is_known)

    def rule_failures(self) -> Counted:
        if self._failing is None:
            raise NotComputable(Message("No rule can run."))
        fails = np.zeros_like(self.are_cancers)
        fails[self._failing] = True
        return Counted(np.ones_like(fails), fails)

    def _at_sites(self, codes: set[str]) -> Counted:
        self._require("topography", "icd10")
        return Counted(self.are_cancers, _flags(self.sites, lambda site: site in codes or not site))

    def _has_basis(self, word: str) -> np.ndarray:
        self._require_basis_code(word)
        return self._is_certified if word == "certificate" else _flags(self._first("basis"), word.__eq__)

    def _require_basis_code(self, word: str) -> None:
        self._require("basis", "reporting_source")
        columns = [*self._settings.with_meaning("basis"), *self._settings.with_meaning("reporting_source")]
        if not any(word in (words_of_codes(column, self._settings) or {}).values() for column in columns):
            raise NotComputable(Message("No code of “%(column)s” is known to say this.", column=columns[0].name))

    @cached_property
    def _is_certified(self) -> np.ndarray:
        """Whether each record is known only from a death certificate. NAACCR says so in a second column."""
        values = map(self._understood.values, sources_of("basis", self._settings))
        return np.any([_flags(each, "certificate".__eq__) for each in values], axis=0)

    def _first(self, meaning: str) -> Coded:
        return first_of(meaning, self._understood, self._settings)

    def _require(self, *meanings: str) -> None:
        """Raise `NotComputable` unless a column has one of the meanings."""
        if self._settings.meanings.keys().isdisjoint(meanings):
            label = Message(MEANINGS[meanings[0]])
            raise NotComputable(Message("No column has the meaning “%(meaning)s”.", meaning=label))


def _flags(column: Coded, test: Callable[[str], object]) -> np.ndarray:
    return np.array([bool(test(value)) for value in column.values], bool)[column.codes]


class Indicator(NamedTuple):
    label: str
    definition: str
    counted_in: Callable[[Tumours], Counted]


INDICATORS = {
    "microscopically_verified": Indicator(
        translatable("Microscopically verified"),
        translatable("The diagnosis rests on cytology, histology or a molecular test of the tumour."),
        Tumours.microscopically_verified,
    ),
    "death_certificate_only": Indicator(
        translatable("Death certificate only"),
        translatable("Nothing but the death certificate tells of the tumour."),
        Tumours.death_certificate_only,
    ),
    "unknown_basis": Indicator(
        translatable("Basis of diagnosis unknown"),
        translatable("The basis of diagnosis is missing, or coded as unknown."),
        Tumours.unknown_basis,
    ),
    "unknown_site": Indicator(
        translatable("Primary site unknown"), translatable("The site is C80, or missing."), Tumours.unknown_site
    ),
    "ill_defined_site": Indicator(
        translatable("Site unknown or ill-defined"),
        translatable("The site is C26, C39, C48, C76 or C80, or missing."),
        Tumours.ill_defined_site,
    ),
    "unspecific_morphology": Indicator(
        translatable("Unspecific morphology"),
        translatable("The morphology is 8000 to 8005, an unspecified lymphoma or leukaemia, or missing."),
        Tumours.unspecific_morphology,
    ),
    "unknown_age": Indicator(
        translatable("Age unknown"),
        translatable("The record has neither an age nor the years of birth and diagnosis."),
        Tumours.unknown_age,
    ),
    "unknown_stage": Indicator(
        translatable("Stage unknown"),
        translatable(
            "The record has no stage group, no M1, and not both T and N. "
            "Brain, blood, lymph and ill-defined sites are left out."
        ),
        Tumours.unknown_stage,
    ),
    "rule_failures": Indicator(
        translatable("Fails a rule"),
        translatable("The record fails at least one rule. Here all records count."),
        Tumours.rule_failures,
    ),
}

BEYOND_RECORDS = {
    translatable("Mortality to incidence"): translatable("It needs the official statistics of causes of death."),
    translatable("Stability of incidence rates"): translatable("It needs the size of the population."),
    translatable("First notified by a death certificate"): translatable("It needs each case’s first notification."),
    translatable("Timeliness"): translatable("It needs the day on which each case was registered."),
}
"""Usual indicators that the records' meanings cannot give, each with the reason."""
