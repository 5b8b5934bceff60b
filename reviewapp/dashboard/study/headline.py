"""The study's answer in one sentence, and what a reader must know before trusting it."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from reviewapp.dashboard.phrases import count_of, interval, percent, tenths, whole, with_interval
from reviewapp.dashboard.study.evidence import Arm, Evidence
from scoring.evaluation.intervals import ratio
from scoring.evaluation.sample import FINDING, UNJUDGED, UNSURE


def headline(evidence: Evidence) -> str:
    chance = evidence.random.precision
    best = _most_precise(evidence)
    if best is None and not chance.total and evidence.study.is_closed:
        return _("The study closed with no item decided.")
    if best is None and not chance.total:
        return _("No item has been decided yet. Figures appear with the first verdicts.")
    if best is None:
        return _("Findings make up %(share)s of the random sample.") % {"share": with_interval(chance)}
    lift = ratio(best.precision, chance)
    values = {"method": best.method.label, "found": count_of(best.precision), "chance": count_of(chance)}
    if not evidence.has_random_sample:
        sentence = _("Findings make up %(share)s of the top items of %(method)s; the study has no random sample.")
    elif not chance.total:
        sentence = _("Findings make up %(share)s of the top items of %(method)s; no random item has been decided.")
    elif not chance.count and not best.precision.count:
        sentence = _("No sample has a finding: %(found)s items of %(method)s and %(chance)s random ones.")
    elif not chance.count:
        sentence = _(
            "%(method)s turned up findings in %(found)s items and a random draw in %(chance)s, "
            "so the lift is %(limits)s."
        )
    else:
        sentence = _(
            "%(method)s turned up findings %(lift)s times as often as a random draw (95%% interval %(limits)s): "
            "%(found)s items against %(chance)s."
        )
    figures = {"share": with_interval(best.precision), "lift": tenths(lift.value), "limits": interval(lift, tenths)}
    return sentence % (values | figures)


def _most_precise(evidence: Evidence) -> Arm | None:
    decided = [arm for arm in evidence.exact.ranked if evidence.arm_of(arm.method).precision.total]
    return evidence.arm_of(max(decided, key=lambda arm: arm.precision.value or 0).method) if decided else None


def definition(evidence: Evidence) -> str:
    """Say what counts as a finding."""
    kind = evidence.study.extract.kind
    answers = " / ".join(str(answer.label) for answer in kind.answers if answer.outcome == FINDING)
    finding = kind.finding_is or _("A finding is an item judged “%(answers)s”.") % {"answers": answers}
    return " ".join([str(finding), _("Intervals are at the 95 percent level.")])


def caveats(evidence: Evidence) -> list[str]:
    sentences = []
    counts = {"count": whole(evidence.outcomes[UNJUDGED]), "total": whole(evidence.outcomes.total())}
    if evidence.simulated:
        sentences.append(_("This study holds simulated verdicts. Its figures say nothing about real records."))
    if not evidence.study.is_closed and not evidence.outcomes[UNJUDGED]:
        sentences.append(
            _("These figures are partial: every item has a verdict, but they can change until the study closes.")
        )
    elif not evidence.study.is_closed:
        sentences.append(
            _("These figures are partial: the study is open, with %(count)s of %(total)s items unjudged.") % counts
        )
    elif evidence.outcomes[UNJUDGED]:
        sentences.append(
            _("These figures are partial: the study closed with %(count)s of %(total)s items unjudged.") % counts
        )
    if unsure := evidence.outcomes[UNSURE]:
        sentence = ngettext(
            "%(count)s item is unsure. It counts neither as a finding nor as clear.",
            "%(count)s items are unsure. They count neither as findings nor as clear.",
            unsure,
        )
        sentences.append(sentence % {"count": whole(unsure)})
    if evidence.is_trimmed:
        sentences.append(
            _("The samples would show the exact size of the population or of a site, so a few draws are left out.")
        )
    return sentences


def rounding_note(evidence: Evidence, arms: list[Arm]) -> str:
    """Say so if masking has left some of these samples' draws out of the figures by site."""
    if not any(map(evidence.rounds_sites_of, arms)):
        return ""
    return _("Where a total would reveal a masked or rounded count, a few items of each site are left out.")


def weighting(evidence: Evidence) -> str:
    """Say how the draws are weighted, if they are."""
    sentences = []
    if evidence.stratified:
        sentences.append(_("The random sample was drawn site by site, and is weighted to the population."))
    if evidence.outcomes[UNJUDGED] and len(evidence.sites) > 1:
        sentences.append(_("While items are unjudged, sites are weighted to their share of the sample."))
    if sentences:
        sentences.append(_("A percentage can therefore differ from its counts."))
    return " ".join(sentences)


def overview(evidence: Evidence) -> dict[str, object]:
    """The template context for the top of the results page and the report."""
    return {
        "headline": headline(evidence),
        "definition": definition(evidence),
        "caveats": caveats(evidence),
        "figures": [
            (arm.method.label, percent(arm.precision.value), count_of(arm.precision), interval(arm.precision))
            for arm in evidence.arms
            if arm.precision.total
        ],
    }
