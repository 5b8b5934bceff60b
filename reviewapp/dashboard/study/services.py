"""Every reading of a study's results passes here, to be checked for blinding and audited."""

from uuid import UUID

import pandas as pd
from django.http.response import HttpResponseBase
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import User
from reviewapp.audit.services import Action
from reviewapp.dashboard import masking
from reviewapp.dashboard.exhibit import built
from reviewapp.dashboard.files import exhibit_file, is_export
from reviewapp.dashboard.printing import report_response
from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.dashboard.study.headline import caveats, headline
from reviewapp.dashboard.study.later import add_ranking
from reviewapp.dashboard.study.methods import paragraphs
from reviewapp.dashboard.study.pages import study_builders
from reviewapp.dashboard.study.published import PublishedEvidence
from reviewapp.dashboard.study.report import render_report, report_of
from reviewapp.dashboard.study.verdicts import drawn_items, given_verdicts
from reviewapp.review.models import Study
from reviewapp.review.selectors import study_for
from reviewapp.web.downloads import csv_download, xlsx_download
from reviewapp.web.errors import StateError
from scoring.messages import InputError

VIEWED = Action("results.viewed", _("Viewed a study’s results"), shows_scores=True)
EXPORTED = Action("results.exported", _("Downloaded a study’s results"), shows_scores=True, shows_records=True)


def evidence_for(actor: User, study_id: UUID) -> Evidence:
    study = study_for(actor, study_id)
    if study.state == Study.State.PREPARING:
        raise StateError("The study’s samples are still being drawn.")
    return Evidence(study)


def choose(evidence: Evidence, *, k: int | None = None, variable: str = "", ranking: UUID | None = None) -> None:
    if variable and variable not in evidence.value_counts:
        raise InputError("The study has no variable “%(name)s”.", name=variable)
    evidence.k, evidence.variable = k, variable or evidence.variable
    if ranking:
        add_ranking(evidence, ranking)


def record_view(actor: User, study: Study, page: str) -> None:
    VIEWED.record(actor, study, source=study.extract.source, page=page)


def study_file(actor: User, evidence: Evidence, name: str, theme: str = "") -> HttpResponseBase:
    study = evidence.study
    response = _FILES[name](study) if name in _FILES else exhibit_file(study_builders(evidence), name, theme)
    if is_export(name, theme):
        EXPORTED.record(actor, study, source=study.extract.source, record_ids=_records_in(study, name), file=name)
    return response


def _records_in(study: Study, name: str) -> list[str]:
    """The other files hold only counts."""
    listed = {"items.csv": study.items.all(), "verdicts.csv": study.items.filter(verdicts__isnull=False)}
    items = listed.get(name, study.items.none())
    return [source_id for source_ids in items.values_list("source_ids", flat=True) for source_id in source_ids]


def _workbook(study: Study) -> HttpResponseBase:
    """The report's sentences and masked tables as a spreadsheet."""
    evidence = PublishedEvidence(study)
    exhibits = built(study_builders(evidence)).values()
    conclusions = [exhibit.summary for exhibit in exhibits if exhibit.summary]
    methods = [*paragraphs(evidence), str(masking.EXPLANATION)]
    about = pd.DataFrame({study.name: [headline(evidence), *caveats(evidence), *conclusions, *methods]})
    sheets = {exhibit.title: exhibit.table.sheet() for exhibit in exhibits}
    formats = {exhibit.title: exhibit.table.number_formats() for exhibit in exhibits}
    return xlsx_download("tables", {gettext("Summary"): about, **sheets}, formats)


_FILES = {
    "items.csv": lambda study: csv_download("items", drawn_items(study)),
    "verdicts.csv": lambda study: csv_download("verdicts", given_verdicts(study)),
    "tables.xlsx": _workbook,
    "report.html": lambda study: report_response(report_of(study)),
    "report-revised.html": lambda study: report_response(render_report(study, revised=True)),
}
