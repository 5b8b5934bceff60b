"""What the detectors for reports share: they read mentions, combine them, and compare with the coded status."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from scoring.detector import Assessment, Explanation, OnePassDetector
from scoring.hashing import hash_texts
from scoring.messages import Message
from scoring.order import seeded_hash
from scoring.progress import Progress, no_progress, part_of
from scoring.reports.calibration import Scaling
from scoring.reports.combining import ceilings, combined
from scoring.reports.evidence import Evidence, evidence
from scoring.reports.generated import write_reports
from scoring.reports.statuses import EQUIVOCAL, MARKERS, NOT_STATED, STATUSES, WORDS, contradicts
from scoring.reports.structure import Structured, structured
from scoring.variety import Variety

READ_AT_ONCE = 2_000
CALIBRATION_REPORTS = 400
"""So many generated reports calibrate the confidence, which therefore needs no labels."""
LABEL_WEIGHT = 10.0
"""A label on a real report counts as much as this many on generated ones."""
MIXED_FROM = 0.2
"""A report is mixed if a second status has more than this probability."""
HELD_OUT = 4
"""One labelled report in so many calibrates a trained model, and does not train it."""

Reading = tuple[np.ndarray, float, tuple[str, ...]]
"""One marker's uncalibrated probability of each status, the ceiling of the confidence, and the `Evidence`."""


