"""Sets of codes, written as lists with ranges. Only codes that exist are in a set.

Sources: the numerical lists of ICD-O-3 (WHO 2000, revised in 2013 and 2019), with the morphologies that the WHO
classifications of tumours have added since; ICD-10 (WHO 1992 to 2019), ICD-10-GM and ICD-10-CM.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

Codes = frozenset[str]


def _with_subsites(listed: str) -> Codes:
    """Spell out a list such as "C14:028 C18", in which a category without digits has all ten."""
    entries = (entry.partition(":")[::2] for entry in listed.split())
    return frozenset(f"{category}.{digit}" for category, digits in entries for digit in digits or "0123456789")


TOPOGRAPHIES = _with_subsites("""
    C00:012345689 C01:9 C02:0123489 C03:019 C04:0189 C05:01289 C06:01289 C07:9 C08:0189 C09:0189 C10:0123489 C11:012389
    C12:9 C13:01289 C14:028 C15:01234589 C16:012345689 C17:012389 C18 C19:9 C20:9 C21:0128 C22:01 C23:9 C24:0189
    C25:01234789 C26:089 C30:01 C31:012389 C32:012389 C33:9 C34:012389 C37:9 C38:012348 C39:089 C40:012389 C41:0123489
    C42:01234 C44 C47:012345689 C48:0128 C49:012345689 C50:012345689 C51:01289 C52:9 C53:0189 C54:012389 C55:9 C56:9
    C57:01234789 C58:9 C60:01289 C61:9 C62:019 C63:012789 C64:9 C65:9 C66:9 C67 C68:0189 C69:012345689 C70:019 C71
    C72:01234589 C73:9 C74:019 C75:01234589 C76:01234578 C77:01234589 C80:9
""")

ICD10_NEOPLASMS = frozenset(code for code in TOPOGRAPHIES if not code.startswith("C42")) | _with_subsites("""
    C14:1 C22:234789 C26:1 C43 C4A C45:01279 C46:012345789 C56:123 C64:12 C65:12 C66:12 C78:012345678 C79 C7A:018
    C7B:018 C80:012 C81:0123479 C82 C83 C84 C84:AZ C85:012789 C86:0123456 C88:01234789 C90:0123 C91 C91:AZ C92 C92:AZ
    C93:012379Z C94:012345678 C95:012789 C96 C96:AZ C97:9 D00:012 D01:01234579 D02:01234 D03 D04 D05:01789 D06:0179
    D07:0123456 D09:0123789 D10:012345679 D11:079 D12 D13:012345679 D14:01234 D15:01279 D16 D17:012345679 D18:01
    D19:0179 D20:01 D21:01234569 D22:012345679 D23:012345679 D24:129 D25:0129 D26:0179 D27:019 D28:01279 D29:01234789
    D30:01234789 D31:01234569 D32:019 D33:0123479 D34:9 D35 D36:0179 D37 D38:0123456 D39:012789 D3A:08 D40:01789
    D41:01234789 D42:019 D43:01234789 D44 D45:9 D46:012345679ABCZ D47:01234579Z D48:012345679 D49
""")
"""ICD-10's neoplasms to the fourth character, in any edition or variant. An undivided category may end in .9."""
ICD10_CODES = ICD10_NEOPLASMS | {code[:3] for code in ICD10_NEOPLASMS}

