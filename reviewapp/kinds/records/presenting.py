"""A record as an expert sees it: fields in groups, each code with its label."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain

from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from reviewapp.extracts.folding import is_wide
from reviewapp.extracts.importer import DROPPED, HIDDEN
from reviewapp.extracts.kinds import Presented, Shown
from reviewapp.extracts.models import Source, SourceSettings
from reviewapp.kinds.records.code_lists.selectors import code_lists
from reviewapp.kinds.records.lines import lines_of
from reviewapp.kinds.records.stored import record_settings
from reviewapp.web.sql import Columns, select
from reviewapp.web.text import render_message
from scoring.oncology.notation import is_unknown, topography_codes
from scoring.records.account import meaning_title, qualifier_of
from scoring.records.code_lists import CodeList
from scoring.records.column_values import known_values, standard_values
from scoring.records.settings import Column, RecordSettings
from scoring.records.value_labels import label_in, standard_word, value_label

_GROUPS = (
    (
        _("Patient"),
        r"sex|gender|geschlecht|(?<![a-z])age|alter|birth|geburt|death|tod|sterbe|verstorben|vital|race|ethnic"
        r"|last_contact|^area$",
    ),
    (_("Tumour"), r"icd|topo|morph|histolog|behavio|grad|later|seite|basis|diagnos|site|anatomic|gleason|tumour_size"),
    (
        _("Stage"),
        r"tnm|ajcc|uicc|stag|stadium|symbol|pr(?:e|ae)fix|metasta|node|^lk_|(?:^|_)(?:[cp]?[tnm]|[lvs]|pn)(?:_|$)",
    ),
    (_("Further fields"), ""),
)
"""Told by a column's meaning, or else by its name."""
_ASKED_IN_ORDER = (0, 2, 1, 3)
"""“Site of metastasis” is staging, though it has a word of the tumour group."""
_COMPANY: tuple[list[str], ...] = ([], ["504"])
"""Other values of a column of topographies: none with a subsite, or one."""
_FEWEST_CORE = 12
"""Fewer columns with a meaning do not tell what a record is."""
_FILLED_UP_TO = 28
"""About as many fields as an expert is shown of a wide record at first."""
_COLUMNS_REMEMBERED = 10_000
_CODES_REMEMBERED = 10_000
_LONGEST_CODE = 40
"""A longer value is a text, which is unlikely to come again."""

_SETTINGS = Columns(SourceSettings, "settings", deferred=("values", "sites", "read_options"))
_SOURCE = Columns(Source, "source", deferred=("public_id", "created_at"))
_NEWEST = f"""
    SELECT {_SETTINGS}, {_SOURCE} FROM extracts_sourcesettings settings
    JOIN extracts_source source ON source.id = settings.source_id
    WHERE source.id = %(source)s ORDER BY settings.version DESC LIMIT 1
"""


def present_record(shown: list[Shown], settings: SourceSettings) -> list[Presented]:
    return _presenter(settings).present(shown)


def withheld_columns(settings: SourceSettings) -> set[str]:
    return _presenter(settings).withheld


def core_columns(settings: SourceSettings) -> set[str] | None:
    presenter = _presenter(settings)
    return presenter.core if is_wide(presenter.columns) else None


def _presenter(settings: SourceSettings) -> "_Presenter":
    if "presenter" not in settings.memo:
        settings.memo["presenter"] = _current_presenter(settings)
    return settings.memo["presenter"]


def _current_presenter(settings: SourceSettings) -> "_Presenter":
    """An earlier request's presenter, or a new one if a code list or the use of a column has changed since."""
    row = iter(select(_NEWEST, source=settings.source_id)[0])
    newest, uses = _SETTINGS.read(row), _SOURCE.read(row).column_uses
    # A label is no part of what is judged, so a list chosen later also reaches a study that is under way.
    chosen = _chosen_lists(settings) | _chosen_lists(newest)
    uploaded = code_lists(set(chosen.values())) if any(chosen.values()) else {}
    lists = {name: uploaded[listed] for name, listed in chosen.items() if listed in uploaded}
    presenter = settings.lasting_memo.get("presenter")
    if not (presenter and presenter.lists == lists and presenter.uses == uses):
        presenter = settings.lasting_memo["presenter"] = _Presenter(record_settings(settings), lists, uses)
    return presenter


def _chosen_lists(settings: SourceSettings) -> dict[str, str]:
    memo = settings.lasting_memo
    if "chosen lists" not in memo:
        memo["chosen lists"] = {column.name: column.code_list for column in record_settings(settings).columns}
    return memo["chosen lists"]


