"""A ranking's trees and answers, beside what experts have said."""

from functools import cached_property
from typing import Any

import msgspec
import pandas as pd
from django.db.models import QuerySet
from django.utils.translation import gettext

from reviewapp.extracts.data import fingerprint_text
from reviewapp.extracts.index import StoredIndex
from reviewapp.extracts.population import Population
from reviewapp.kinds.care_events.details import FROM_CHART, FROM_TIMELINE
from reviewapp.rankings.labels import under_every_version
from reviewapp.rankings.models import Ranking
from reviewapp.rankings.selectors import read_scores
from reviewapp.review.judged import deciding_verdicts, is_simulated, items_by_id, with_verdicts
from reviewapp.review.models import Item, Outcome, Review, Study
from reviewapp.review.standing.verdicts import StandingVerdicts
from scoring.care_events.account import NOT_RANDOM
from scoring.care_events.cart import Cart
from scoring.care_events.detector import EXCLUDED, Account

_COLUMNS = ["row", "status", "combined", "day", "fingerprint", "anchor"]


class Evidence:
    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self.source = ranking.extract.source
        self._index = StoredIndex(ranking.extract, ranking.settings)
        self.is_cart = ranking.detector == Cart.name

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The ranking's patients. Their ids come from the extract's index, so that no listed row has to be read."""
        scores = read_scores(self.ranking, _COLUMNS)
        return scores.assign(source_id=pd.array(self._index.source_ids(scores["row"]), dtype="str"))

    @cached_property
    def recorded(self) -> pd.Series:
        """Beside `scores`, whether the table of patients records a recurrence."""
        known = self._index.attribute_fields(self.scores["row"].to_numpy(), ["known_recurrence"])["known_recurrence"]
        return pd.Series(known.to_numpy() == "1", self.scores.index)

    @cached_property
    def account(self) -> Account:
        return msgspec.json.decode(read_scores(self.ranking, ["row"]).attrs["account"], type=Account)

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """By row, the decided verdict that stands on each patient, under the fingerprint that the patient has now."""
        decided = StandingVerdicts(self._index).decided
        items = items_by_id(verdict.item_id for verdict in decided.values())
        rows = [
            (fingerprint_text(self._index.fingerprints[row]), row, *_answer(items[verdict.item_id]))
            for row, verdict in decided.items()
            if verdict.item_id in items
        ]
        return _verdict_table(rows).set_index("row")

    @cached_property
    def sample(self) -> pd.DataFrame:
        """The decided patients of the closed studies' random samples, but for those whose verdicts shaped the trees."""
        verdicts = _decided_verdicts(self._drawn_at_random(self._own_studies)).drop_duplicates("row", keep="last")
        return verdicts[~verdicts["fingerprint"].isin(self.ranking.shaped_by)].merge(
            self.scores.drop(columns="fingerprint")
        )

    @property
    def sample_is_incomplete(self) -> bool:
        """Patients were kept out of the draw, or drawn and not decided."""
        drawn = self._drawn_at_random(self._own_studies).values("row").distinct().count()
        return any(study.left_out for study in self._own_studies) or len(self.sample) < drawn

    def warnings(self) -> list[str]:
        drawn = self._drawn_at_random(self._studies_of_all).values_list("fingerprint", flat=True)
        at_random = under_every_version(self.ranking, list(drawn))
        taught = self.verdicts[self.verdicts["fingerprint"].isin(self.ranking.shaped_by)]
        picked = not set(self.ranking.shaped_by) <= set(at_random)
        all_labelled = self.account.labelled == (self.scores["combined"] != EXCLUDED).sum()
        warnings = {
            gettext(NOT_RANDOM): self.account.unlike_the_rest or (picked and not all_labelled),
            gettext("Some labels are verdicts from the timeline alone, which measure agreement, not validity."): (
                taught["answered_from"] == FROM_TIMELINE
            ).any(),
            gettext("Some verdicts are simulated."): self.verdicts["simulated"].any(),
        }
        return [text for text, applies in warnings.items() if applies]

    @cached_property
    def _studies_of_all(self) -> list[Study]:
        closed = Study.objects.filter(extract__source=self.source, state=Review.State.CLOSED)
        return [study for study in closed if _is_everyone(Population.from_json(study.population))]

    @property
    def _own_studies(self) -> list[Study]:
        return [study for study in self._studies_of_all if study.extract_id == self.ranking.extract_id]

    def _drawn_at_random(self, studies: list[Study]) -> QuerySet[Item]:
        drawn = Item.objects.filter(draws__sample__study__in=studies, draws__sample__ranking=None)
        return drawn.order_by("settled_at", "pk")


def _is_everyone(population: Population) -> bool:
    """Leaving out the paper's exclusions still gives its cohort."""
    return not population.distinct and population.filters in ({}, {"exclusion": [""]})


def _decided_verdicts(items: QuerySet[Item]) -> pd.DataFrame:
    decided = items.exclude(outcome__in=[Outcome.UNSURE, Outcome.UNJUDGED]).only("fingerprint", "row", "answer")
    return _verdict_table([(item.fingerprint, item.row, *_answer(item)) for item in with_verdicts(decided)])


def _verdict_table(rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    columns = {"fingerprint": str, "row": int, "answer": str, "when": str, "answered_from": str, "simulated": bool}
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def _answer(item: Item) -> tuple[str, str, str, bool]:
    """The item's answer, the time of the recurrence, what it was answered from, and whether it is simulated."""
    verdicts = deciding_verdicts(item)
    from_charts = [verdict for verdict in verdicts if verdict.details.get("answered_from") == FROM_CHART]
    when = next(filter(None, (verdict.details.get("when") for verdict in [*from_charts, *verdicts])), "")
    return item.answer, when, FROM_CHART if from_charts else FROM_TIMELINE, is_simulated(item)
