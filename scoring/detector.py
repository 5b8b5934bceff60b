"""The contract of every detector, of every kind."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields, replace
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, ClassVar, Self, get_type_hints

import msgspec
import numpy as np
import pandas as pd

from scoring.messages import InputError, Message
from scoring.progress import Progress, no_progress
from scoring.variety import Variety


@dataclass(frozen=True, slots=True)
class Explanation:
    """Why an item is suspected. It unpacks as `fields, reason`."""

    fields: tuple[str, ...]
    """The suspect columns, worst first."""
    reason: Message
    proposed: tuple[tuple[str, str], ...] = ()
    """Suspect columns with the value that would fit, where one is clear."""
    cause: str = ""
    """What the items of one systematic fault share. It is only compared, never shown."""

    def __iter__(self) -> Iterator[Any]:
        return iter((self.fields, self.reason))

    def with_fields_renamed(self, names: Mapping[str, str]) -> Self:
        """A renamed field is a part of its column, so what is proposed for it is no value of that column."""
        if names.keys().isdisjoint(self.fields):
            return self
        fields = tuple(dict.fromkeys(names.get(name, name) for name in self.fields))
        return replace(self, fields=fields, proposed=tuple(pair for pair in self.proposed if pair[0] not in names))


@dataclass(frozen=True)
class Assessment:
    """All that a detector says of some items. Many items share an explanation, which is then held only once."""

    scores: np.ndarray
    explanations: Sequence[Explanation]
    explanation_of: np.ndarray
    """Each item's position in `explanations`."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """Further results, such as `flagged` or `status`: columns with a value for each item."""

    @classmethod
    def of(cls, scores: np.ndarray, explanations: Sequence[Explanation]) -> Self:
        """Build the assessment from a score and an explanation for each item."""
        identities = np.fromiter(map(id, explanations), np.int64, len(explanations))
        _, examples, explanation_of = np.unique(identities, return_index=True, return_inverse=True)
        return cls(scores, [explanations[position] for position in examples.tolist()], explanation_of)

    def with_fields_renamed(self, names: Mapping[str, str]) -> Self:
        return replace(self, explanations=[e.with_fields_renamed(names) for e in self.explanations]) if names else self

    def item_explanations(self) -> list[Explanation]:
        return [self.explanations[position] for position in self.explanation_of.tolist()]


def parameter(default: Any, label: str, *, local: bool = False) -> Any:
    """A setting that users may change on a page, in the API or with `--set`. Bounds go in `Annotated[..., Meta()]`.

    A `local` parameter reaches this machine's files or network, so no page or API request can set it.
    """
    return field(default=default, metadata={"label": label, "local": local})


@dataclass(kw_only=True, eq=False)
class Detector(ABC):
    """A detector gives each item a score and an explanation. Callers get both from `assess`.

    It follows scikit-learn's conventions: the constructor only stores, and learned attributes end in `_`. A score
    depends only on the fitted model and the item's group, an unseen value gets a score and no error, and
    `random_state` is the only randomness.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    description: ClassVar[str]
    version: ClassVar[int] = 1
    """Raised whenever the same input and parameters give other scores."""
    learns: ClassVar[bool] = False
    """Whether `fit` uses `labels`: each item's answer code where one is known, else ""."""
    quick_cells: ClassVar[int] = 0
    """How many cells, rows times columns, it ranks in a few seconds, whatever its parameters."""
    variety: ClassVar[Variety | None] = None
    """Set if its explanations name each systematic fault's `cause`, so that a `Ranker` can vary the first places."""
    takes: ClassVar[str] = ""
    """The form of its data, where its kind offers several."""

    random_state: int = 0

    @abstractmethod
    def fit(self, data: Any, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self: ...

    @abstractmethod
    def anomaly_score(self, data: Any) -> np.ndarray:
        """One finite score for each item. Higher is more suspicious."""

    @abstractmethod
    def explain(self, data: Any) -> list[Explanation]:
        """One explanation for each item."""

    def assess(self, data: Any) -> Assessment:
        return Assessment.of(self.anomaly_score(data), self.explain(data))

    def scored_and_explained(self, data: Any) -> tuple[np.ndarray, list[Explanation]]:
        """The scores and explanations of `assess`, one of each for each item."""
        assessment = self.assess(data)
        return assessment.scores, assessment.item_explanations()

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}

    def set_params(self, **values: Any) -> Self:
        if unknown := values.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {min(unknown)!r}.")
        vars(self).update(values)
        return self

    def check_parameters(self) -> None:
        """Refuse invalid parameters. `fit` calls this first, since the constructor takes anything."""
        self.checked_parameters({name: getattr(self, name) for name in self.parameters()})

    @classmethod
    def build(cls, parameters: Mapping[str, Any], seed: int, **context: Any) -> Self:
        """Build a detector from a user's parameters, and from those entries of `context` that it has a field for."""
        wanted = {setting.name: context[setting.name] for setting in fields(cls) if setting.name in context}
        return cls(random_state=seed, **cls.checked_parameters(parameters, local=True) | wanted)

    @classmethod
    def parameters(cls, *, local: bool = False) -> dict[str, Field[Any]]:
        """The fields that users may set, with or without the `local` ones."""
        offered = [setting for setting in fields(cls) if "label" in setting.metadata]
        return {setting.name: setting for setting in offered if local or not setting.metadata["local"]}

    @classmethod
    def checked_parameters(cls, given: Mapping[str, Any], *, local: bool = False) -> dict[str, Any]:
        """Every parameter with its value: the given ones converted from text and checked, the others at default."""
        known = cls.parameters(local=local)
        types = get_type_hints(cls, include_extras=True)
        checked = {name: setting.default for name, setting in known.items()}
        for name, value in given.items():
            if name not in known:
                raise InputError(
                    "%(detector)s has no parameter “%(name)s”. It has: %(known)s.",
                    detector=cls.name,
                    name=name,
                    known=list(known) or "–",
                )
            try:
                plain = value.item() if isinstance(value, np.generic) else value
                checked[name] = msgspec.convert(plain, types[name], strict=False)
            except msgspec.ValidationError as error:
                raise InputError("The parameter “%(name)s” is not valid: %(why)s.", name=name, why=str(error)) from None
        return checked


class OnePassDetector(Detector):
    """A detector that finds its reasons while it scores, and so implements `assess` in place of the other two."""

    @abstractmethod
    def assess(self, data: Any) -> Assessment: ...

    def anomaly_score(self, data: Any) -> np.ndarray:
        return self.assess(data).scores

    def explain(self, data: Any) -> list[Explanation]:
        return self.assess(data).item_explanations()


def detector_named(detectors: Mapping[str, type[Detector]], name: str) -> type[Detector]:
    if name not in detectors:
        raise InputError("There is no detector “%(name)s”. Choose from: %(known)s.", name=name, known=list(detectors))
    return detectors[name]


def with_plugins(package: str, *built_in: type[Detector]) -> dict[str, type[Detector]]:
    """A kind's detectors by name: the built-in ones, and the `DETECTOR` of each module in the package of plugins."""
    modules = iter_modules(import_module(package).__path__)
    added = [import_module(f"{package}.{module.name}").DETECTOR for module in modules]
    return {detector.name: detector for detector in (*built_in, *added)}
