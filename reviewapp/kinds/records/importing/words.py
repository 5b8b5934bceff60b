"""What pages call the parts of a source's settings."""

from django.utils.translation import gettext_lazy as _

USES = {
    "variable": _("Variable"),
    "number": _("Number, in bins"),
    "unscored": _("Shown, not scored"),
    "identifier": _("Hidden from experts"),
    "dropped": _("Dropped, not stored"),
}

ROLES = {"clinical": _("Clinical"), "context": _("Context"), "derived": _("Derived")}

REASONS = {
    "identifier": _("An identifier"),
    "date": _("Dates"),
    "free_text": _("Free text"),
    "constant": _("The same in every record"),
    "personal": _("Looks like a name, address or personal number"),
}

TNM_LINES = {"": _("TNM"), "clinical": _("Clinical TNM"), "pathological": _("Pathological TNM")}


def use_choice(use: str, why: str) -> str:
    return "identifier" if (use, why) == ("unscored", "identifier") else use
