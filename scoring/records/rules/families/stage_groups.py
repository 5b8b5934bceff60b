"""The stage group against T, N and M."""

from functools import lru_cache
from typing import NamedTuple

from scoring.messages import Message, translatable
from scoring.oncology import tnm
from scoring.oncology.staging import fitting
from scoring.oncology.staging.scheme import Edition, Span
from scoring.oncology.tnm import Stage
from scoring.oncology.tumour_types import PAGET
from scoring.records.rules.families.staging_facts import EARLY, STAGING_FACTS, schemes_in
from scoring.records.rules.family import Family, Fault, Outcome
from scoring.records.rules.wording import one_of

STAGE_GROUPS = Family("stage", translatable("Stage groups"), STAGING_FACTS)

_SUSPECTS = ("stage", "possible_t", "possible_n", "possible_m")


class _Staged(NamedTuple):
    """The facts that decide a record's stage."""

    schemes: str
    t: str
    n: str
    m: str
    edition: str
    age_band: str
    shrunk: str

    @property
    def number(self) -> str:
        return "" if self.edition == EARLY else self.edition

    @property
    def editions(self) -> tuple[Edition, ...]:
        return fitting.editions_of(schemes_in(self.schemes), self.number)

    def editions_with(self, stage: Stage) -> tuple[Edition, ...]:
        return fitting.editions_with(stage, schemes_in(self.schemes), self.number)


@lru_cache(maxsize=2**16)
def _allowed(staged: _Staged, editions: tuple[Edition, ...]) -> frozenset[Stage]:
    ages = Span.parse(staged.age_band or "-")
    stages = fitting.stages_of(editions, staged.t.split(), staged.n.split(), staged.m.split(), ages)
    if staged.shrunk and stages:
        before_therapy = fitting.stages_of(editions, (), (), staged.m.split(), ages)
        stages |= {each for each in before_therapy if each > min(stages)}
    if staged.edition == EARLY:
        # The groups of the early editions lie at most one away from those of later ones.
        stages = frozenset(Stage(main) for main in range(5) if any(abs(main - each.main) <= 1 for each in stages))
    return stages


def _fits_main(stage: Stage, staged: _Staged) -> bool:
    allowed = _allowed(staged, staged.editions)
    return not allowed or any(each.main == stage.main for each in allowed)


@lru_cache(maxsize=2**16)
def _fits(stage: Stage, staged: _Staged) -> bool:
    editions = staged.editions_with(stage)
    allowed = _allowed(staged, editions)
    return not allowed or fitting.fits_substage(stage, allowed, editions)


def _is_impossible(stage: Stage, staged: _Staged, rarer_schemes: str) -> bool:
    """Whether no edition has this main stage, for any type of tumour that the record may have."""
    schemes = "|".join(filter(None, (staged.schemes, rarer_schemes))) if staged.schemes else ""
    return not _fits_main(stage, staged._replace(schemes=schemes, edition=EARLY * (staged.edition == EARLY)))


def _fault(stage: Stage, staged: _Staged, *, by_edition: bool) -> Fault:
    editions = staged.editions_with(stage)
    categories = zip("tnm", (staged.t, staged.n, staged.m), strict=True)
    tumour = Message(schemes_in(staged.schemes)[0].label)
    if _allowed(staged, editions) != _allowed(staged._replace(age_band=""), editions):
        tumour = Message("%(tumour)s at this age", tumour=tumour)
    values = {
        "stage": str(stage),
        "tnm": " ".join(
            "/".join(tnm.written(letter, each) for each in found.split(" ")) for letter, found in categories
        ),
        "tumour": tumour,
        "fitting": _named_stages(stage, staged._replace(edition=staged.number)),
    }
    if by_edition and staged.number:
        text = translatable(
            "Stage %(stage)s does not fit %(tnm)s of %(tumour)s, which is stage %(fitting)s in TNM %(edition)s."
        )
        reason = Message(text, edition=staged.number, **values)
    else:
        reason = Message("Stage %(stage)s does not fit %(tnm)s of %(tumour)s, which is stage %(fitting)s.", **values)
    return Fault(reason, _proposed(stage, staged), _SUSPECTS)


def _named_stages(stage: Stage, staged: _Staged) -> Message | str | float:
    """The stages that would fit, in words. Where M is not known, those that need M1 are named apart."""
    stages = _worth_naming(stage, staged)
    local = {each.main for each in _allowed(staged._replace(m=staged.m or "0"), staged.editions)}
    usual, with_m1 = ([str(each) for each in stages if (each.main in local) == wanted] for wanted in (True, False))
    if not (usual and with_m1):
        return one_of(usual or with_m1)
    return Message("%(stages)s, or with M1 %(others)s", stages=one_of(usual), others=one_of(with_m1))


