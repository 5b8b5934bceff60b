"""Registry XML: one row for each tumour, with its patient's fields."""

from collections.abc import Iterator

from scoring.messages import InputError
from scoring.reading.limits import Limits
from scoring.reading.naaccr import read_naaccr
from scoring.reading.obds import read_obds
from scoring.reading.obds_fields import PASSED_OVER
from scoring.reading.table import Report, Table
from scoring.reading.xml_parts import parts

_GERMAN_ROOTS = {"obds": "oBDS", "adt_gekid": "ADT-GEKID", "obds_rki": "oBDS-RKI"}


def read_registry_xml(blocks: Iterator[bytes], limits: Limits) -> Table:
    elements = parts(blocks, limits, PASSED_OVER)
    root = next(elements)
    if root.tag == "NaaccrData":
        return read_naaccr(elements, Report("NAACCR XML"), limits)
    if root.tag == "ADT_GEKID" and root.get("Schema_Version", "").startswith("1."):
        raise InputError("This is version 1 of ADT-GEKID, which keeps TNM elsewhere. Export it as version 2 or oBDS.")
    if name := _GERMAN_ROOTS.get(root.tag.lower()):
        return read_obds(elements, Report("oBDS-RKI" if "RKI" in root.get("Schema_Version", "") else name), limits)
    raise InputError(
        "The XML has the root “%(root)s”, so it is not NAACCR XML, oBDS, ADT-GEKID or oBDS-RKI.", root=root.tag[:100]
    )
