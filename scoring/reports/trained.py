"""Detectors that learn to read regions: from generated reports, and from any labelled ones."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated

import numpy as np
import pandas as pd
from msgspec import Meta

from scoring.detector import parameter
from scoring.messages import translatable
from scoring.progress import Progress
from scoring.reports.detector import ReportDetector
from scoring.reports.embeddings import pretrained
from scoring.reports.encoding import Encoder
from scoring.reports.examples import Example, augmented, generated_examples, labelled_examples
from scoring.reports.generated import write_reports
from scoring.reports.mentions import Report, scanned
from scoring.reports.regions import NAMES, Region, region_of
from scoring.reports.statuses import STATUSES
from scoring.threads import one_torch_thread

REGIONS_AT_ONCE = 1_000
MOST_LABELLED = 5_000
MOST_REPEATS = 20
SVM_EXAMPLES = 4_000


@dataclass(kw_only=True, eq=False)
class TrainedDetector(ReportDetector):
    generated: Annotated[int, Meta(ge=100, le=50_000)] = parameter(2_500, translatable("Generated reports to train on"))
    augment: bool = parameter(True, translatable("Balance the statuses with recombined text"))

    @abstractmethod
    def _learn(self, regions: list[Region], targets: np.ndarray, progress: Progress) -> None: ...

    @abstractmethod
    def _classify(self, regions: list[Region]) -> np.ndarray: ...

    def _train(self, labelled: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        random, held_out = Random(self.random_state), self._held_out(labelled)
        items = labelled[~held_out].sample(min(MOST_LABELLED, (~held_out).sum()), random_state=self.random_state)
        own = [
            each
            for item in items.itertuples()
            for each in labelled_examples(scanned(item.text), item.marker, item.label)
        ]
        generated = list(
            generated_examples(write_reports(self.generated, f"training {self.random_state}", rambling=True))
        )
        # Repeated until they are a third of all, so that a few labels are heard.
        repeats = int(np.clip(len(generated) / 2 / max(len(own), 1), 1, MOST_REPEATS))
        examples = self._balanced(generated, random) + self._balanced(own, random) * repeats
        targets = np.array([STATUSES.index(example.status) for example in examples])
        self._learn([example.region for example in examples], targets, progress)
        return labelled[held_out]

    def _balanced(self, examples: list[Example], random: Random) -> list[Example]:
        return examples + augmented(examples, random) if self.augment else examples

    def _said(self, reports: Sequence[Report]) -> np.ndarray:
        numbers: dict[Region, int] = {}
        regions = (region_of(report, index) for report in reports for index in range(len(report.mentions)))
        places = [numbers.setdefault(region, len(numbers)) for region in regions]
        distinct, said = list(numbers), np.empty((len(numbers), len(STATUSES)))
        for start in range(0, len(distinct), REGIONS_AT_ONCE):
            said[start : start + REGIONS_AT_ONCE] = self._classify(distinct[start : start + REGIONS_AT_ONCE])
        return said[places]


@dataclass(kw_only=True, eq=False)
class NetworkDetector(TrainedDetector):
    steps: Annotated[int, Meta(ge=1, le=100_000)] = parameter(1_200, translatable("Training steps"))
    polarity: bool = parameter(True, translatable("Tell the network which words are positive or negative"))
    embeddings: str = parameter("", translatable("Pretrained word vectors"), local=True)

    @one_torch_thread()
    def _learn(self, regions: list[Region], targets: np.ndarray, progress: Progress) -> None:
        from scoring.reports.networks import trained

        self.encoder_ = Encoder(regions, pretrained(self.embeddings), with_polarity=self.polarity)
        data, pieces = self.encoder_.encode(regions), len(self.encoder_.pieces)
        self.network_ = trained(self.name, data, targets, pieces, self.steps, self.random_state, progress)

    @one_torch_thread()
    def _classify(self, regions: list[Region]) -> np.ndarray:
        return self.network_.probabilities(self.encoder_.encode(regions))


class Cnn(NetworkDetector):
    name = "cnn"
    label = translatable("Convolutional network")
    description = translatable("The paper’s convolutional network reads the words around each mention.")


class BiGru(NetworkDetector):
    name = "bigru"
    label = translatable("Recurrent network")
    description = translatable("The paper’s bidirectional GRU reads the words around each mention.")


class Svm(TrainedDetector):
    name = "svm"
    label = translatable("Support vector machine")
    description = translatable("The paper’s baseline, which knows words only as they are spelt.")

    def _learn(self, regions: list[Region], targets: np.ndarray, progress: Progress) -> None:
        from sklearn.feature_extraction import FeatureHasher
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import SVC

        # A kernel's cost grows with the square of the examples.
        kept = np.random.default_rng(self.random_state).permutation(len(regions))[:SVM_EXAMPLES]
        machine = SVC(kernel="rbf", C=0.5, gamma=0.15, class_weight="balanced")
        self.model_ = make_pipeline(FeatureHasher(), machine).fit([_counts(regions[at]) for at in kept], targets[kept])

    def _classify(self, regions: list[Region]) -> np.ndarray:
        from scipy.special import softmax

        return softmax(3 * self.model_.decision_function(list(map(_counts, regions))), axis=1)


def _counts(region: Region) -> dict[str, float]:
    """Each side's words up to the next marker, the nearer the weightier."""
    counts = {region.name: 1.0}
    for side, words in (("<", region.before[::-1]), (">", region.after)):
        for distance, word in enumerate(words):
            counts.setdefault(side + word, 0.85**distance)
            if word in NAMES:
                break
    return counts
