"""The sources that are added while the demo already runs."""

from typing import Any

from django.utils import translation
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Role, Site, User
from reviewapp.demo.showcase import import_demo, rank, show_kind, source_name
from reviewapp.extracts.kinds import KINDS
from reviewapp.extracts.models import Extract
from reviewapp.extracts.services import delete_extract
from reviewapp.jobs.models import Queue
from reviewapp.jobs.registry import job_type
from reviewapp.jobs.running import Run, run_now
from reviewapp.kinds.records.demo import simulated_registry
from reviewapp.kinds.records.kind import RECORDS
from reviewapp.review.studies.services import draw_study

SECOND_REGISTRY = _("Second registry (simulated)")
INSTRUCTIONS = _(
    "A record is implausible if its values contradict each other or medical knowledge. Rare is not wrong: "
    "men do get breast cancer.\n\nThese records are simulated."
)


def team_design() -> dict[str, Any]:
    return {"overlap_share": 0.15, "adjudicators": [_person("adjudicator")], "seed": 1}


@job_type("demo.show_open_study", queue=Queue.LONG, role=Role.ADMIN)
def show_open_study(run: Run, language: str = "en") -> None:
    with translation.override(language):
        _draw_open_study(str(SECOND_REGISTRY))


def _draw_open_study(source: str) -> None:
    _remove_half_made(source)
    analyst = _person("analyst")
    extract = import_demo(RECORDS, simulated_registry(3_000, seed=1), _person("admin"), source)
    study = draw_study(
        actor=analyst,
        extract=extract,
        name=translation.gettext("Open study"),
        rankings=[rank(extract, name, analyst) for name in ("fpof", RECORDS.dataset_type.default_detector)],
        top_size=30,
        random_size=30,
        instructions=str(INSTRUCTIONS),
        **team_design(),
    )
    run_now(study.job)


@job_type("demo.show_kind", queue=Queue.LONG, role=Role.ADMIN)
def show_further_kind(run: Run, kind_name: str, language: str = "en") -> None:
    kind = KINDS[kind_name]
    _person("expert").sites.set(Site.objects.all())
    with translation.override(language):
        _remove_half_made(source_name(kind))
        show_kind(kind, _person("admin"), _person("analyst"), size=100, seed=1)


def _remove_half_made(name: str) -> None:
    """Delete the extracts that an attempt left when the demo was stopped."""
    for extract in Extract.objects.filter(source__name=name):
        delete_extract(actor=_person("admin"), extract=extract)


def _person(username: str) -> User:
    return User.objects.get(username=username)
