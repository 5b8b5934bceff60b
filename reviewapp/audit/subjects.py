"""How an entry names its subject. The name is copied into the entry, so that it outlives the subject."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from reviewapp.web.models import PublicModel


class SubjectType(NamedTuple):
    code: str
    label: str | Promise
    name_of: Callable[[Any], str] = lambda subject: subject.name
    extract_of: Callable[[Any], PublicModel] = lambda subject: subject.extract


# By model name, since the stages' models lie above the audit log in the order of imports.
SUBJECT_TYPES = {
    "user": SubjectType("person", _("Person"), lambda person: person.username),
    "source": SubjectType("source", _("Source")),
    # An upload's extract takes over its id.
    "upload": SubjectType("upload", _("File"), extract_of=lambda upload: upload),
    "extract": SubjectType("extract", _("Extract"), extract_of=lambda extract: extract),
    "ranking": SubjectType("ranking", _("Ranking"), lambda ranking: f"{ranking.detector} · {ranking.extract.name}"),
    "study": SubjectType("study", _("Study")),
    "worklist": SubjectType("worklist", _("Worklist")),
    "item": SubjectType("item", _("Item of"), lambda item: item.review.name, lambda item: item.review.extract),
    "experiment": SubjectType("experiment", _("Experiment")),
    "uploadedlist": SubjectType("code_list", _("Code list")),
    # A rule's text can quote patients' values.
    "ownrule": SubjectType("rule", _("Rule"), lambda rule: ""),
    "job": SubjectType("job", _("Job")),
}
LABELS = {known.code: known.label for known in SUBJECT_TYPES.values()}


def type_of(subject: Any) -> SubjectType:
    model = subject._meta.concrete_model._meta.model_name
    if model == "review":
        model = "study" if subject.blind else "worklist"
    return SUBJECT_TYPES[model]
