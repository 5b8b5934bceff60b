"""CDISC SDTM's findings, such as LB and VS, which give a result twice: as it was collected, and in standard units."""

import re
from dataclasses import replace

import numpy as np

from scoring.reading import Table
from scoring.values import cells

_TEST_CODE = re.compile(r"([A-Z]{2})TESTCD")
_VARIABLES = {"code": "TESTCD", "name": "TEST", "time": "DTC", "modifier": "SPEC"}
_STANDARD_RESULTS = ("STRESN", "STRESC")


def with_sdtm_roles(table: Table) -> Table:
    """Give a table of SDTM its roles. A row without a standard result has its original one, in its original unit."""
    headers = {name.strip().upper(): name for name in table.frame}
    domain = next((match[1] for name in headers if (match := _TEST_CODE.fullmatch(name))), "")
    own = {name.removeprefix(domain): header for name, header in headers.items() if name.startswith(domain)}
    if not domain or own.keys().isdisjoint({*_STANDARD_RESULTS, "ORRES"}):
        return table
    empty = cells.blank(len(table.frame))
    number, text, original, unit, original_unit = (
        cells.texts(table.frame[own[name]]) if name in own else empty
        for name in (*_STANDARD_RESULTS, "ORRES", "STRESU", "ORRESU")
    )
    is_bound = np.asarray(text.categories.str.match("[<>≤≥]"), bool)[text.codes]
    standard = cells.where(is_bound, text, cells.first_filled(number, text))
    is_standard = np.asarray(standard != "")
    # A result that the standard left as it was has kept its unit.
    unit = cells.first_filled(unit, cells.where(standard.astype(str) == original.astype(str), original_unit, empty))
    results = {
        "value": ((*_STANDARD_RESULTS, "ORRES"), cells.where(is_standard, standard, original)),
        "unit": (("STRESU", "ORRESU"), cells.where(is_standard, unit, original_unit)),
    }
    roles = {role: own[name] for role, name in _VARIABLES.items() if name in own} | {"id": "", "text": ""}
    frame = table.frame.copy(deep=False)
    for role, (names, column) in results.items():
        if header := " | ".join(own[name] for name in names if name in own):
            roles[role], frame[header] = header, column
    return replace(table, frame=frame, known=replace(table.known, roles=roles))
