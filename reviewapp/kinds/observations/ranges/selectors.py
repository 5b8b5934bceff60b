from typing import Any

from django.db.models import Prefetch

from reviewapp.extracts.models import Extract, Source
from reviewapp.kinds.observations.models import Experiment, Part
from scoring.observations.measures import Measure, measure_of


def profiled_measures(extract: Extract) -> dict[Measure, dict[str, Any]]:
    """As the importer described them."""
    described = (extract.profile or {})["measures"]
    return {measure_of(one["code"], one["unit"]): one for one in described}


def experiment_of(extract: Extract) -> Experiment | None:
    parts = Prefetch("parts", Part.objects.select_related("job"))
    return Experiment.objects.filter(extract=extract).prefetch_related(parts).first()


def last_experiment(source: Source) -> Experiment | None:
    return Experiment.objects.filter(extract__source=source).order_by("pk").last()