_HISTOLOGIES = """
    8000-8005 8010-8015 8020-8023 8030-8035 8040-8046 8050-8054 8060 8070-8078 8080-8086 8090-8098 8100-8103 8110
    8120-8124 8130 8131 8140-8163 8170-8175 8180 8190 8191 8200-8202 8204 8210-8215 8220 8221 8230 8231 8240-8257
    8260-8265 8270-8273 8280 8281 8290 8300 8310-8325 8330-8337 8339-8350 8360 8361 8370-8375 8380-8384 8390-8392
    8400-8410 8413 8420 8430 8440-8444 8450-8455 8460-8463 8470-8475 8480-8484 8490 8500-8510 8512-8514 8519-8525 8530
    8540-8543 8550-8552 8560-8563 8570-8576 8580-8594 8600-8602 8610 8620-8623 8630-8634 8640-8642 8650 8660 8670 8671
    8680-8683 8690-8693 8700 8710-8714 8720-8723 8725-8728 8730 8740-8746 8750 8760-8762 8770-8774 8780 8790 8800-8806
    8810-8818 8820-8828 8830-8836 8840-8842 8850-8862 8870 8880 8881 8890-8898 8900-8905 8910 8912 8920 8921 8930-8936
    8940 8941 8950 8951 8959 8960 8963-8967 8970-8976 8980-8983 8990-8992 9000 9010-9016 9020 9030 9040-9045 9050-9055
    9060-9065 9070-9073 9080-9086 9090 9091 9100-9105 9110 9111 9120-9126 9130-9133 9135-9138 9140-9142 9150 9160 9161
    9170-9175 9180-9187 9191-9195 9200 9210-9213 9220-9222 9230 9231 9240-9243 9250-9252 9260-9262 9270-9275 9280-9282
    9290 9300-9302 9310-9312 9320-9322 9330 9340-9342 9350-9352 9360-9368 9370-9373 9380-9385 9390-9396 9400 9401
    9410-9413 9420 9421 9423-9425 9430-9432 9440-9442 9444 9445 9450 9451 9460 9470-9478 9480 9490-9493 9500-9514
    9520-9523 9530-9535 9537-9542 9549 9550 9560-9563 9570 9571 9580-9582 9590 9591 9596 9597 9650-9655 9659 9661-9665
    9667 9670 9671 9673 9675 9678-9680 9684 9687-9691 9695 9698-9702 9705 9708 9709 9712 9714-9719 9724-9729 9731-9735
    9737 9738 9740-9742 9749-9762 9764-9769 9800 9801 9805-9809 9811-9820 9823 9826 9827 9831-9837 9840 9860 9861 9863
    9865-9867 9869-9879 9891 9895-9898 9910-9912 9920 9930 9931 9940 9945 9946 9948 9950 9960-9968 9970 9971 9975 9980
    9982-9987 9989 9991-9993
"""
HISTOLOGIES = frozenset(str(n) for entry in _HISTOLOGIES.split() for n in range(int(entry[:4]), int(entry[-4:]) + 1))


@cache
def topographies(listed: str) -> Codes:
    """The topographies of a list such as "C07 C30-C34 C48.1". What follows the word "not" is left out."""
    return _selected(listed, TOPOGRAPHIES)


@cache
def histologies(listed: str) -> Codes:
    """The histologies of a list such as "8140 8250-8257". What follows the word "not" is left out."""
    return _selected(listed, HISTOLOGIES)


def is_unused_icd10(code: str) -> bool:
    """Whether a code lies in the chapter of neoplasms, but no variant of ICD-10 has it."""
    return bool(re.match(r"C|D[0-4]", code)) and code[:5] not in ICD10_CODES


def entry_by_subsite(table: Mapping[str, str], code: str) -> str:
    """The entry of the code's subsite, or else of its first three characters."""
    return table.get(code[:5]) or table.get(code[:3], "")


def entry_by_range(table: Mapping[Any, str], code: str | int) -> str:
    """The entry whose first and last code enclose this one, or ""."""
    return next((entry for (first, last), entry in table.items() if first <= code <= last), "")


def _selected(listed: str, codes: Codes) -> Codes:
    def among(entries: str) -> Codes:
        spans = [(entry.split("-")[0], entry.split("-")[-1] + "~") for entry in entries.split()]
        return frozenset(code for first, last in spans for code in codes if first <= code <= last)

    wanted, has_exceptions, excepted = listed.partition("not ")
    return (codes if has_exceptions and not wanted.strip() else among(wanted)) - among(excepted)
