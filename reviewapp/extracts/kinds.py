"""What a kind tells the pages. Each `kind.py` in `reviewapp/kinds` registers one here; no stage imports it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NotRequired, TypedDict, TypeVar

import numpy as np
import pandas as pd
from django import forms
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.importer import Importer
from scoring.dataset import Dataset
from scoring.detector import Detector
from scoring.fault_patterns import Cause
from scoring.rule_count import RuleCount
from scoring.values import cells
from scoring.values.codes import value_key

if TYPE_CHECKING:
    from reviewapp.extracts.data import ExtractData
    from reviewapp.extracts.index import StoredIndex
    from reviewapp.extracts.models import Extract, SourceSettings
    from reviewapp.jobs.running import Run

KINDS: dict[str, "Kind"] = {}

Text = str | Promise
MOST_LOCATORS = 10


@dataclass(frozen=True)
class Answer:
    code: str
    label: Text
    key: str
    outcome: Literal["finding", "clear", "unsure"]


PLAUSIBILITY_QUESTION = _("Is this item plausible?")
PLAUSIBILITY = (
    Answer("plausible", _("Plausible"), "1", "clear"),
    Answer("implausible", _("Implausible"), "2", "finding"),
    Answer("unsure", _("Unsure"), "3", "unsure"),
)


class Shown(TypedDict):
    """One thing that an expert sees of an item, and can mark as being at fault."""

    name: str
    value: Any


ShownT = TypeVar("ShownT", bound=Shown)


class Presented(Shown):
    label: str
    """What the value means, where a code list says."""
    missing: bool
    group: str
    title: NotRequired[str]
    """What the field holds, where its name does not say."""
    line: NotRequired[dict[str, str] | None]
    """The `title` and `text` of what it forms with its neighbours, such as a TNM."""
    core: NotRequired[bool]
    """Whether a wide item shows it at first. It must follow from the settings alone, to hint at nothing in a study."""


def listable(fields: Sequence[ShownT]) -> list[ShownT]:
    """The fields that fit in a list or a table. Any other, such as a series, is for the kind's own template."""
    return [entry for entry in fields if not isinstance(entry["value"], list | dict)]


def only_fields(shown: Sequence[ShownT], fields: Collection[str] | None) -> list[ShownT]:
    """The entries of these fields. None stands for all."""
    return [entry for entry in shown if fields is None or entry["name"] in fields]


class Pair(NamedTuple):
    """The rows of two items that fail a rule together, the lower first."""

    first: int
    second: int
    rule: str


class Objection(NamedTuple):
    """A finding as its reporter is told it, where it is about no field that the expert saw."""

    values: dict[str, str]
    why: str
    proposed: dict[str, str]


class Prepared(NamedTuple):
    detector: Detector
    shaped_by: Sequence[str] = ()
    """The fingerprints of the items whose verdicts shaped the detector or its rules."""
    own_rules: Sequence[Mapping[str, Any]] = ()
    """The source's rules that it runs: each one's `message`, `severity`, and `conditions` as stored Messages."""
    recorded: Mapping[str, str] = {}
    """What the server's own settings gave the detector. The ranking keeps it with its parameters."""
    rule_count: RuleCount | None = None
    """For a kind that has rules, how many of them the detector runs."""


@dataclass(frozen=True)
class Preset:
    """A published study design: its detectors with their parameters, and the size of each sample."""

    label: Text
    description: Text
    detectors: Mapping[str, Mapping[str, Any]]
    size: int
    distinct: bool = True
    """Whether its population keeps only one of the items that are equal in every variable."""


class Demo(NamedTuple):
    files: Mapping[str, pd.DataFrame]
    """Simulated tables, by file name."""
    truth: Mapping[str, str]
    """The code of the right answer, by each item's `source_id`."""
    details: Mapping[str, Mapping[str, str]] = {}
    """What goes with that answer in the kind's `detail_fields`."""


