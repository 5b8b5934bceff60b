"""The TNM schemes of the breast, lung, skin and soft tissues, and what holds for every carcinoma.

Written from knowledge of the UICC TNM Classification of Malignant Tumours, editions 5 to 9, and the AJCC Cancer Staging
Manual, editions 5 to 8 and version 9. `scheme` explains the notation.
"""

from scoring.messages import translatable
from scoring.oncology.staging.scheme import Edition, Scheme

# fmt: off
_BREAST_T = "Tis,1mi,1a-c,2,3,4a-d"
_BREAST = f"{_BREAST_T} N1mi,1a-c,2a,2b,3a-c M1"
_BREAST_MIDDLE_STAGES = "0 Tis N0; IIA T2 N0; IIB T2 N1; IIB T3 N0; IIIA T0-2 N2; IIIA T3 N1,2; IV M1;"
_BREAST_7_STAGES = _BREAST_MIDDLE_STAGES + "IA T1 N0; IB T0,1 N1mi; IIA T0,1 N1a-c; IIIB T4 N0-2; IIIC N3"
# AJCC's prognostic stage, which grade and receptors move up or down.
_BREAST_PROGNOSTIC_STAGES = (
    "IA,IB T0,1 N0,1; IIB T0,1 N1a-c; IA,IB,IIB T2 N0; IA,IB,IIA,IIIA,IIIB T2 N1; IA,IB,IIA,IIIA,IIIB T3 N0;"
    "IB,IIA,IIB,IIIB,IIIC T0-3 N2; IB,IIA,IIB,IIIB,IIIC T3 N1; IIIA,IIIC T4; IIIA,IIIB N3"
)
# N1b, N2b and N3c can rest on internal mammary or supraclavicular nodes alone.
# A count often leaves out micrometastases that only immunohistochemistry shows.
_BREAST_NODES = "1a:1-3 1b:0-3 1c:1-6 1mi:0- 2a:4-9 2b:0-3 3a:10- 3b:1- 3c:0-"
_BREAST_SIZES = "1mi:-1 1a:1-5 1b:5-10 1c:10-20 2:20-50 3:50-"
BREAST = Scheme(
    translatable("the breast"),
    Edition("5", f"{_BREAST_T} N1a,1b,2,3 M1", _BREAST_MIDDLE_STAGES + "I T1 N0; IIA T0,1 N1; IIIB T4; IIIB N3",
            nodes="1a:1-3", sizes=_BREAST_SIZES),
    Edition("6", _BREAST, _BREAST_MIDDLE_STAGES + "I T1 N0; IIA T0,1 N1; IIIB T4 N0-2; IIIC N3",
            nodes=_BREAST_NODES, sizes=_BREAST_SIZES),
    Edition("7", _BREAST, _BREAST_7_STAGES, nodes=_BREAST_NODES, sizes=_BREAST_SIZES),
    Edition("89", _BREAST, f"{_BREAST_7_STAGES};{_BREAST_PROGNOSTIC_STAGES}", nodes=_BREAST_NODES, sizes=_BREAST_SIZES),
)

_LUNG_8_STAGES = (
    "0 Tis N0; IA1 T1mi,1a N0; IA2 T1b N0; IA3 T1c N0; IB T2a N0; IIA T2b N0; IIB T2 N1; IIB T3 N0; IIIA T3 N1;"
    "IIIA T4 N0,1; IIIB T1,2 N3; IIIB T4 N2; IIIC T3,4 N3; IVA M1a,1b; IVB M1c;"
)
# Invasion raises T whatever the size, so the higher categories have no least size.
_LUNG_8_SIZES = "1mi:-30 1a:-10 1b:10-20 1c:20-30 2a:-40 2b:40-50 3:-70"
LUNG = Scheme(
    translatable("the lung"),
    Edition("56", "Tis,1-4 N1-3 M1",
            "0 Tis N0; IA T1 N0; IB T2 N0; IIA T1 N1; IIB T2 N1; IIB T3 N0; IIIA T1-3 N2; IIIA T3 N1; IIIB T4; IIIB N3;"
            "IV M1", sizes="1:-30"),
    Edition("7", "Tis,1a,1b,2a,2b,3,4 N1-3 M1a,1b",
            "0 Tis N0; IA T1 N0; IB T2a N0; IIA T2b N0; IIA T1,2a N1; IIB T2b N1; IIB T3 N0; IIIA T1-3 N2; IIIA T3 N1;"
            "IIIA T4 N0,1; IIIB T4 N2; IIIB N3; IV M1", sizes="1a:-20 1b:20-30 2a:-50 2b:50-70"),
    Edition("8", "Tis,1mi,1a-c,2a,2b,3,4 N1-3 M1a-c", _LUNG_8_STAGES + "IIB T1 N1; IIIA T1,2 N2; IIIB T3 N2",
            sizes=_LUNG_8_SIZES),
    Edition("9", "Tis,1mi,1a-c,2a,2b,3,4 N1,2a,2b,3 M1a-c",
            _LUNG_8_STAGES + "IIA T1 N1; IIB T1 N2a; IIIA T1 N2b; IIIA T2,3 N2a; IIIB T2,3 N2b", sizes=_LUNG_8_SIZES),
    optional="N1a,1b,2a,2b",
)

