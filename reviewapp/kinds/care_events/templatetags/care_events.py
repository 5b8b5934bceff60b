"""Lays out a patient's timeline, in the units of its SVG, and the same as a table."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django import template
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.kinds import Presented, Text
from reviewapp.kinds.care_events.when import TIMELINE, shown_date
from scoring.care_events.detector import Account
from scoring.care_events.events import EVENTS
from scoring.care_events.indicators import EARLIEST_RECURRENCE
from scoring.care_events.items import Timeline
from scoring.care_events.settings import ANCHORS
from scoring.care_events.tree import Tree
from scoring.messages import Message

register = template.Library()

_LEFT, _RIGHT, _TOP, _LANE = 170, 780, 26, 25
_EARLIEST_DRAWN = -365
_MOST_TICKS = 8
_LONGEST_GAP_IN_A_RUN = 100
_LANES = ("oncologist_visit", "imaging", "biopsy", "mastectomy", "surgery", "chemotherapy", "radiation", "metastasis")
_DEATHS = {"death_cancer": _("cancer"), "death_other": _("other or unknown")}


class Lane(NamedTuple):
    label: Text
    y: int
    marks: dict[int, Text]
    """The text beside each mark, by its place."""
    suspect: bool


@dataclass
class Run:
    """Events of one code that follow each other closely."""

    label: str
    code: str
    first: int
    last: int
    date: str
    count: int = 0

    def __str__(self) -> str:
        days = str(self.first) if self.first == self.last else f"{self.first} … {self.last}"
        return gettext("%(event)s on day %(days)s") % {"event": self.code, "days": days}


@register.filter
def event_label(event: str) -> str:
    return gettext(EVENTS[event])


@register.filter
def worded(message: Message) -> str:
    return message.render(gettext)


@register.filter
def tree(account: Account, name: str) -> Tree:
    return account.trees[name].tree


@register.simple_tag
def patient(fields: list[Presented], suspect: list[str] | str) -> dict[str, Any]:
    facts = {field["name"]: field["value"] for field in fields}
    timeline: Timeline = facts.pop(TIMELINE)
    end = int(facts["follow_up"] or 0)
    low, high = max(min([*timeline["days"], -60]), _EARLIEST_DRAWN), max(end, 365)

    def x(day: int) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * (max(day, low) - low) / (high - low))

    return facts | {
        "anchor": facts["anchor"] and gettext(ANCHORS[facts["anchor"]]),
        "anchor_date": shown_date(facts.get("anchor_date", "")),
        "lanes": _lanes([x(day) for day in timeline["days"]], timeline["events"], list(suspect)),
        "ticks": [(x(day), day) for day in range(0, high + 1, 365 * (high // (365 * _MOST_TICKS) + 1))],
        "early": {"x": x(0), "width": x(EARLIEST_RECURRENCE) - x(0)},
        "end": x(end),
        "runs": runs_of(timeline, facts.get("anchor_date", "")),
    }


def _lanes(places: list[int], events: list[str], suspect: list[str]) -> list[Lane]:
    labels: dict[str, Text] = {event: event_label(event) for event in _LANES}
    labels |= {"death_cancer": _("Death"), "other": event_label("other")}
    lanes = {
        name: Lane(label, _TOP + _LANE * row + _LANE // 2, {}, name in suspect)
        for row, (name, label) in enumerate(labels.items())
    }
    for place, event in zip(places, events, strict=True):
        lanes.get("death_cancer" if event in _DEATHS else event, lanes["other"]).marks[place] = _DEATHS.get(event, "")
    return list(lanes.values())


def runs_of(timeline: Timeline, anchor_date: str) -> list[Run]:
    runs, latest = [], dict[tuple[str, str], Run]()
    for day, event, code in zip(timeline["days"], timeline["events"], timeline["codes"], strict=True):
        run = latest.get((event, code))
        if run is None or day - run.last > _LONGEST_GAP_IN_A_RUN:
            run = latest[event, code] = Run(event_label(event), code, day, day, shown_date(anchor_date, day))
            runs.append(run)
        run.last, run.count = day, run.count + 1
    return runs
