"""The TNM schemes of the head and neck, with the thyroid.

Written from knowledge of the UICC TNM Classification of Malignant Tumours, editions 5 to 9, and the AJCC Cancer Staging
Manual, editions 5 to 8 and version 9. `scheme` explains the notation.
"""

from scoring.messages import translatable
from scoring.oncology.staging.scheme import Edition, Scheme

# fmt: off
_EARLY_STAGES = "0 Tis N0; I T1 N0; II T2 N0; III T3 N0; III T1-3 N1;"
_STAGES = _EARLY_STAGES + "IVA T4a N0-2; IVA T1-3 N2; IVB T4b; IVB N3; IVC M1"
_SIZES = "1:-20 2:-40"


def _common_editions(early_t: str, sizes: str = "") -> tuple[Edition, ...]:
    """The editions of a site whose N and stage groups are the usual ones of the head and neck."""
    return (
        Edition("5", f"Tis,{early_t},3,4 N1,2a-c,3 M1", _EARLY_STAGES + "IVA T4 N0,1; IVA N2; IVB N3; IVC M1",
                nodes="1:1", sizes=sizes),
        Edition("67", f"Tis,{early_t},3,4a,4b N1,2a-c,3 M1", _STAGES, nodes="1:1 2a:1 2b:2-", sizes=sizes),
        Edition("89", f"Tis,{early_t},3,4a,4b N1,2a-c,3a,3b M1", _STAGES, nodes="1:1 2a:1 2b:2-", sizes=sizes),
    )


ORAL_CAVITY = Scheme(translatable("the lip or oral cavity"), *_common_editions("1,2", _SIZES))
HYPOPHARYNX = Scheme(translatable("the hypopharynx"), *_common_editions("1,2", _SIZES))
LARYNX = Scheme(translatable("the larynx"), *_common_editions("1a,1b,2"), optional="T2a,2b")
OROPHARYNX = Scheme(
    translatable("the oropharynx"),
    *_common_editions("1,2", _SIZES),
    # Tumours that are positive for p16.
    Edition("8", "Tis,1-4 N1-3 M1",
            "0 Tis N0; I T0-2 N0,1; II T0-3 N2; II T3,4 N0,1; III T3 N2; III T4; III N3; IV M1", sizes=_SIZES),
    Edition("9", "Tis,1-4 N1a,1b,2,3 M1",
            "0 Tis N0; I T0-2 N0,1; II T0-2 N2,3; II T3 N0-2; III T4; III N3; IV M1", sizes=_SIZES),
)
SALIVARY_GLANDS = Scheme(
    translatable("the salivary glands"),
    Edition("5", "T1-4 N1,2a-c,3 M1", "I T1,2 N0; II T3 N0; III T1,2 N1; IV T3 N1; IV T4; IV N2,3; IV M1"),
    *_common_editions("1,2", _SIZES)[1:],
    Edition("9", "Tis,1-3,4a,4b N1,2 M1", "0 Tis N0; I T1 N0; II T2 N0; III T3,4; III N1,2; IV M1", sizes=_SIZES),
)

_NASOPHARYNX_STAGES = "0 Tis N0; I T1 N0; II T0,1 N1; II T2 N0,1; III T0-2 N2; III T3 N0-2;"
NASOPHARYNX = Scheme(
    translatable("the nasopharynx"),
    Edition("567", "Tis,1,2a,2b,3,4 N1,2,3a,3b M1", _NASOPHARYNX_STAGES + "IVA T4 N0-2; IVB N3; IVC M1"),
    Edition("8", "Tis,1-4 N1-3 M1", _NASOPHARYNX_STAGES + "IVA T4; IVA N3; IVB M1"),
    Edition("9", "Tis,1-4 N1-3 M1a,1b",
            "0 Tis N0; IA T1,2 N0; IB T0-2 N1; II T0-2 N2; II T3 N0-2; III T4; III N3; IVA M1a; IVB M1b"),
)

# In edition 5, a and b tell a solitary tumour from a multifocal one.
_THYROID_5 = "T1a,1b,2a,2b,3a,3b,4a,4b N1a,1b M1"
_THYROID_6 = "T1a,1b,2,3,4a,4b N1a,1b M1"
_THYROID_8 = "T1a,1b,2,3a,3b,4a,4b N1a,1b M1"
_THYROID_SIZES = "1a:-10 1b:10-20 2:20-40 3a:40-"
_THYROID_LATE_STAGES = "III T1-3 N1a; IVA T1-3 N1b; IVA T4a; IVB T4b; IVC M1"


def _by_age(limit: int, stages: str) -> str:
    """Below the limit, a differentiated carcinoma is stage I without metastases and stage II with them."""
    older = (f"{row} age:{limit}-" for row in stages.split(";"))
    return ";".join((f"I age:-{limit - 1}", f"II M1 age:-{limit - 1}", *older))


THYROID = Scheme(
    translatable("the thyroid"),
    Edition("5", _THYROID_5, _by_age(45, "I T1 N0; II T2,3 N0; III T4; III N1; IV M1"), sizes="1:-10 2:10-40 3:40-"),
    # Grade 4 makes a carcinoma of any type anaplastic, which is T4 and stage IV at every age.
    Edition("67", _THYROID_6,
            _by_age(45, "I T1 N0; II T2 N0; III T3 N0;" + _THYROID_LATE_STAGES) + "; IVA T4a; IVB T4b; IVC T4 M1",
            sizes=_THYROID_SIZES),
    Edition("89", _THYROID_8, _by_age(55, "I T1,2 N0; II T3 N0; II T1-3 N1; III T4a; IVA T4b; IVB M1"),
            sizes=_THYROID_SIZES),
)
MEDULLARY_THYROID = Scheme(
    translatable("a medullary carcinoma of the thyroid"),
    Edition("5", _THYROID_5, "I T1 N0; II T2-4 N0; III N1; IV M1", sizes="1:-10 2:10-40 3:40-"),
    Edition("6", _THYROID_6, "I T1 N0; II T2 N0; III T3 N0;" + _THYROID_LATE_STAGES, sizes=_THYROID_SIZES),
    Edition("789", _THYROID_8, "I T1 N0; II T2,3 N0;" + _THYROID_LATE_STAGES, sizes=_THYROID_SIZES),
)
ANAPLASTIC_THYROID = Scheme(
    translatable("an anaplastic carcinoma of the thyroid"),
    Edition("5", _THYROID_5, "IV M0,1"),
    Edition("67", "T4a,4b N1a,1b M1", "IVA T4a; IVB T4b; IVC M1"),
    Edition("89", _THYROID_8, "IVA T1,2,3a N0; IVB N1; IVB T3b,4; IVC M1"),
)
# fmt: on