_MELANOMA_T = "Tis,1a,1b,2a,2b,3a,3b,4a,4b"
_MELANOMA_STAGES = "0 Tis N0; IA T1a N0; IB T1b,2a N0; IIA T2b,3a N0; IIB T3b,4a N0; IIC T4b N0; IV M1;"
# Satellites and in-transit metastases make N1c, N2c and N3 with few nodes or none.
MELANOMA = Scheme(
    translatable("a melanoma of the skin"),
    Edition("5", "Tis,1,2,3a,3b,4a,4b N1,2a-c M1a,1b", "0 Tis N0; I T1,2 N0; II T3,4 N0; III T4; III N1,2; IV M1",
            nodes="2b:0-"),
    Edition("67", f"{_MELANOMA_T} N1a,1b,2a-c,3 M1a-c",
            _MELANOMA_STAGES + "IIIA T1a,2a,3a,4a N1a,2a; IIIB T1a,2a,3a,4a N1b,2b; IIIB T1b,2b,3b,4b N1a,2a;"
            "IIIB N2c; IIIC T1b,2b,3b,4b N1b,2b,2c; IIIC N3", nodes="1:1 2:2-3 2c:0 3:1-"),
    Edition("89", f"{_MELANOMA_T} N1a-c,2a-c,3a-c M1a-d",
            _MELANOMA_STAGES + "IA T1b N0; IIIA T1,2a N1a,2a; IIIB T0,1,2a N1b,1c; IIIB T1,2a N2b;"
            "IIIB T2b,3a N1,2a,2b; IIIC T0 N2b; IIIC T0-2,3a N2c,3; IIIC T3b,4a N1-3; IIIC T4b N1,2; IIID T4b N3",
            nodes="1:1 1c:0 2:2-3 2c:1 3:1- 3a:4-"),
)

# Grade decides between stages I to III.
SOFT_TISSUE = Scheme(
    translatable("a sarcoma of soft tissue"),
    Edition("56", "T1a,1b,2a,2b N1 M1", "I,II T1,2 N0; III T2 N0; IV N1; IV M1", sizes="1:-50 2:50-"),
    Edition("7", "T1a,1b,2a,2b N1 M1", "I,II T1,2 N0; III T2 N0; III N1; IV M1", sizes="1:-50 2:50-"),
    Edition("89", "T1,2a,2b,3,4a-c N1 M1", "I T1-4 N0; II T1 N0; III T2-4 N0; III,IV N1; IV M1", sizes="1:-50"),
)

# For sites without a scheme of their own, and for records without a site.
_ANY_CATEGORY = "Ta,is,1mi,1a-e,2a-e,3a-e,4a-e N1a-c,2a-c,3a-c M1a-e"
_ANY_STAGES = "0 Ta,is N0; II,III,IV T1-4; IV M1;"
ANY_CARCINOMA = Scheme(translatable("a carcinoma"), Edition("56789", _ANY_CATEGORY, _ANY_STAGES + "I T1,2 N0"))
# The thyroid of the young, the testis and the breast's prognostic stage make the exceptions.
ANY_TUMOUR = Scheme(
    translatable("any tumour"), Edition("56789", _ANY_CATEGORY, _ANY_STAGES + "I T1-4 N0,1; I T1-3 N2; II,III M1")
)
# fmt: on
