"""A ranking made after a study, tried on that study's random sample."""

from uuid import UUID

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from reviewapp.dashboard.study.evidence import Evidence
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import rankings_of, rows_without_partners
from reviewapp.review.models import Study
from scoring.messages import InputError


def other_rankings(study: Study) -> QuerySet[Ranking]:
    sampled = study.samples.filter(ranking__isnull=False).values("ranking")
    return rankings_of(study.extract).exclude(scores_path="").exclude(pk__in=sampled)


def add_ranking(evidence: Evidence, public_id: UUID) -> None:
    study = evidence.study
    ranking = other_rankings(study).filter(public_id=public_id).first()
    if ranking is None:
        raise InputError("Choose a finished ranking of the study’s extract that the study did not draw from.")
    # Leaving out only the items that shaped it would not do: they are mostly findings, so the rest is not random.
    random_items = study.items.filter(draws__sample__study=study, draws__sample__ranking=None)
    if not set(ranking.shaped_by).isdisjoint(random_items.values_list("fingerprint", flat=True)):
        raise InputError(
            "Verdicts on this random sample shaped the ranking, so its figures would flatter it. "
            "Draw a new study to evaluate it."
        )
    ranks = _positions(evidence.random.sample.rows, rows_without_partners(ranking))
    if (ranks < 0).any():
        raise InputError("The ranking leaves out items of the random sample. Rank the whole extract instead.")
    evidence.later[ranking] = ranks + 1


def _positions(rows: np.ndarray, order: pd.Series) -> np.ndarray:
    drawn = order.reset_index(drop=True)[lambda ranked: ranked.isin(rows)]
    return pd.Series(drawn.index, drawn).reindex(rows, fill_value=-1).to_numpy()
