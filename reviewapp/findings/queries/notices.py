"""What a page says once statuses and replies are taken in."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext, ngettext

from reviewapp.findings.queries.replies import Receipt
from reviewapp.web.text import local_number

NAMES_LISTED = 10


def show_receipt(request: HttpRequest, receipt: Receipt) -> None:
    changed = ngettext("%(count)s query has a new status.", "%(count)s queries have a new status.", receipt.changed)
    taken = _counted(
        (gettext("Replies taken in: %(count)s."), receipt.replies),
        (gettext("Rows whose queries were fixed or withdrawn meanwhile: %(count)s."), receipt.closed),
        (gettext("Rows that say nothing new: %(count)s."), receipt.repeated),
    )
    level = messages.SUCCESS if receipt.changed or receipt.replies else messages.INFO
    messages.add_message(request, level, " ".join([changed % {"count": local_number(receipt.changed)}, *taken]))
    passed_over = _counted(
        (gettext("Rows that are older than their query’s status, and did not change it: %(count)s."), receipt.outdated),
        (
            gettext("Rows that match no query of this source, and were passed over: %(count)s."),
            len(receipt.unknown_ids),
        ),
    )
    if receipt.left_out:
        names = ", ".join(receipt.left_out[:NAMES_LISTED])
        passed_over.append(gettext("Files that are no tables, and were not read: %(names)s.") % {"names": names})
    if passed_over:
        messages.warning(request, " ".join(passed_over))


def _counted(*sentences: tuple[str, int]) -> list[str]:
    return [text % {"count": local_number(count)} for text, count in sentences if count]
