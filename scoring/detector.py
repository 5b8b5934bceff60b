"""What every detector of every kind offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar, NamedTuple, Self, get_type_hints

import msgspec
import numpy as np
import pandas as pd

from scoring.messages import InputError, Message
from scoring.progress import Progress, no_progress


class Explanation(NamedTuple):
    fields: tuple[str, ...]
    """The suspect columns, worst first."""
    reason: Message


def parameter(default: Any, label: str) -> Any:
    """A setting that users may change on a page, in the API or with `--set`. Bounds go in `Annotated[..., Meta()]`."""
    return field(default=default, metadata={"label": label})


@dataclass(kw_only=True, eq=False)
class Detector(ABC):
    """Follows scikit-learn's conventions: the constructor only stores, and learned attributes end in `_`.

    A score depends only on the fitted model and the item's group, an unseen value gets a score and no error, and
    `random_state` is the only randomness.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    description: ClassVar[str]
    version: ClassVar[int] = 1
    """Raised whenever the same input and parameters give other scores."""
    learns: ClassVar[bool] = False
    """Whether `fit` uses `labels`: each item's answer code where one is known, else ""."""
    quick: ClassVar[bool] = False
    """Whether it takes only seconds for tens of thousands of items, whatever its parameters."""

    random_state: int = 0

    @abstractmethod
    def fit(self, data: Any, labels: pd.Series | None = None, *, progress: Progress = no_progress) -> Self: ...

    @abstractmethod
    def anomaly_score(self, data: Any) -> np.ndarray:
        """One finite score for each item. Higher is more suspicious."""

    @abstractmethod
    def explain(self, data: Any) -> list[Explanation]:
        """One explanation for each item."""

    def scored_and_explained(self, data: Any) -> tuple[np.ndarray, list[Explanation]]:
        """A detector that can give both from one pass overrides this."""
        return self.anomaly_score(data), self.explain(data)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}

    def set_params(self, **values: Any) -> Self:
        if unknown := values.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {min(unknown)!r}.")
        vars(self).update(values)
        return self

    def check_parameters(self) -> None:
        """For the start of `fit`, since the constructor takes anything."""
        self.checked_parameters({name: getattr(self, name) for name in self.parameters()})

    @classmethod
    def parameters(cls) -> dict[str, Field[Any]]:
        return {setting.name: setting for setting in fields(cls) if "label" in setting.metadata}

    @classmethod
    def checked_parameters(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every parameter with its value: the given ones converted from text and checked, the others at default."""
        known = cls.parameters()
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


def detector_named(detectors: Mapping[str, type[Detector]], name: str) -> type[Detector]:
    if name not in detectors:
        raise InputError("There is no detector “%(name)s”. Choose from: %(known)s.", name=name, known=list(detectors))
    return detectors[name]
