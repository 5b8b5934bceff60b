"""Fills an empty database with simulated data, through the services that the pages use."""

from django.utils import translation

from reviewapp.accounts.models import Role, Site
from reviewapp.accounts.services.people import add_person
from reviewapp.demo.showcase import show_kind
from reviewapp.demo.tasks import show_further_kind, show_open_study, team_design
from reviewapp.extracts.kinds import KINDS
from reviewapp.kinds.records.kind import RECORDS

SPECIALITIES = ("breast", "colorectal", "prostate")


def fill_demo(language: str) -> None:
    """Add the people and the first source. The other sources are left to the worker, so that the demo opens soon."""
    sites = Site.objects.in_bulk(field_name="slug")
    admin = add_person(actor=None, username="admin", roles=[Role.ADMIN])
    analyst = add_person(actor=None, username="analyst", roles=[Role.ANALYST])
    add_person(actor=None, username="expert", roles=[Role.EXPERT], sites=sites.values())
    for slug in SPECIALITIES:
        add_person(actor=None, username=f"{slug}-expert", roles=[Role.EXPERT], sites=[sites[slug]])
    other_sites = [site for slug, site in sites.items() if slug not in SPECIALITIES]
    add_person(actor=None, username="general-expert", roles=[Role.EXPERT], sites=other_sites)
    add_person(actor=None, username="adjudicator", roles=[Role.EXPERT], sites=sites.values())

    detectors = ["fpof", "autoencoder", RECORDS.dataset_type.default_detector]
    with translation.override(language):
        show_kind(RECORDS, admin, analyst, detectors=detectors, size=300, **team_design())
    show_open_study.start(language=language)
    for kind in KINDS.values():
        if kind.demo and kind is not RECORDS:
            show_further_kind.start(kind_name=kind.name, language=language)