@dataclass(kw_only=True, eq=False)
class ReportDetector(OnePassDetector):
    """Scores a report's marker by how firmly the text contradicts its coded status.

        score = 1 + confidence        if the statuses contradict each other
        score = 1 + confidence / 2    if they do, and either is equivocal
        score = 1 − confidence        otherwise

    The status and its confidence come from the text alone. The data has a row for each marker of a report: `text`,
    `marker` and `coded`, which is a status or "".
    """

    learns = True
    variety = Variety(notable=1.25)
    """The contradictions of one marker with the same two statuses have one cause."""

    @abstractmethod
    def _mention_probabilities(self, reports: Sequence[Structured]) -> np.ndarray:
        """For each mention of these reports, the probability of each status."""

    def _train(self, labelled: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        """Train on some of the labelled items, and return the others for calibration."""
        return labelled

    def fit(self, data: pd.DataFrame, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self:
        self.check_parameters()
        labelled = data.assign(label="" if labels is None else labels.to_numpy())
        self.read_: dict[str, list[Reading]] = {}
        unused = self._train(labelled[labelled["label"] != ""], part_of(progress, 0, 0.9))
        self.scalings_ = self._calibration(unused)
        progress(1)
        return self

    def extract(self, data: pd.DataFrame, progress: Progress = no_progress) -> pd.DataFrame:
        """Each item's `status`, the `confidence` in it, the probability that it is `positive`, and its `Evidence`.

        It is `mixed` if the report also points to another status, and `doubted` if text is unaccounted for.
        """
        readings = self._readings(data, progress)
        raw = _probabilities(readings)
        ceiling = np.array([ceiling for _, ceiling, _ in readings])
        best = raw.argmax(axis=1)
        confidence = raw.max(axis=1, initial=0)
        silent = best == STATUSES.index(NOT_STATED)
        scaled = np.where(silent, self.scalings_[True].applied(confidence), self.scalings_[False].applied(confidence))
        mixed = ~silent & (np.sort(raw[:, :-1], axis=1)[:, -2] > MIXED_FROM)
        # Generated reports never contradict themselves, so calibration is too kind to those that do.
        scaled = np.where(mixed, np.minimum(scaled, confidence), scaled)
        scaled = np.minimum(scaled, ceiling)
        positive = np.where(best == 0, scaled, (1 - scaled) * raw[:, 0] / (1 - confidence).clip(1e-9))
        status = pd.Categorical.from_codes(best, list(STATUSES))
        read = pd.DataFrame({"status": status, "confidence": scaled.round(4), "positive": positive.round(4)})
        found = pd.DataFrame([found for *_, found in readings], columns=list(Evidence._fields), dtype="str")
        return read.assign(mixed=mixed, doubted=ceiling < 1).join(found)

    def assess(self, data: pd.DataFrame) -> Assessment:
        """The details are the `status`, `confidence`, `positive` and `Evidence` of `extract`."""
        read = self.extract(data)
        percents = (100 * read["confidence"]).astype(int)
        columns = [data["marker"], read["status"], data["coded"], percents, read["mixed"], read["doubted"]]
        positions: dict[tuple[Any, ...], int] = {}
        cases = zip(*(column.tolist() for column in columns), strict=True)
        case_of = np.array([positions.setdefault(case, len(positions)) for case in cases], np.intp)
        contradiction = np.array([_contradiction(status, coded) for _, status, coded, *_ in positions])[case_of]
        confidence = read["confidence"]
        scores = np.where(contradiction > 0, 1 + contradiction * confidence, 1 - confidence).round(5)
        explanations = [Explanation((), _reason(*case), cause=_cause(*case)) for case in positions]
        details = {name: read[name].array for name in ("status", "confidence", "positive", *Evidence._fields)}
        return Assessment(scores, explanations, case_of, details)

    def _readings(self, data: pd.DataFrame, progress: Progress = no_progress) -> list[Reading]:
        """Each item's reading. A text is read once, however often it is asked about."""
        texts = data["text"].tolist()
        new = [text for text in dict.fromkeys(texts) if text not in self.read_]
        for start in range(0, len(new), READ_AT_ONCE):
            part = new[start : start + READ_AT_ONCE]
            reports = list(map(structured, part))
            probabilities = combined(reports, self._mention_probabilities(reports))
            self.read_.update(zip(part, map(_readings_of, reports, probabilities), strict=True))
            progress((start + len(part)) / len(new))
        markers = map(MARKERS.index, data["marker"].tolist())
        return [self.read_[text][marker] for text, marker in zip(texts, markers, strict=True)]

    def _calibration(self, labelled: pd.DataFrame) -> dict[bool, Scaling]:
        """One scaling for “not stated”, under True, and one for the other statuses."""
        written = write_reports(CALIBRATION_REPORTS, f"calibration {self.random_state}")
        rows = [(one.text, marker, one.statuses[marker]) for one in written for marker in MARKERS]
        generated = pd.DataFrame(rows, columns=["text", "marker", "label"], dtype=object)
        known = pd.concat([generated, labelled[list(generated)].astype(object)], ignore_index=True)
        weights = np.where(known.index < len(generated), 1, LABEL_WEIGHT)
        raw = _probabilities(self._readings(known))
        statuses = np.array(STATUSES)[raw.argmax(axis=1)]
        right = statuses == known["label"].to_numpy()
        confidence = raw.max(axis=1)
        groups = {silent: (statuses == NOT_STATED) == silent for silent in (False, True)}
        return {silent: Scaling.fit(confidence[own], right[own], weights[own]) for silent, own in groups.items()}

    def _held_out(self, labelled: pd.DataFrame) -> np.ndarray:
        return seeded_hash(hash_texts(labelled["text"]), self.random_state) % np.uint64(HELD_OUT) == 0


def _readings_of(report: Structured, probabilities: np.ndarray) -> list[Reading]:
    statuses = [STATUSES[best] for best in probabilities.argmax(axis=1).tolist()]
    found = [tuple(evidence(report, *each)) for each in zip(MARKERS, statuses, strict=True)]
    return list(zip(probabilities, ceilings(report, statuses), found, strict=True))


def _probabilities(readings: list[Reading]) -> np.ndarray:
    return np.array([probabilities for probabilities, *_ in readings]).reshape(-1, len(STATUSES))


def _contradiction(status: str, coded: str) -> float:
    """How strongly a status contradicts the coded one: 0, 1, or a half if either is equivocal."""
    return contradicts(status, coded) * (0.5 if EQUIVOCAL in (status, coded) else 1)


def _cause(marker: str, status: str, coded: str, _percent: int, mixed: bool, doubted: bool) -> str:
    """A report whose reading is in doubt must be read alone, so it is kept out of an answer in bulk."""
    return "" if mixed or doubted else f"{marker} {status} {coded}"


def _reason(marker: str, status: str, coded: str, percent: int, mixed: bool, doubted: bool) -> Message:
    values = {"marker": marker.upper(), "status": WORDS[status], "percent": percent}
    sentences = [Message("%(marker)s reads as %(status)s, with a confidence of %(percent)s%%.", **values)]
    if contradicts(status, coded):
        sentences.append(Message("The registry has it as %(coded)s.", coded=WORDS[coded]))
    if mixed:
        sentences.append(Message("The report also points to another status."))
    elif doubted:
        sentences.append(Message("The report holds something that this reading does not account for."))
    return Message("%(text)s", text=sentences)
