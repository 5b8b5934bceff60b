"""What all forms of relation share."""

import hashlib
import json
from typing import ClassVar, NamedTuple

import numpy as np
from msgspec import Struct

from scoring.messages import Message
from scoring.records.relations.variables import Variable, Variables

CULPRIT = 1.0
PARTNER = 0.8
"""A column that determines another is a little less often the wrong one, since not every change of it shows."""


class Check(NamedTuple):
    """What a relation says of each record."""

    firmness: np.ndarray
    """The log-odds against an exception such as this record would be, or 0 where the relation does not apply."""
    is_broken: np.ndarray
    case: np.ndarray
    """Which of the relation's cases applies."""

    @classmethod
    def uniform(cls, firmness: np.ndarray | float, applies: np.ndarray, is_broken: np.ndarray) -> "Check":
        return cls(np.where(applies, firmness, 0), applies & is_broken, np.zeros(len(applies), np.int8))


class Relation(Struct, frozen=True, kw_only=True, tag=str.lower, tag_field="form"):
    """Something that holds in a table almost without exception. It is plain data, which msgspec can encode."""

    vouches: ClassVar[float] = 0
    """How much keeping to the relation speaks for a `CULPRIT`'s value: 1 if no other value would have kept to it."""

    columns: tuple[str, ...]
    records: int
    """How many records of the table it applies to. It never applies where one of its values is missing."""
    exceptions: int
    excused: tuple[tuple[str, str], ...] = ()
    """The groups of records that have codes of their own in the last column, each as a column and its value."""

    @property
    def form(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def key(self) -> str:
        """A name that depends on the form and the columns alone, and so is the same in the next extract."""
        return f"{self.form}-{hashlib.sha256(json.dumps(self.columns).encode()).hexdigest()[:16]}"

    @property
    def holding(self) -> int:
        return self.records - self.exceptions

    @property
    def suspects(self) -> dict[str, float]:
        """The columns that an exception casts doubt on, with their weights, the likeliest first."""
        return dict.fromkeys(self.columns, CULPRIT)

    def suspects_in(self, case: int) -> dict[str, float]:
        """The same for an exception of this case."""
        return self.suspects

    def describe(self) -> Message:
        """The relation in plain words, with its counts."""
        raise NotImplementedError

    def check(self, variables: Variables) -> Check:
        raise NotImplementedError

    def may_be_local(self, variable: Variable) -> np.ndarray:
        """Whether each record's value in the last column may be a code that only one group of records uses."""
        return np.zeros(len(variable.codes), bool)

    def is_excused(self, variables: Variables) -> np.ndarray:
        """Whether each record has one of its group's own codes."""
        variable = variables[self.columns[-1]]
        if not self.excused:
            return np.zeros(len(variable.codes), bool)
        in_group = np.logical_or.reduce([variables[name].positions_in([value]) == 0 for name, value in self.excused])
        return in_group & self.may_be_local(variable)

    def check_with_excuses(self, variables: Variables) -> Check:
        check = self.check(variables)
        return check._replace(is_broken=check.is_broken & ~self.is_excused(variables))

    def reason(self, variables: Variables, row: int, case: int) -> Message:
        """Why a record is an exception, with its own values and counts that the table bears out."""
        raise NotImplementedError

    def fitting(self, variables: Variables, row: int, case: int, column: str) -> str:
        """The one value of the column with which the record would keep to the relation, or ""."""
        return ""
