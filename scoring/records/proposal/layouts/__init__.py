"""The layouts of well-known exports, one TOML file each. What a layout claims is still checked against the values."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

import msgspec

from scoring.reading import KnownColumn
from scoring.values.headers import header_words

FEWEST_HEADERS = 4
FEWEST_TELLING_HEADERS = 2


class Layout(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str = ""
    coding: str = ""
    telling: tuple[str, ...] = ()
    """Headers that other tables seldom have."""
    record: tuple[str, ...] = ()
    """Headers of a record's id."""
    patient: tuple[str, ...] = ()
    """Headers of a patient's number."""
    tumour_number: tuple[str, ...] = ()
    """Headers of the number that tells a patient's tumours apart."""
    without_meaning: tuple[str, ...] = ()
    """Headers of columns that could be mistaken for one with a meaning."""
    columns: dict[str, KnownColumn] = {}

    def claim(self, header: str) -> KnownColumn | None:
        if among([header], self.without_meaning):
            return KnownColumn()
        return next((column for name, column in self.columns.items() if _matches(header, name)), None)


@cache
def layouts() -> list[Layout]:
    paths = sorted((path for path in files(__package__).iterdir() if path.name.endswith(".toml")), key=str)
    return [msgspec.toml.decode(path.read_bytes(), type=Layout) for path in paths]


def recognise(headers: Sequence[str]) -> Layout:
    """The layout that has most of these headers, or else an empty one."""
    counts = [
        (len(among(headers, [*layout.columns, *layout.record, *layout.patient])), layout)
        for layout in layouts()
        if len(among(headers, layout.telling)) >= FEWEST_TELLING_HEADERS
    ]
    count, best = max(counts, key=lambda pair: pair[0], default=(0, Layout()))
    return best if count >= FEWEST_HEADERS else Layout()


def among(headers: Sequence[str], names: Sequence[str]) -> list[str]:
    return [header for header in headers if any(_matches(header, name) for name in names)]


def _matches(header: str, name: str) -> bool:
    """Letter case and gaps do not count, and a final * stands for any ending."""
    return _joined(header).startswith(_joined(name)) if name.endswith("*") else _joined(header) == _joined(name)


@lru_cache(maxsize=4096)
def _joined(header: str) -> str:
    return header_words(header).replace(" ", "")
