"""How a kind of data is declared: once, for the command, for Python and for the pages."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any, ClassVar, Generic, Self, TypeVar

import msgspec
import numpy as np
import pandas as pd

from scoring.delivery import Frames, Merged, Naming, merge
from scoring.detector import Detector, detector_named
from scoring.learning import Learner
from scoring.learning.traits import Traits, learner_of_traits
from scoring.messages import InputError, Message, translatable
from scoring.omop import Cdm, Export, read_export
from scoring.oncology.sites import PAPER_SITES, Sites
from scoring.order import item_keys
from scoring.partners import Partners
from scoring.progress import Progress
from scoring.reading import Limits, ReadOptions, Table, read_table
from scoring.reading.several import joined, read_files
from scoring.values.roles import Columns, Roles, described

SettingsT = TypeVar("SettingsT", bound=msgspec.Struct)

Tables = Mapping[str, Table]
"""Text as it was read: by the name of its file, or after `Dataset.arrange` by the kind's own name for it."""
Choices = Mapping[str, Any]
"""The settings that a user has chosen, by their names in `--set`. The column of `--id` is under "id"."""

UPLOADED = "uploaded"
NOTES = "notes"
MISFIT = translatable("The given settings do not fit the file. %(why)s")
OTHER_COLUMNS = Message("The columns differ from those of the source’s last extract.")
_MOST_LEFT_OUT = translatable(
    "Most rows can’t be used: %(count)s of %(all)s. %(causes)s Check which column plays which role."
)


class NoSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Dataset(ABC, Generic[SettingsT]):
    """A subclass declares a kind, and an instance is one data set of that kind under its settings.

    Files become a data set through the class methods `read`, `arrange`, `propose` and `keep`, in that order.
    By default each file is a table that is kept as it is, and there are no settings.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    detectors: ClassVar[Mapping[str, type[Detector]]]
    default_detector: ClassVar[str]
    """Empty for a kind whose `best_detector` depends on the data."""
    settings_type: ClassVar[Any] = NoSettings
    """A msgspec struct. The API gives and takes it as JSON, and a source stores it so."""
    output: ClassVar[Sequence[str]] = ("reason",)
    """The columns of a ranked table after `id`, `rank` and `score`. One that a detector does not give is left out."""
    limits: ClassVar[Limits] = Limits()
    omop_tables: ClassVar[Sequence[str]] = ()
    """The tables of OMOP that the kind is read from, besides `person` and `concept`. `from_omop` receives them."""
    assessed_at_once: ClassVar[int | None] = None
    """How many items `score_files` gives a detector at a time, where all at once would take too much memory."""

    harmless_changes: Sequence[Message] = ()
    """How the files differ from the settings that were given to `load`."""

    def __init__(self, frames: Frames, settings: SettingsT, sites: Sites = PAPER_SITES) -> None:
        self.frames = frames
        self.settings = settings
        self.sites = sites

    # From files to a data set

    @classmethod
    def read(
        cls, files: Mapping[str, Path], options: ReadOptions, progress: Progress, *, name_in_errors: bool
    ) -> dict[str, Table]:
        """The files' tables, each under the name by which its rows are accounted for."""
        if not cls.omop_tables:
            return cls.combine_files(read_files(files, cls.read_file, options, progress, name_in_errors=name_in_errors))
        export = read_export(files, cls.omop_tables, options, cls.limits, progress) or Export(
            read_files(files, cls.read_file, options, progress, name_in_errors=name_in_errors)
        )
        cdm = Cdm.among(export, cls.omop_tables)
        return cls.from_omop(cdm) if cdm else cls.combine_files(export.tables)

    @classmethod
    def from_omop(cls, cdm: Cdm) -> dict[str, Table]:
        """The tables that `arrange` gets in place of OMOP's."""
        return {"OMOP": cdm.entries(cls.omop_tables)}

    @classmethod
    def read_file(cls, name: str, path: Path, options: ReadOptions, progress: Progress) -> Table:
        return read_table(path, options, progress=progress, limits=cls.limits)

    @classmethod
    def combine_files(cls, files: Tables) -> dict[str, Table]:
        """Make one table, with one report, of files that can be accounted for only together."""
        return dict(files)

    @classmethod
    def arrange(cls, files: Tables) -> dict[str, Table]:
        """Give the files' tables the kind's own names, and join those that are parts of one."""
        parts: dict[str, dict[str, Table]] = {}
        for name, table in files.items():
            parts.setdefault(PurePath(name).stem, {})[name] = table
        return {stem: joined(tables) for stem, tables in parts.items()}

    @classmethod
    def is_setting(cls, name: str) -> bool:
        """Whether this name in `--set` belongs to the kind's `Choices`. Any other is a parameter of the detector."""
        return False

    @classmethod
    def propose(cls, tables: Tables, choices: Choices) -> SettingsT:
        """Propose settings for a source's first files. What the user has chosen comes first."""
        return cls.settings_type()

    @classmethod
    def carry_over(cls, tables: Tables, previous: SettingsT) -> tuple[SettingsT, list[Message]]:
        """Fit a source's settings to its next files, and say what had to change. An admin confirms any change."""
        return previous, []

    @classmethod
    def check_change(cls, new: SettingsT, current: SettingsT, *, imported: bool) -> None:
        """Refuse settings that can't replace the `current` ones, before or after the tables were `imported`."""

    @classmethod
    def keep(cls, tables: Tables, settings: SettingsT) -> dict[str, pd.DataFrame]:
        """Turn the tables into the frames that the data set keeps."""
        return {name: table.frame for name, table in tables.items()}

    @classmethod
    def rows_left_out(cls, file: str, table: Table, settings: SettingsT) -> int:
        """How many rows of one file `keep` can't use, for the import report. The `notes` give the causes."""
        return 0

    @classmethod
    def fit_given(cls, tables: Tables, given: SettingsT) -> tuple[SettingsT, list[Message]]:
        """Carry over settings that were made for other files, and name the causes if they don't fit as they are."""
        cls.check_change(given, given, imported=False)
        settings, changes = cls.carry_over(tables, given)
        if OTHER_COLUMNS in changes:
            try:
                cls.keep(tables, given)
            except InputError as error:
                changes = [error.message if change == OTHER_COLUMNS else change for change in changes]
        return settings, changes

    @classmethod
    def is_harmless(cls, change: Message) -> bool:
        """Whether files can be ranked in spite of this cause from `fit_given`, where nobody is there to confirm it."""
        return False

    @classmethod
    def with_id_column(cls, settings: SettingsT, name: str) -> SettingsT:
        """Given settings, with the column of `--id` in place of their own."""
        return settings

    @classmethod
    def load(cls, files: Tables, choices: Choices, given: SettingsT | None = None) -> Self:
        """Make the data set that an upload of these files makes, with its proposed settings or the `given` ones."""
        tables = cls.arrange(files)
        changes: list[Message] = []
        if given is None:
            settings = cls.propose(tables, choices)
        else:
            given = cls.with_id_column(given, choices["id"]) if choices.get("id") else given
            settings, changes = cls.fit_given(tables, given)
            if not all(map(cls.is_harmless, changes)):
                raise InputError(MISFIT, why=changes)
        dataset = cls(cls.keep(tables, settings), settings)
        dataset.harmless_changes = changes
        return dataset

    def load_new(self, files: Tables, choices: Choices, *, same_settings: bool = False) -> Self:
        """Make a data set for a detector that is fitted on this one. Its files may lack the columns of the labels."""
        carried = self.carry_over(self.arrange(files), self.settings)[0] if same_settings else None
        return self.load(files, choices, carried)

    def describe_reading(self) -> Iterable[Message]:
        """Say how the columns were read. The command prints this, where the pages show a form."""
        return ()

    def notes(self) -> list[Message]:
        """What a user should know about the values under these settings."""
        return []

    def obstacle(self) -> Message | None:
        """Why a ranking of this data set would be a success on nothing. The command stops, and an upload waits."""
        return None

    # Additions

    @classmethod
    def naming(cls, settings: SettingsT) -> Naming | None:
        """What names the kept rows in every delivery. Without it, a source takes no additions."""
        return None

    def fit_additions(self, tables: Tables, settings: SettingsT) -> tuple[Tables, SettingsT, list[str], list[Message]]:
        """Prepare additions to this data set, and its source's settings, for `carry_over`.

        Also gives the columns that the files lack, and what an admin is to confirm.
        """
        return tables, settings, [], []

    def with_additions(self, additions: Frames, settings: SettingsT, lacking: Collection[str] = ()) -> Merged:
        """Merge what `keep` made of new and changed records under these settings into this data set's frames."""
        return merge(self.naming(settings), self.frames, additions, lacking)

    # Items

    @abstractmethod
    def list_items(self) -> pd.DataFrame:
        """A row for each item: `source_id`, `site` (a slug), and the 64-bit keys `group` and `fingerprint`.

        Twins have one fingerprint. A group is the patient, where there is one.
        """

    @cached_property
    def items(self) -> pd.DataFrame:
        return self.list_items()

    @classmethod
    def has_ids(cls, settings: SettingsT) -> bool:
        """Whether an item keeps its `source_id` from one delivery to the next."""
        return True

    @classmethod
    def id_columns(cls, settings: SettingsT) -> tuple[str, ...]:
        """The user's columns that `source_id` is made of. Under other ones, an id may name another item."""
        return ()

    def tie_keys(self) -> np.ndarray:
        """A 64-bit key for each item, which orders equal scores. It must not depend on the order of the file."""
        return item_keys(self.items)

    @abstractmethod
    def variables(self) -> pd.DataFrame:
        """Each item's categorical variables, whose distributions a study compares."""

    def attributes(self) -> pd.DataFrame:
        """Each item's unbinned text values, to filter and split by. Missing is ""."""
        return self.variables()

    @classmethod
    def reporter_column(cls, settings: SettingsT) -> str:
        """The user's column that says who reported each item, such as a hospital. Empty if there is none."""
        return ""

    def reporters(self) -> pd.Series:
        """Each item's text in the `reporter_column`, for a kind whose `attributes` lack it. No expert is shown it."""
        raise NotImplementedError

    # Detectors

    def best_detector(self) -> str:
        return self.default_detector

    @classmethod
    def given_rules(cls, file: IO[bytes], detector_name: str) -> dict[str, Any]:
        """Read a file of rules as the `context` of that detector."""
        raise InputError("Only records and observations take a file of rules.")

    @classmethod
    def build_detector(
        cls, name: str, parameters: Mapping[str, Any], settings: SettingsT, seed: int, **context: Any
    ) -> Detector:
        """Build the named detector. It gets `settings` and each entry of `context` if it has a field of that name."""
        return detector_named(cls.detectors, name).build(parameters, seed, settings=settings, **context)

    @abstractmethod
    def detector_data(self, detector: Detector) -> Any:
        """What the detector fits and scores, for all items. Its length is their number."""

    def columns_of_inputs(self) -> Mapping[str, str]:
        """The user's column for each field of `detector_data` that is only a part of one."""
        return {}

    def partners(self, detector: Detector) -> Partners:
        """The evidence that spans items, as far as it counts with this detector."""
        return Partners.none()

    def take(self, detector_data: Any, rows: np.ndarray) -> Any:
        """Select these items from `detector_data`, in this order."""
        return detector_data.iloc[rows].reset_index(drop=True)

    def training_labels(self) -> pd.Series | None:
        """The answers that the files themselves hold, for a detector that is fitted on them and scores others."""
        return None

    # Worklists

    def traits(self, pool: pd.DataFrame) -> Traits:
        """Along what a verdict carries from one item of the `learner`'s pool to others, besides their cause."""
        return Traits(self.variables().iloc[pool["row"]])

    def learner(self, pool: pd.DataFrame, seed: int) -> Learner:
        """Build what reorders a worklist as verdicts arrive.

        The pool has a ranking's first items: each one's `row`, `score`, suspect `fields` and the number of its `cause`.
        """
        keys = self.items["fingerprint"].to_numpy()[pool["row"]]
        return learner_of_traits(self.traits(pool), pool["score"].to_numpy(), pool["cause"].to_numpy(), keys, seed)

    # Output

    def item_names(self, *, by_id: bool) -> pd.DataFrame:
        """The columns of a ranked table that tell its items apart, with or without a chosen id column."""
        return pd.DataFrame({"id": self.items["source_id"] if by_id else np.arange(1, len(self.items) + 1)})

    def complete_output(self, results: pd.DataFrame, detector: Detector) -> pd.DataFrame:
        """Add the kind's own `output` columns to the results, which have a row for each item, in the items' order.

        They come with `id` (the item's number), `rank`, `score`, `fields`, `reason` and the detector's details. If
        the user chose an id column, `source_id` then takes the place of `id`.
        """
        return results.assign(source_id=self.items["source_id"])

    def describe_results(self, output: pd.DataFrame, detector: Detector) -> Iterable[Message]:
        """Say what the detector found. The command prints this."""
        return ()


class ColumnSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    columns: Columns


ColumnSettingsT = TypeVar("ColumnSettingsT", bound=ColumnSettings)


class ColumnsDataset(Dataset[ColumnSettingsT]):
    """A kind with one table, `UPLOADED`, whose columns each play a role. It keeps what it has parsed, and no text."""

    roles: ClassVar[Roles]
    settings_type: ClassVar[Any] = ColumnSettings
    obstacles: ClassVar[Collection[str]] = (_MOST_LEFT_OUT,)
    """The texts of those notes of `parse` that are an `obstacle`."""

    @classmethod
    @abstractmethod
    def parse(cls, tables: Tables, columns: Columns) -> tuple[Frames, list[Message]]:
        """Turn the columns into the frames to keep, with notes on how their values were read."""

    @classmethod
    def roles_under(cls, settings: ColumnSettingsT) -> Roles:
        """For a kind whose table comes in several shapes."""
        return cls.roles

    @classmethod
    def propose_columns(cls, tables: Tables, chosen: Columns) -> Columns:
        table = tables[UPLOADED]
        return cls.roles.propose(table.frame, cls.roles.settled(table.known.roles, chosen))

    @classmethod
    def arrange(cls, files: Tables) -> dict[str, Table]:
        return {UPLOADED: joined(files)}

    @classmethod
    def is_setting(cls, name: str) -> bool:
        return name in cls.roles.labels

    @classmethod
    def propose(cls, tables: Tables, choices: Choices) -> ColumnSettingsT:
        return cls.settings_type(cls.propose_columns(tables, dict(choices)))

    @classmethod
    def with_id_column(cls, settings: ColumnSettingsT, name: str) -> ColumnSettingsT:
        return msgspec.structs.replace(settings, columns={**settings.columns, "id": name})

    @classmethod
    def carry_over(cls, tables: Tables, previous: ColumnSettingsT) -> tuple[ColumnSettingsT, list[Message]]:
        header = set(tables[UPLOADED].frame) if UPLOADED in tables else set()
        if previous.columns and header.issuperset(previous.columns.values()):
            return previous, []
        settings = msgspec.structs.replace(previous, columns=cls.propose_columns(tables, {}))
        return settings, [] if settings == previous else [OTHER_COLUMNS]

    @classmethod
    def check_change(cls, new: ColumnSettingsT, current: ColumnSettingsT, *, imported: bool) -> None:
        if imported or not current.columns:
            require_same_columns(new.columns, current.columns)
        else:
            cls.roles.check(new.columns, new.columns.values())

    @classmethod
    def keep(cls, tables: Tables, settings: ColumnSettingsT) -> dict[str, pd.DataFrame]:
        if UPLOADED in tables:
            cls.roles.check(settings.columns, tables[UPLOADED].frame.columns)
        frames, notes = cls.parse(tables, settings.columns)
        return {**frames, NOTES: notes_frame(notes)}

    def with_additions(self, additions: Frames, settings: ColumnSettingsT, lacking: Collection[str] = ()) -> Merged:
        require_same_roles(self.settings.columns, settings.columns)
        return merge(self.naming(settings), self.frames, self.respelled(additions))

    def respelled(self, additions: Frames) -> Frames:
        """The additions with their values in the spellings that this data set has for them."""
        return additions

    def describe_reading(self) -> Iterable[Message]:
        return [described(self.settings.columns)] if self.settings.columns else []

    def notes(self) -> list[Message]:
        return [note for note in notes_in(self.frames) if note.text not in self.obstacles]

    def obstacle(self) -> Message | None:
        return next((note for note in notes_in(self.frames) if note.text in self.obstacles), None)

    @classmethod
    def has_ids(cls, settings: ColumnSettingsT) -> bool:
        return "id" in settings.columns

    @classmethod
    def id_columns(cls, settings: ColumnSettingsT) -> tuple[str, ...]:
        return (settings.columns["id"],) if "id" in settings.columns else ()

    @classmethod
    def reporter_column(cls, settings: ColumnSettingsT) -> str:
        return settings.columns.get("reporter", "")


def most_left_out(left_out: int, rows: int, causes: Sequence[Message]) -> list[Message]:
    """An `obstacle`, if over half of the `rows` are left out. Among the notes of `parse`, it is taken for one."""
    return [Message(_MOST_LEFT_OUT, count=left_out, all=rows, causes=list(causes))] if 2 * left_out > rows else []


def require_same_columns(new: Mapping[str, Any], current: Mapping[str, Any]) -> None:
    if new != current:
        raise InputError("An extract’s values never change. Choose the columns when you upload a file.")


def require_same_roles(earlier: Columns, additions: Columns) -> None:
    """Additions without a column would blank it in the records that they change."""
    if lacking := [name for role, name in earlier.items() if role not in additions]:
        raise InputError(
            "Additions need all the columns that the source uses, but these are lacking: %(columns)s.", columns=lacking
        )


def notes_frame(notes: Iterable[Message]) -> pd.DataFrame:
    return pd.DataFrame({"note": [json.dumps(note.to_json()) for note in notes]}, dtype="str")


def notes_in(frames: Frames, name: str = NOTES) -> list[Message]:
    return [Message.from_json(json.loads(note)) for note in frames[name]["note"]]
