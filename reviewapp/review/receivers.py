"""What earlier stages set in motion here, without knowing of it."""

from typing import Any

from django.db.models.signals import m2m_changed, post_save
from django.dispatch import receiver

from reviewapp.accounts.models import Site, User
from reviewapp.extracts.data import fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.models import Extract
from reviewapp.extracts.signals import extract_deleting, extract_emptying, extract_locking, newest_changed
from reviewapp.rankings.labels import freeze_labels
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.signals import judged_rows_wanted, labels_wanted, ranking_finished
from reviewapp.review.locking import lock_for_deletion
from reviewapp.review.models import Item
from reviewapp.review.sharing.handovers import move_handovers_from
from reviewapp.review.sharing.services import give_back_handed, share_anew
from reviewapp.review.standing.inheriting import hand_on_verdicts
from reviewapp.review.standing.verdicts import StandingVerdicts
from reviewapp.review.studies.team import follow_extract, follow_person, leave_sites
from reviewapp.review.tasks import start_waiting_reviews
from reviewapp.review.worklists.following import follow_newest, move_back_from
from reviewapp.web.bulk import delete_rows


@receiver(ranking_finished)
def _ranking_finished(**_: Any) -> None:
    start_waiting_reviews()


@receiver(labels_wanted)
def _labels_wanted(ranking: Ranking, **_: Any) -> None:
    index = StoredIndex(ranking.extract, ranking.settings)
    decided = StandingVerdicts(index).decided
    freeze_labels(ranking, {fingerprint_text(index.fingerprints[row]): each.answer for row, each in decided.items()})


@receiver(judged_rows_wanted)
def _judged_rows_wanted(index: StoredIndex, fingerprints: set[str], **_: Any) -> list[int]:
    history = StandingVerdicts(index).history
    return [row for row, verdicts in history.items() if any(each.fingerprint in fingerprints for each in verdicts)]


@receiver(extract_deleting)
def _extract_deleting(extract: Extract, **_: Any) -> None:
    hand_on_verdicts(extract)
    move_handovers_from(extract)


@receiver(extract_emptying)
def _extract_emptying(extract: Extract, **_: Any) -> None:
    delete_rows(Item.objects.filter(review__extract=extract))


@receiver(extract_locking)
def _extract_locking(extract: Extract, actor: User, **_: Any) -> None:
    lock_for_deletion(extract, actor)


@receiver(newest_changed)
def _newest_changed(extract: Extract, **_: Any) -> None:
    follow_newest(extract)


@receiver(extract_deleting)
def _move_worklist_back(extract: Extract, **_: Any) -> None:
    move_back_from(extract)


@receiver(post_save, sender=Extract)
def _extract_saved(instance: Extract, raw: bool, **_: Any) -> None:
    if not raw:
        follow_extract(instance)


@receiver(post_save, sender=User)
def _person_saved(instance: User, update_fields: frozenset[str] | None, raw: bool, **_: Any) -> None:
    if not raw and update_fields != {"last_login"}:
        follow_person(instance)
        share_anew(instance)


@receiver(m2m_changed, sender=User.sites.through)
def _sites_changed(instance: Any, action: str, reverse: bool, pk_set: set[int] | None, **_: Any) -> None:
    if reverse:
        people = instance.experts.all() if pk_set is None else User.objects.filter(pk__in=pk_set)
        sites = Site.objects.filter(pk=instance.pk)
    else:
        people = [instance]
        sites = instance.sites.all() if pk_set is None else Site.objects.filter(pk__in=pk_set)
    for person in people:
        if action == "post_add":
            follow_person(person)
        elif action in ("pre_remove", "pre_clear"):
            give_back_handed(person, sites)
            leave_sites(person, sites)
        share_anew(person)
