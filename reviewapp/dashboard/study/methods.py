"""What somebody needs to cite the study, or to draw it again."""

import json
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version

from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.phrases import percent, value_name, whole
from reviewapp.dashboard.study.agreement import expert_answers
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.headline import definition, weighting
from reviewapp.dashboard.tables import Column, Table
from reviewapp.extracts.population import Population
from reviewapp.rankings.selectors import has_pairs
from reviewapp.review.models import Study

_LIBRARIES = ("plausibly", "numpy", "scipy", "pandas", "torch")


def paragraphs(evidence: Evidence) -> list[str]:
    """The Methods section: sampling, review and analysis. It tells what was done, not what was planned."""
    sections = (_sampling(evidence), _review(evidence), _analysis(evidence))
    return [" ".join(filter(None, sentences)) for sentences in sections]


def _population(evidence: Evidence) -> Iterator[str]:
    study = evidence.study
    population = Population.from_json(study.population)
    sizes = {
        "population": evidence.size_text(evidence.population),
        "items": evidence.size_text(study.extract.item_count),
    }
    # Not by comparing the sizes, which would tell whether a filter took away a few items or none.
    if population == Population() and not study.left_out:
        yield _("The population was the whole extract, of %(items)s items.") % sizes
    else:
        yield _("The population was %(population)s items, from an extract of %(items)s.") % sizes
    if population.distinct:
        yield _("Of items that are equal in every variable, one was kept.")
    if study.left_out:
        yield _("Items whose verdicts had shaped a ranking were left out (%(count)s).") % {
            "count": evidence.size_text(study.left_out)
        }


def _sampling(evidence: Evidence) -> Iterator[str]:
    yield from _population(evidence)
    size_text = evidence.size_text if evidence.is_trimmed else whole
    for arm in evidence.ranked:
        yield _("From the top of %(method)s, %(size)s items were drawn.") % {
            "size": size_text(len(arm.sample)),
            "method": arm.method.label,
        }
    if any(has_pairs(arm.method.ranking) for arm in evidence.ranked if arm.method.ranking):
        yield _(
            "Experts saw one record at a time, so duplicates and multiple primaries did not count in the order, "
            "and records with no other evidence were passed over."
        )
    if evidence.has_random_sample:
        yield _("A seeded random sample of %(size)s was drawn.") % {"size": size_text(len(evidence.random.sample))}
    else:
        yield _("No random sample was drawn.")
    yield _("With twins and shared items counted once, there were %(items)s items to judge.") % {
        "items": size_text(evidence.outcomes.total())
    }


def _review(evidence: Evidence) -> Iterator[str]:
    study = evidence.study
    if not study.verdicts.exists():
        yield _("No item has a verdict.")
        return
    yield _(
        "Items were routed by site and shown in shuffled order, without their sample, score or rank, "
        "under the question “%(question)s”"
    ) % {"question": study.extract.kind.question}
    yield from _second_opinions(evidence)
    yield from _blinding(study)


def _second_opinions(evidence: Evidence) -> Iterator[str]:
    """Say how many experts judged each item, and what became of their disagreements."""
    study = evidence.study
    answers = expert_answers(evidence)
    if study.overlap_share:
        yield _("A random %(share)s of items were chosen for several experts.") % {
            "share": percent(study.overlap_share)
        }
    items_by_experts = Counter(len(given) for given in answers.values() if len(given) > 1)
    for experts, count in sorted(items_by_experts.items()):
        sentence = ngettext(
            "%(count)s item was judged by %(experts)s experts.",
            "%(count)s items were judged by %(experts)s experts.",
            count,
        )
        yield sentence % {"count": whole(count), "experts": experts}
    if not items_by_experts:
        yield _("No item had independent verdicts from two experts.")
    adjudicated = answers.keys() & study.verdicts.filter(current=True, adjudicating=True).values_list("item", flat=True)
    if adjudicated:
        sentence = ngettext(
            "An adjudicator’s verdict counted for %(count)s item.",
            "An adjudicator’s verdict counted for %(count)s items.",
            len(adjudicated),
        )
        yield sentence % {"count": whole(len(adjudicated))}
    if disputed := sum(len(set(given)) > 1 and item not in adjudicated for item, given in answers.items()):
        sentence = ngettext(
            "%(count)s item with differing verdicts was not adjudicated, and counts as unsure.",
            "%(count)s items with differing verdicts were not adjudicated, and count as unsure.",
            disputed,
        )
        yield sentence % {"count": whole(disputed)}


def _blinding(study: Study) -> Iterator[str]:
    """Say whether any reviewer who gave a verdict had seen scores."""
    active = study.reviewers.filter(user__in=study.verdicts.values("expert"))
    seen = list(active.values_list("had_seen_scores", flat=True))
    counts = {"count": whole(sum(seen)), "total": whole(len(seen))}
    if any(seen):
        yield (
            _(
                "Of the reviewers, %(count)s of %(total)s had seen rankings or results of this source before, "
                "so the blinding may be incomplete."
            )
            % counts
        )
    elif seen:
        yield _("No reviewer had seen rankings or results of this source in Plausibly before.")


def _analysis(evidence: Evidence) -> Iterator[str]:
    yield definition(evidence)
    yield _(
        "Intervals for shares are exact (Clopper–Pearson), or follow Korn and Graubard where items are weighted or "
        "belong to one patient."
    )
    if len(evidence.ranked) + evidence.has_random_sample > 1:
        yield _("Those that compare two samples are recovered from them (MOVER).")
    if evidence.has_random_sample and evidence.ranked:
        yield _("Prevalence, sensitivity and specificity rest on the random sample alone.")
    yield weighting(evidence)


def provenance(evidence: Evidence) -> Exhibit:
    columns = [Column("fact", _("Fact")), Column("value", _("Value"))]
    return Exhibit(title=_("Provenance"), table=Table(columns, list(_facts(evidence))))


def _facts(evidence: Evidence) -> Iterator[tuple[str, str]]:
    study = evidence.study
    population = Population.from_json(study.population)
    yield _("Extract"), f"{study.extract.source.name} / {study.extract.name}"
    yield _("SHA-256 of the file"), study.extract.sha256
    yield _("Version of the source’s settings"), str(study.settings.version)
    if population.sites:
        yield _("Sites"), ", ".join(evidence.sites.values())
    for column, kept in population.filters.items():
        yield _("Filter on %(column)s") % {"column": column}, ", ".join(map(value_name, kept))
    if preset := study.extract.kind.presets.get(study.preset):
        yield _("Design"), str(preset.label)
    yield _("Seed of the study"), str(study.seed)
    for arm in evidence.ranked:
        if ranking := arm.method.ranking:
            given = {"version": ranking.version, "seed": ranking.seed, **dict(sorted(ranking.parameters.items()))}
            off = [rule["switched_off"] for rule in ranking.own_rules if "switched_off" in rule]
            changes = {"own_rules": len(ranking.own_rules) - len(off), "switched_off": off}
            given |= {name: value for name, value in changes.items() if value}
            yield arm.method.label, ", ".join(f"{name} = {json.dumps(value)}" for name, value in given.items())
    for label, moment in ((_("Drawn on"), study.created_at), (_("Closed on"), study.closed_at)):
        if moment:
            yield label, date_format(localtime(moment), "DATE_FORMAT")
    yield _("Software"), ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
