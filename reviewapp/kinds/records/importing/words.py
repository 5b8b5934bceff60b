"""What pages call the parts of a source's settings."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.oncology.meanings import MEANINGS
from scoring.records.settings import Column

USES = {
    "variable": _("Variable"),
    "number": _("Number, in bins"),
    "unscored": _("Shown, not scored"),
    "identifier": _("Hidden from experts"),
    "dropped": _("Dropped, not stored"),
}

REASONS = {
    "identifier": _("An identifier"),
    "date": _("Dates"),
    "free_text": _("Free text"),
    "constant": _("The same in every record"),
    "personal": _("Looks like a name, address or personal number"),
}

STAGINGS = {"clinical": _("clinical"), "pathological": _("pathological")}
TNM_LINES = {"": _("TNM"), "clinical": _("Clinical TNM"), "pathological": _("Pathological TNM")}
DATE_PARTS = {"year": _("year"), "month": _("month"), "day": _("day"), "precision": _("mark for an estimate")}


def meaning_title(column: Column) -> str:
    """Such as “Sex”, “T category, clinical” or “Date of birth, year”."""
    qualifiers = (STAGINGS.get(column.staging), DATE_PARTS.get(column.part))
    return ", ".join([gettext(MEANINGS[column.meaning]), *(str(each) for each in qualifiers if each)])


def use_choice(use: str, why: str) -> str:
    return "identifier" if (use, why) == ("unscored", "identifier") else use
