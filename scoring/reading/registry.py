"""Registry XML: one row for each tumour, with its patient's fields."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from scoring.messages import InputError, Message
from scoring.reading.limits import Limits
from scoring.reading.naaccr import read_naaccr
from scoring.reading.obds import read_obds
from scoring.reading.options import naming_file
from scoring.reading.table import Report, Table
from scoring.reading.xml_parts import Run, root_and_runs

_GERMAN_ROOTS = {"obds": "oBDS", "adt_gekid": "ADT-GEKID", "obds_rki": "oBDS-RKI"}


def read_registry_xml(blocks: Iterator[bytes], limits: Limits) -> Table:
    root, runs = root_and_runs(blocks, limits)
    if root.tag == "NaaccrData":
        return read_naaccr(runs, Report("NAACCR XML"), limits)
    return read_obds([runs], Report(_german_format(root)), limits, by_file=False)


def read_obds_files(files: Iterable[tuple[str, Iterator[bytes]]], limits: Limits) -> Table:
    """Read many files, each with its name, in one stream: a table for each would cost far more than its few reports."""
    report = Report("")
    report.remarks.append(Message("A “line” is here the number of a file in the archive, in the order of their names."))

    def runs_of(name: str, blocks: Iterator[bytes]) -> Iterator[Run]:
        with naming_file(name):
            root, runs = root_and_runs(blocks, limits)
            if root.tag == "NaaccrData":
                raise InputError("This is NAACCR XML among oBDS files. Upload each format by itself.")
            report.format = _german_format(root)
            yield from runs

    return read_obds((runs_of(name, blocks) for name, blocks in files), report, limits, by_file=True)


def _german_format(root: Element) -> str:
    if root.tag == "ADT_GEKID" and root.get("Schema_Version", "").startswith("1."):
        raise InputError("This is version 1 of ADT-GEKID, which keeps TNM elsewhere. Export it as version 2 or oBDS.")
    if name := _GERMAN_ROOTS.get(root.tag.lower()):
        return "oBDS-RKI" if "RKI" in root.get("Schema_Version", "") else name
    raise InputError(
        "The XML has the root “%(root)s”, so it is not NAACCR XML, oBDS, ADT-GEKID or oBDS-RKI.", root=root.tag[:100]
    )