class _Presenter:
    def __init__(self, own: RecordSettings, lists: Mapping[str, CodeList], uses: Mapping[str, str]) -> None:
        self.settings = own
        self.lists = lists
        self.uses = uses
        self._remembered = lru_cache(maxsize=_CODES_REMEMBERED)(self._code_and_label)
        self.withheld = {c.name for c in own.shown if uses.get(c.name) in (HIDDEN, DROPPED)}
        self.columns = {column.name: column for column in own.shown if column.name not in self.withheld}
        self.behaviour_column = self.columns.get(own.meanings.get("behaviour", ""))
        self.core = _core_names(list(self.columns.values()))
        self.lines = lines_of(list(self.columns.values()))
        self.groups = {name: _group_of(column.meaning or name) for name, column in self.columns.items()}
        # A line's columns stand together, where the first of them is.
        members = {name: line.columns.values() for line in self.lines for name in line.columns.values()}
        together = (members.get(name, [name]) for name in self.columns)
        self.order = sorted(dict.fromkeys(chain.from_iterable(together)), key=self.groups.__getitem__)

    def present(self, shown: list[Shown]) -> list[Presented]:
        written = {entry["name"]: entry["value"] for entry in shown}
        columns = {name: self.columns[name] for name in self.order if name in written}
        behaviour = self._behaviour(written)
        language = get_language()
        codes, labels = {}, {}
        for name in columns:
            read = self._remembered if len(written[name]) <= _LONGEST_CODE else self._code_and_label
            codes[name], labels[name] = read(name, written[name], behaviour, language)
        groups = [str(title) for title, _words in _GROUPS]
        lines: dict[str, dict[str, str]] = {}
        for line in self.lines:
            shared = {"title": line.title, "text": line.text(codes)}
            lines |= dict.fromkeys(line.columns.values(), shared)
        return [
            Presented(
                name=name,
                value=written[name],
                label=labels[name],
                missing=not codes[name],
                group=groups[self.groups[name]],
                title=_title(name, column.meaning, qualifier_of(column), column.label, language),
                line=lines.get(name),
                core=name in self.core,
            )
            for name, column in columns.items()
        ]

    def _code_and_label(self, name: str, written: str, behaviour: str, active_language: str | None) -> tuple[str, str]:
        code = self._cleaned(self.columns[name], written)
        return code, self._label(self.columns[name], written, code, behaviour)

    def _cleaned(self, column: Column, value: str) -> str:
        if not column.meaning or column.holds_dates:
            return known_values([value], column, self.settings)[0]
        [code] = standard_values([value], [1], column, self.settings)
        if column.meaning == "topography" and len({topography_codes([value, *other])[0] for other in _COMPANY}) > 1:
            # Only the whole column tells whether 50 is C05.0 or C50, and a wrong label is worse than none.
            return code and value
        return "" if is_unknown(code, column.meaning) else code

    def _behaviour(self, written: Mapping[str, str]) -> str:
        if (column := self.behaviour_column) is None:
            return ""
        code = self._cleaned(column, written[column.name]) if column.name in written else ""
        return standard_word(code, column, self.settings) or code.lstrip("/")

    def _label(self, column: Column, written: str, code: str, behaviour: str) -> str:
        listed = self.lists.get(column.name) if code else None
        if listed and (label := listed.label(written.strip(), behaviour) or listed.label(code, behaviour)):
            return label
        label = label_in(column.value_labels, written) if written else ""
        if code and not label:
            label = render_message(value_label(code, column, self.settings, behaviour))
        return "" if label.casefold() in written.casefold() else label


def _core_names(columns: list[Column]) -> set[str]:
    """The columns with a meaning. Where they are few, the first clinical ones that rankings score too."""
    meant = {column.name for column in columns if column.meaning}
    if len(meant) >= _FEWEST_CORE:
        return meant
    scored = [each.name for each in columns if not each.meaning and each.use != "unscored" and each.role == "clinical"]
    return meant.union(scored[: _FILLED_UP_TO - len(meant)])


@lru_cache(maxsize=_COLUMNS_REMEMBERED)
def _title(name: str, meaning: str, qualifier: str, label: str, active_language: str) -> str:
    """What a column holds, unless its name says so. The classification, such as “(ICD-O-3)”, is left out."""
    title = re.sub(r" \(.*?\)", "", render_message(meaning_title(meaning, qualifier))) if meaning else label
    return "" if _letters(title) in _letters(name) else title


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


@lru_cache(maxsize=_COLUMNS_REMEMBERED)
def _group_of(meaning_or_name: str) -> int:
    words = meaning_or_name.lower()
    return next(position for position in _ASKED_IN_ORDER if re.search(_GROUPS[position][1], words))