@dataclass(frozen=True, kw_only=True)
class Kind:
    """What the pages add to a kind's `Dataset`. By default an expert is shown an item's attributes."""

    dataset_type: type[Dataset]
    question: Text = PLAUSIBILITY_QUESTION
    answers: Sequence[Answer] = PLAUSIBILITY
    ranks_in_parts: bool = False
    """Whether its detectors take a frame and `scoring.storing` holds each, so that workers can share a ranking."""
    shows_rows_alone: bool = False
    """Whether `show` gives just the rows' `written` values. If not, each ranking stores what its pages show."""
    is_known_by_values: bool = True
    """Whether the `written` fields tell an item from others. If not, a renumbered one is found by `keys_without_id`."""
    importer_type: type[Importer] = Importer
    presets: Mapping[str, Preset] = field(default_factory=dict)
    detail_fields: Mapping[str, forms.Field] = field(default_factory=dict)
    """What else an expert records with a verdict, such as a date. An answer in bulk does not repeat them."""
    finding_is: Text = ""
    """A sentence that says what a finding is, where that depends on more than the answer."""
    coded_field: str = ""
    """The attribute that an answer is compared with. When it changes, the answer stays and its outcome follows."""
    growing_fields: Collection[str] = ()
    """The suspect fields that no delivery changes, but that one can add to. `has_grown` tells."""
    likeness_rules: Collection[str] = ()
    """The rules whose `pairs` rest on shown values alone, and on how rare those are."""
    partner_labels: Mapping[str, str] = field(default_factory=dict)
    """For each rule of its `pairs`, the words before the other item's name in a correction list."""
    demo: Callable[[], Demo] | None = None
    item_template: str = "review/_fields.html"
    stylesheet: str = ""
    """The static file that the item template needs."""
    tabs: Sequence[tuple[Text, str]] = ()
    """An analyst's further pages about an extract: a label, and a route that takes the extract's id."""
    quality_pages: Sequence[tuple[Text, str]] = ()
    """Such pages that come first under Data quality."""
    delivered_route: str = ""
    """Of the page that lists the items that a delivery added, changed or dropped, by its option `difference`."""
    glance_template: str = ""
    """Opens the overview of an `extract` for a `user`."""
    admin_pages: Sequence[tuple[Text, str]] = ()
    """An admin's pages that serve all sources of the kind: a label, and a route without arguments."""
    rule_route: str = ""
    """Makes a rule of a pattern of findings. It takes the ids of the extract and of the pattern."""

    @property
    def name(self) -> str:
        return self.dataset_type.name

    @property
    def label(self) -> Text:
        return _(self.dataset_type.label)

    @property
    def detectors(self) -> Mapping[str, type[Detector]]:
        return self.dataset_type.detectors

    @cached_property
    def importer(self) -> Importer:
        return self.importer_type(self.dataset_type)

    def answer(self, code: str) -> Answer | None:
        return next((answer for answer in self.answers if answer.code == code), None)

    def best_detector(self, extract: "Extract") -> str:
        """The default for this extract, which may bring labels that another detector needs."""
        return self.dataset_type.default_detector

    def fitted_details(self, details: dict[str, str], answer: str, shown: Sequence[Shown]) -> dict[str, str]:
        """The cleaned `detail_fields` as they are stored. Raises `InputError` for one that the item rules out."""
        return details

    def conceal(self, data: "ExtractData", rows: np.ndarray) -> list[Any]:
        """For each of these items, as JSON, what `outcome` needs to know and no expert is shown."""
        return [None] * len(rows)

    def outcome(self, answer: Answer, concealed: Any) -> str:
        """Whether the answer is a finding may depend on the item, as when it is compared with a coded value."""
        return answer.outcome

    def recoded(self, concealed: Any, coded: str) -> Any:
        """What `conceal` would give for the item, now that its `coded_field` has this value."""
        return concealed

    def concerned_fields(self, named: Sequence[str]) -> list[str]:
        """The fields that a verdict stands or falls with, given those that were marked or suspected."""
        return list(named)

    def written(self, index: "StoredIndex", rows: np.ndarray, fields: Collection[str] | None) -> pd.DataFrame:
        """The text that is compared between extracts: of those of the fields that the extract has, or of all."""
        return index.attribute_fields(rows, fields)

    def has_grown(self, answer: str, then: list[Shown], now: list[Shown], fields: Collection[str]) -> bool:
        """Whether these `growing_fields` have gained something since the answer that puts it in doubt."""
        return False

    def meaning_of(self, settings: "SourceSettings", name: str, written: str) -> str:
        """What all ways of writing this value of the field have in common."""
        return value_key(written)

    def follow_up_fields(self, settings: "SourceSettings") -> set[str]:
        """The fields that change in the ordinary course, and so do not help to know a record without an id again."""
        return set()

    def correction(self, answer: str, concealed: Any) -> dict[str, str]:
        """What the registry needs to know of a finding, beyond the values that were shown."""
        return {}

    def objection(self, answer: Answer, concealed: Any, details: Mapping[str, str]) -> Objection | None:
        return None

    def locators(self, index: "StoredIndex", rows: np.ndarray) -> pd.DataFrame:
        """The text, beside the id, by which a reporter finds these items in their own system."""
        return index.attributes_at(rows, index.columns[:MOST_LOCATORS])

    def patient_ids(self, index: "StoredIndex") -> pd.Series | None:
        """Each item's patient, as among its `locators`. None if the table names none, or an item is a patient."""
        return None

    def has_ids(self, settings: "SourceSettings") -> bool:
        """Whether an item keeps its `source_id` from one extract to the next."""
        return self.dataset_type.has_ids(self.importer.parse(settings.values))

    def id_columns(self, settings: "SourceSettings") -> tuple[str, ...]:
        """The user's columns that each item's `source_id` is made of."""
        return self.dataset_type.id_columns(self.importer.parse(settings.values))

    def keys_without_id(self, index: "StoredIndex") -> np.ndarray:
        """A 64-bit key of each item that stays the same when the source numbers its items anew."""
        return index.fingerprints

    def naming_fields(self, settings: "SourceSettings") -> set[str]:
        """Where items have no ids, the `written` fields that together name one, whatever else changes."""
        return set()

    def successor_rows(self, index: "StoredIndex", extract_id: int, rows: Sequence[int]) -> dict[int, int]:
        """The rows here of those items of another extract whose id has changed with a correction, by their rows."""
        return {}

    def former_ids(self, index: "StoredIndex", former: "SourceSettings") -> pd.Series | None:
        """Each item's id under other settings of the source, if those took it from other columns that it has."""
        return None

    def usual_reporter_column(self, settings: "SourceSettings") -> str:
        """The column that says who reported an item, unless an analyst has chosen another."""
        return self.dataset_type.reporter_column(self.importer.parse(settings.values))

    def hidden_columns(self, settings: "SourceSettings") -> list[str]:
        """The columns that are stored, but that no expert is shown."""
        return [name] if (name := self.usual_reporter_column(settings)) else []

    def hidden_values(self, data: "ExtractData", column: str) -> pd.Series:
        """Each item's value in one of the `hidden_columns`, spelled as that of an attribute would be."""
        return pd.Series(cells.codes(data.dataset.reporters()))

    def as_written(self, data: "ExtractData", attribute: str) -> pd.Series | None:
        """Each item's value of this attribute as the file has it, where `attributes` gives it in another spelling."""
        return None

    def show(self, data: "ExtractData", rows: np.ndarray) -> list[list[Shown]]:
        """All that an expert sees of each of these items, as JSON."""
        items = data.attributes.iloc[rows].to_dict("records")
        return [[Shown(name=str(name), value=value) for name, value in item.items()] for item in items]

    def core_fields(self, settings: "SourceSettings") -> set[str] | None:
        """What a list shows of a wide item, besides its suspect fields. None where items are not wide."""
        return None

    def show_fields(self, data: "ExtractData", rows: np.ndarray, fields: Collection[str]) -> list[list[Shown]]:
        """As `show`, but only these fields."""
        return [only_fields(shown, fields) for shown in self.show(data, rows)]

    def present(self, shown: list[Shown], settings: "SourceSettings") -> list[Presented]:
        """Label and group what is shown, in the reader's language. It reads no file."""
        return [Presented(**entry, label="", missing=entry["value"] == "", group="") for entry in shown]

    def gist(self, values: Mapping[str, Any], reason: str) -> list[str]:
        """The lines that an expert needs, beyond the `listable` of its shown values, to judge an item in bulk."""
        return []

    def withheld(self, settings: "SourceSettings") -> set[str]:
        """The fields that these settings show, but an admin has hidden since. `present` leaves them out."""
        return set()

    def prepare(self, name: str, parameters: Mapping[str, Any], settings: "SourceSettings", seed: int) -> Prepared:
        return Prepared(self.dataset_type.build_detector(name, parameters, self.importer.parse(settings.values), seed))

    def rule_count(self, extract: "Extract") -> RuleCount | None:
        """How many rules `rule_failures` runs. None for a kind that has no rules."""
        return None

    def rule_failures(self, extract: "Extract") -> dict[str, np.ndarray]:
        """The rows that fail each rule, by its message in the reader's language."""
        return {}

    def pairs(self, index: "StoredIndex") -> list[Pair]:
        """The pairs of items that fail any of the kind's rules on two items."""
        return []

    def recall(self, data: "ExtractData", index: "StoredIndex") -> None:
        """Give the data set what was found in it at import, so that a ranking need not find it again."""

    def broken_rules(self, index: "StoredIndex") -> Iterable[Cause]:
        """The rules on single items that are worth asking about, each with the items that fail it."""
        return ()

    def fault_causes(self, index: "StoredIndex") -> Iterable[Cause]:
        """What items are known to break, by which findings are grouped before their values are looked at."""
        return self.broken_rules(index)

    def keep_learned(self, run: "Run", extract: "Extract", detector: Detector) -> None:
        """Store what a ranking's detector has learned from the whole extract, for the kind's own pages."""

    def with_results(self, scores: pd.DataFrame, detector: Detector, data: "ExtractData") -> pd.DataFrame:
        """A ranking's scores as they are stored. A kind may add columns, and the fitted model as JSON in `attrs`."""
        return scores


def register(kind: Kind) -> None:
    KINDS[kind.name] = kind
