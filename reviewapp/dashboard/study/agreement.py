"""How far the experts agreed before adjudication."""

from collections import Counter, defaultdict
from typing import Any

from django.utils.translation import gettext as _

from reviewapp.dashboard.exhibit import Exhibit
from reviewapp.dashboard.phrases import hundredths, whole, with_interval
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.tables import MASKED, Column, Interval, Number, Table
from scoring.evaluation.agreement import Agreement, agreement


def expert_answers(evidence: Evidence) -> dict[int, list[str]]:
    """The experts' own answers on each judged item, before adjudication."""
    drawn = {item for arm in evidence.arms for item in arm.sample.items.tolist()}
    answers = defaultdict(list)
    own_verdicts = evidence.study.verdicts.filter(current=True, adjudicating=False).order_by("item")
    for item, answer in own_verdicts.values_list("item", "answer"):
        if item in drawn:
            answers[item].append(answer)
    return dict(answers)


def among_experts(evidence: Evidence) -> Exhibit | None:
    answers = expert_answers(evidence)
    site_of: dict[int, str] = {}
    group_of: dict[int, int] = {}
    for sample in (arm.sample for arm in evidence.arms):
        site_of.update(zip(sample.items.tolist(), sample.sites.tolist(), strict=True))
        group_of.update(zip(sample.items.tolist(), sample.groups.tolist(), strict=True))
    if not (compared := [item for item, given in answers.items() if len(given) > 1]):
        return None
    choices = [answer.code for answer in evidence.study.extract.kind.answers]

    def among(items: list[int]) -> Agreement:
        return agreement([answers[item] for item in items], [group_of[item] for item in items], choices)

    overall = among(compared)
    rows = [[_("All sites"), *_cells(overall)]]
    shown = evidence.shown_counts(Counter(site_of[item] for item in compared))
    for site, name in evidence.sites.items():
        cells = _cells(among([item for item in compared if site_of[item] == site][: shown.get(site, 0)]))
        rows.append([name, *(cells if site in shown else [MASKED] * len(cells))])
    columns = [
        Column("site", _("Site")),
        Number("items", _("Items with several answers")),
        Number("unanimous", _("Unanimous")),
        Interval("raw", _("Raw agreement")),
        Interval("kappa", _("Fleiss’s kappa"), format=hundredths),
        Interval("ac1", _("Gwet’s AC1"), format=hundredths),
    ]
    return Exhibit(
        title=_("Agreement between experts"),
        summary=_("The answers were unanimous on %(count)s of %(total)s items, and Gwet’s AC1 is %(ac1)s.")
        % {
            "count": whole(overall.unanimous),
            "total": whole(overall.items),
            "ac1": with_interval(overall.ac1, hundredths),
        },
        table=Table(columns, rows),
        note=_(
            "Answers before adjudication, with unsure as an answer like any other. Kappa and AC1 are 0 at chance and 1 "
            "at full agreement. Kappa runs low when findings are rare, and has no value when all answers are the same."
        ),
    )


def _cells(found: Agreement) -> list[Any]:
    return [found.items, found.unanimous, found.raw, found.kappa, found.ac1]
