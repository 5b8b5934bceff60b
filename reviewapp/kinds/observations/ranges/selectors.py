from math import isnan
from typing import Any, NamedTuple

from django.db.models import Prefetch

from reviewapp.extracts.models import Extract, Source
from reviewapp.kinds.observations.models import AcceptedRange, Experiment, Part
from reviewapp.kinds.observations.showing import SERIES
from reviewapp.review.judged import is_simulated, items_by_id
from reviewapp.review.standing.verdicts import verdicts_until
from scoring.observations.measures import Measure, measure_of
from scoring.observations.two_numbers import SECOND, second_number


class JudgedValue(NamedTuple):
    measure: Measure
    number: float
    outcome: str
    item_id: int
    is_simulated: bool


def judged_values(source: Source) -> list[JudgedValue]:
    """The source's judged values with their last answers. One since corrected still tells where a limit lies."""
    given = verdicts_until(source.extracts.latest("pk"))
    latest = {tuple(sorted(each.trace.values.items())): each.item_id for each in given if not each.withdrawn}
    values = []
    for item in items_by_id(latest.values(), "shown", "outcome").values():
        fields = {entry["name"]: entry["value"] for entry in item.shown}
        numbers = {"": fields[SERIES]["numbers"][fields[SERIES]["own"]], SECOND: second_number(fields["value"])}
        for ending, number in numbers.items():
            if number is not None and not isnan(number):
                measure = measure_of(fields["code"] + ending, fields.get("unit", ""))
                values.append(JudgedValue(measure, number, item.outcome, item.pk, is_simulated(item)))
    return values


def accepted_ranges(source: Source) -> dict[Measure, AcceptedRange]:
    rows = AcceptedRange.objects.filter(source=source).select_related("accepted_by")
    return {measure_of(row.code, row.unit): row for row in rows}


def profiled_measures(extract: Extract) -> dict[Measure, dict[str, Any]]:
    """The extract's measures as the importer described them."""
    described = (extract.profile or {})["measures"]
    return {measure_of(one["code"], one["unit"]): one for one in described}


def experiment_of(extract: Extract) -> Experiment | None:
    parts = Prefetch("parts", Part.objects.select_related("job"))
    return Experiment.objects.filter(extract=extract).prefetch_related(parts).first()


def last_experiment(source: Source) -> Experiment | None:
    return Experiment.objects.filter(extract__source=source).order_by("pk").last()
