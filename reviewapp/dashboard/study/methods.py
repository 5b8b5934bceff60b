"""What somebody needs to cite the study, or to draw it again."""

import json
from collections.abc import Iterator
from importlib.metadata import version

from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.phrases import percent, value_name, whole
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.headline import definition, weighting
from reviewapp.dashboard.tables import Column, Table
from reviewapp.extracts.population import Population

_LIBRARIES = ("plausibly", "numpy", "scipy", "pandas", "torch")


def paragraphs(evidence: Evidence) -> list[str]:
    analysis = [
        definition(evidence),
        _(
            "Intervals for shares are exact (Clopper–Pearson), or follow Korn and Graubard where items are weighted or "
            "belong to one patient. Those for lift and differences are recovered from them (MOVER). Prevalence, "
            "sensitivity and specificity rest on the random sample alone."
        ),
        weighting(evidence),
    ]
    return [" ".join(filter(None, sentences)) for sentences in (_sampling(evidence), _review(evidence), analysis)]


def _population(evidence: Evidence) -> Iterator[str]:
    population = Population.from_json(evidence.study.population)
    sizes = {"population": whole(evidence.population), "items": whole(evidence.study.extract.item_count)}
    if evidence.population == evidence.study.extract.item_count:
        yield _("The population was all %(items)s items of the extract.") % sizes
    else:
        yield _("The population was %(population)s of the extract’s %(items)s items.") % sizes
    if population.distinct:
        yield _("Of items that are equal in every variable, one was kept.")
    if evidence.study.left_out:
        yield _("Items whose verdicts had shaped a ranking were left out (%(count)s).") % {
            "count": whole(evidence.study.left_out)
        }


def _sampling(evidence: Evidence) -> Iterator[str]:
    yield from _population(evidence)
    for arm in evidence.ranked:
        yield _("The top %(size)s of %(method)s were drawn.") % {
            "size": whole(len(arm.sample)),
            "method": arm.method.label,
        }
    if size := len(evidence.random.sample):
        yield _("A seeded random sample of %(size)s was drawn.") % {"size": whole(size)}
    yield _("The samples were merged and twins judged once, which left %(items)s items to judge.") % {
        "items": whole(evidence.outcomes.total())
    }


def _review(evidence: Evidence) -> Iterator[str]:
    study = evidence.study
    yield _(
        "Items were routed by site and shown in shuffled order, without their sample, score or rank, "
        "under the question “%(question)s”"
    ) % {"question": study.extract.kind.question}
    if study.overlap_share:
        yield _("A random %(share)s of items went to %(experts)s experts each.") % {
            "share": percent(study.overlap_share),
            "experts": study.overlap_experts,
        }
    yield _("The adjudicator’s verdict counted, else the unanimous one, else the item was unsure.")
    seen = list(study.reviewers.values_list("had_seen_scores", flat=True))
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
