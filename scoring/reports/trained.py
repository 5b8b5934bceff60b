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
from scoring.reports.regions import NAMES, Region, region_of
from scoring.reports.statuses import STATUSES
from scoring.reports.structure import Structured, structured
from scoring.threads import one_torch_thread

REGIONS_AT_ONCE = 1_000
MOST_LABELLED = 5_000
MOST_REPEATS = 20
"""Labelled examples are repeated, up to this often, until they are a third of all. A few then still count."""
SVM_EXAMPLES = 4_000
"""A kernel's cost grows with the square of the examples."""
SVM_SHARPNESS = 3
"""The decision values are multiplied by this before the softmax. Calibration follows."""
WORD_DECAY = 0.85
"""Each word further from the marker weighs this much of the one before."""


@dataclass(kw_only=True, eq=False)
class TrainedDetector(ReportDetector):
    """Classifies the words around each mention, and scores as in `ReportDetector`.

    Zhao (2019), “Clinical data extraction and normalization of Cyrillic electronic health records via deep-learning
    natural language processing”.
    """

    generated: Annotated[int, Meta(ge=100, le=50_000)] = parameter(2_500, translatable("Generated reports to train on"))
    augment: bool = parameter(True, translatable("Balance the statuses with recombined text"))

    @abstractmethod
    def _fit_regions(self, regions: list[Region], targets: np.ndarray, progress: Progress) -> None: ...

    @abstractmethod
    def _classify(self, regions: list[Region]) -> np.ndarray: ...

    def _train(self, labelled: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        random = Random(self.random_state)
        held_out = self._held_out(labelled)
        items = labelled[~held_out].sample(min(MOST_LABELLED, (~held_out).sum()), random_state=self.random_state)
        own = [
            each
            for item in items.itertuples()
            for each in labelled_examples(structured(item.text).report, item.marker, item.label)
        ]
        generated = list(
            generated_examples(write_reports(self.generated, f"training {self.random_state}", rambling=True))
        )
        repeats = int(np.clip(len(generated) / 2 / max(len(own), 1), 1, MOST_REPEATS))
        examples = self._balanced(generated, random) + self._balanced(own, random) * repeats
        targets = np.array([STATUSES.index(example.status) for example in examples])
        self._fit_regions([example.region for example in examples], targets, progress)
        return labelled[held_out]

    def _balanced(self, examples: list[Example], random: Random) -> list[Example]:
        return examples + augmented(examples, random) if self.augment else examples

    def _mention_probabilities(self, reports: Sequence[Structured]) -> np.ndarray:
        numbers: dict[Region, int] = {}
        regions = (region_of(each.report, index) for each in reports for index in range(len(each.values)))
        positions = [numbers.setdefault(region, len(numbers)) for region in regions]
        distinct = list(numbers)
        probabilities = np.empty((len(numbers), len(STATUSES)))
        for start in range(0, len(distinct), REGIONS_AT_ONCE):
            part = slice(start, start + REGIONS_AT_ONCE)
            probabilities[part] = self._classify(distinct[part])
        return probabilities[positions]


@dataclass(kw_only=True, eq=False)
class NetworkDetector(TrainedDetector):
    version = 3

    steps: Annotated[int, Meta(ge=1, le=100_000)] = parameter(1_200, translatable("Training steps"))
    polarity: bool = parameter(True, translatable("Tell the network which words are positive or negative"))
    embeddings: str = parameter("", translatable("Pretrained word vectors"), local=True)

    @one_torch_thread()
    def _fit_regions(self, regions: list[Region], targets: np.ndarray, progress: Progress) -> None:
        from scoring.reports.networks import train_network

        self.encoder_ = Encoder(regions, pretrained(self.embeddings), with_polarity=self.polarity)
        data = self.encoder_.encode(regions)
        pieces = len(self.encoder_.pieces)
        self.network_ = train_network(self.name, data, targets, pieces, self.steps, self.random_state, progress)

    @one_torch_thread()
    def _classify(self, regions: list[Region]) -> np.ndarray:
        return self.network_.probabilities(self.encoder_.encode(regions))


class Cnn(NetworkDetector):
    """Zhao's convolutional network: P(status) = softmax(dense(max over positions of convolutions of 3, 5, 7 words))."""

    name = "cnn"
    label = translatable("Convolutional network")
    description = translatable("The paper’s convolutional network reads the words around each mention.")


class BiGru(NetworkDetector):
    """Zhao's recurrent network: P(status) = softmax(dense(the states of a forward and a backward GRU))."""

    name = "bigru"
    label = translatable("Recurrent network")
    description = translatable("The paper’s bidirectional GRU reads the words around each mention.")


class Svm(TrainedDetector):
    """Zhao's baseline, with its RBF kernel and C = 0.5: P(status) = softmax(the scaled decision values)."""

    name = "svm"
    version = 2
    label = translatable("Support vector machine")
    description = translatable("The paper’s baseline, which knows words only as they are spelt.")

    def _fit_regions(self, regions: list[Region], targets: np.ndarray, progress: Progress) -> None:
        from sklearn.feature_extraction import FeatureHasher
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import SVC

        kept = np.random.default_rng(self.random_state).permutation(len(regions))[:SVM_EXAMPLES]
        machine = SVC(kernel="rbf", C=0.5, gamma=0.15, class_weight="balanced")
        self.model_ = make_pipeline(FeatureHasher(), machine).fit(
            [_word_weights(regions[at]) for at in kept], targets[kept]
        )

    def _classify(self, regions: list[Region]) -> np.ndarray:
        from scipy.special import softmax

        return softmax(SVM_SHARPNESS * self.model_.decision_function(list(map(_word_weights, regions))), axis=1)


def _word_weights(region: Region) -> dict[str, float]:
    """The weight of each word on either side, up to the next marker."""
    weights = {region.name: 1.0}
    for side, words in (("<", region.before[::-1]), (">", region.after)):
        for distance, word in enumerate(words):
            weights.setdefault(side + word, WORD_DECAY**distance)
            if word in NAMES:
                break
    return weights