def _worth_naming(stage: Stage, staged: _Staged) -> list[Stage]:
    """The substages that would fit where only the substage is wrong, and otherwise the main stages."""
    near = {each for each in _allowed(staged, staged.editions_with(stage)) if each.main == stage.main}
    allowed = _allowed(staged, staged.editions)
    if not near and _fits_main(stage, staged):
        return sorted(allowed)
    as_fine = {Stage(each.main, each.substage[: len(stage.substage)]) for each in near}
    return sorted(as_fine or {Stage(each.main) for each in allowed})


def _proposed(stage: Stage, staged: _Staged) -> dict[str, str]:
    """The one stage that fits, as finely as the record has it. Without M, it is the one for the likelier M0."""
    staged = staged._replace(m=staged.m or "0")
    mains = {each.main for each in _allowed(staged, staged.editions)}
    if len(mains) != 1:
        return {}
    substages = {each.substage[: len(stage.substage)] for each in _allowed(staged, staged.editions_with(stage))}
    proposed = Stage(mains.pop(), substages.pop() if len(substages) == 1 else "")
    # The main stage alone would only drop what the record says.
    return {} if proposed == Stage(stage.main) else {"stage": str(proposed).lower()}


def is_confirmed(
    stage: str, schemes: str, possible_t: str, possible_n: str, possible_m: str, edition: str, age_band: str
) -> bool:
    """Whether the tumour's own table gives this stage for its T, N and M. Without M, for the likelier M0."""
    group = tnm.stage_of(stage)
    staged = _Staged(schemes, possible_t, possible_n, possible_m.strip("x") or "0", edition, age_band, shrunk="")
    if not group or edition == EARLY or "x" in possible_t + possible_n:
        return False
    return bool(_allowed(staged, staged.editions_with(group))) and _fits(group, staged)


@STAGE_GROUPS.error(
    "stage-tnm",
    translatable("The stage does not fit T, N and M in any edition of TNM."),
    former_keys=("m1-stage", "stage-iv-m0"),
)
def _stage_tnm(
    stage: str,
    schemes: str = "",
    possible_t: str = "",
    possible_n: str = "",
    possible_m: str = "",
    edition: str = "",
    age_band: str = "",
    shrunk: str = "",
    rarer_schemes: str = "",
) -> Outcome:
    group = tnm.stage_of(stage)
    staged = _Staged(schemes, possible_t, possible_n, possible_m, edition, age_band, shrunk)
    if not group or _fits_main(group, staged) or not _is_impossible(group, staged, rarer_schemes):
        return None
    return _fault(group, staged, by_edition=False)


@STAGE_GROUPS.warning(
    "stage-unlikely",
    translatable("The substage does not fit T, N and M, or the stage fits only in another edition or type of tumour."),
)
def _stage_unlikely(
    stage: str,
    schemes: str = "",
    possible_t: str = "",
    possible_n: str = "",
    possible_m: str = "",
    edition: str = "",
    age_band: str = "",
    shrunk: str = "",
    rarer_schemes: str = "",
) -> Outcome:
    group = tnm.stage_of(stage)
    staged = _Staged(schemes, possible_t, possible_n, possible_m, edition, age_band, shrunk)
    if not group or _fits(group, staged) or _is_impossible(group, staged, rarer_schemes):
        return None
    return _fault(group, staged, by_edition=True)


@STAGE_GROUPS.error(
    "in-situ-stage",
    translatable("A tumour in situ has the stage of an invasive one."),
    about=lambda implied_behaviour: implied_behaviour == "2",
)
def _in_situ_stage(stage: str, implied_behaviour: str, possible_t: str = "") -> Outcome:
    """Where there is a T, the rules of T and of the stage say more."""
    return (
        not possible_t
        and not stage.startswith("0")
        and Message("A tumour in situ is stage 0, not stage %(stage)s.", stage=stage.upper())
    )


@STAGE_GROUPS.warning(
    "invasive-stage-0",
    translatable("An invasive tumour is stage 0 without neoadjuvant therapy."),
    screen=lambda stage: stage.each(lambda each: each.startswith("0")) > 0,
)
def _invasive_stage(
    stage: str, behaviour: str, possible_t: str = "", therapy: str = "", histology: str = ""
) -> Outcome:
    """Where there is a T, its own rule says more."""
    return (behaviour == "3" and not (possible_t or therapy) and histology not in PAGET) and Message(
        "Stage %(stage)s is of a tumour in situ, but the behaviour is 3.", stage=stage
    )


@STAGE_GROUPS.error("stage-unused", translatable("There is no such stage."))
def _unused(unused_stage: str) -> Outcome:
    return Message("There is no stage %(stage)s. Stages run from 0 to IV.", stage=unused_stage)


@STAGE_GROUPS.error("m0-metastasis", translatable("A distant metastasis is coded, but M is 0."))
def _m0_metastasis(possible_m: str, metastasis_site: str) -> Outcome:
    return possible_m == "0" and Message(
        "M0 does not fit the distant metastasis %(site)s, which is M1.", site=metastasis_site.upper()
    )
