"""The TNM schemes of the digestive organs.

Written from knowledge of the UICC TNM Classification of Malignant Tumours, editions 5 to 9, and the AJCC Cancer Staging
Manual, editions 5 to 8 and version 9. `scheme` explains the notation.
"""

from scoring.messages import translatable
from scoring.oncology.staging.scheme import Edition, Scheme

# fmt: off
_OESOPHAGUS_NODES = "1:1-2 2:3-6 3:7-"
OESOPHAGUS = Scheme(
    translatable("the oesophagus"),
    Edition("56", "Tis,1-4 N1 M1a,1b",
            "0 Tis N0; I T1 N0; IIA T2,3 N0; IIB T1,2 N1; III T3 N1; III T4; IVA M1a; IVB M1b"),
    Edition("7", "Tis,1a,1b,2,3,4a,4b N1-3 M1",
            "0 Tis N0; IA T1 N0; IB T1-3 N0; IIA,IIB T2,3 N0; IIB T1,2 N1; IIIA T1,2 N2; IIIA T3 N1; IIIA T4a N0;"
            "IIIB T3 N2; IIIC T4a N1,2; IIIC T4b; IIIC N3; IV M1", nodes=_OESOPHAGUS_NODES),
    Edition("89", "Tis,1a,1b,2,3,4a,4b N1-3 M1",
            "0 Tis N0; IA T1a N0; IB,IC T1,2 N0; I T0 N0; I,IIA,IIB T1 N1; IIA,IIB T2,3 N0; II T2 N1; IIIA T0-2 N1;"
            "III T3 N0; IIIA T1 N2; IIIB T0-3 N2; IIIB T3 N1; IIIB T4a N0,1; IVA T4; IVA N2,3; IVB M1",
            nodes=_OESOPHAGUS_NODES),
    optional="T1a,1b N1a-c",
)

_STOMACH_NODES = "1:1-2 2:3-6 3a:7-15 3b:16-"
STOMACH = Scheme(
    translatable("the stomach"),
    Edition("56", "Tis,1,2a,2b,3,4 N1-3 M1",
            "0 Tis N0; IA T1 N0; IB T1 N1; IB T2 N0; II T1 N2; II T2 N1; II T3 N0; IIIA T2 N2; IIIA T3 N1; IIIA T4 N0;"
            "IIIB T3 N2; IV T4 N1,2; IV N3; IV M1", nodes="1:1-6 2:7-15 3:16-"),
    Edition("7", "Tis,1a,1b,2,3,4a,4b N1,2,3a,3b M1",
            "0 Tis N0; IA T1 N0; IB T1 N1; IB T2 N0; IIA T1 N2; IIA T2 N1; IIA T3 N0; IIB T1 N3; IIB T2 N2; IIB T3 N1;"
            "IIB T4a N0; IIIA T2 N3; IIIA T3 N2; IIIA T4a N1; IIIB T3 N3; IIIB T4a N2; IIIB T4b N0,1; IIIC T4a N3;"
            "IIIC T4b N2,3; IV M1", nodes=_STOMACH_NODES),
    Edition("89", "Tis,1a,1b,2,3,4a,4b N1,2,3a,3b M1",
            "0 Tis N0; IA T1 N0; IB T1 N1; IB T2 N0; IIA T1,2 N1-3; IIA,IIB T3 N0; IIB T1 N3a; IIB T2 N2; IIB T3 N1;"
            "IIB T4a N0; III T3 N1; IIIA T2 N3a; IIIA T3 N2; IIIA T4a N1,2; IIIA T4b N0; IIIB T1,2 N3b;"
            "IIIB T3,4a N3a; IIIB T4b N1,2; IIIC T3,4a N3b; IIIC T4b N3; IVA T4b; IVB M1", nodes=_STOMACH_NODES),
    optional="T1a,1b",
)

_BOWEL_5 = Edition("5", "Tis,1-4 N1,2 M1", "0 Tis N0; I T1,2 N0; II T3,4 N0; III N1,2; IV M1", nodes="1:1-3 2:4-")
_BOWEL_6_STAGES = "0 Tis N0; I T1,2 N0; IIA T3 N0; IIIA T1,2 N1; IIIB T3,4 N1; IIIC N2; IV M1;"
_BOWEL_6 = Edition("6", "Tis,1-4 N1,2 M1", _BOWEL_6_STAGES + "IIB T4 N0", nodes="1:1-3 2:4-")
_BOWEL_STAGES = (
    "0 Tis N0; I T1,2 N0; IIA T3 N0; IIB T4a N0; IIC T4b N0; IIIA T1,2 N1; IIIA T1 N2a; IIIB T3,4a N1; IIIB T2,3 N2a;"
    "IIIB T1,2 N2b; IIIC T4a N2a; IIIC T3,4a N2b; IIIC T4b N1,2; IVA M1a; IVB M1b"
)
_BOWEL_NODES = "1a:1 1b:2-3 1c:0 2a:4-6 2b:7-"
_BOWEL = (
    _BOWEL_5,
    _BOWEL_6,
    Edition("7", "Tis,1-3,4a,4b N1a-c,2a,2b M1a,1b", _BOWEL_STAGES, nodes=_BOWEL_NODES),
    Edition("89", "Tis,1-3,4a,4b N1a-c,2a,2b M1a-c", _BOWEL_STAGES + "; IVC M1c", nodes=_BOWEL_NODES),
)
COLON = Scheme(translatable("the colon"), *_BOWEL, optional="T1a,1b,3a-d,4a,4b")
RECTUM = Scheme(translatable("the rectum"), *_BOWEL, optional="T1a,1b,3a-d,4a,4b")
APPENDIX = Scheme(
    translatable("the appendix"),
    _BOWEL_5,
    _BOWEL_6,
    Edition("789", "Tis,1-3,4a,4b N1a-c,2 M1a-c", _BOWEL_6_STAGES + "IIB T4a N0; IIC T4b N0",
            nodes=_BOWEL_NODES + " 2:4-"),
    optional="N2a,2b",
)

_ANUS_SIZES = "1:-20 2:20-50 3:50-"
ANUS = Scheme(
    translatable("the anus"),
    Edition("567", "Tis,1-4 N1-3 M1",
            "0 Tis N0; I T1 N0; II T2,3 N0; IIIA T1-3 N1; IIIA T4 N0; IIIB T4 N1; IIIB N2,3; IV M1", sizes=_ANUS_SIZES),
    Edition("8", "Tis,1-4 N1a-c M1",
            "0 Tis N0; I T1 N0; IIA T2 N0; IIB T3 N0; IIIA T1,2 N1; IIIB T4 N0; IIIC T3,4 N1; IV M1",
            sizes=_ANUS_SIZES),
    Edition("9", "Tis,1-4 N1a-c M1",
            "0 Tis N0; I T1 N0; IIA T2 N0; IIB T1,2 N1; IIIA T3; IIIB T4 N0; IIIC T4 N1; IV M1", sizes=_ANUS_SIZES),
)

_LIVER_5 = Edition("5", "T1-4 N1 M1", "I T1 N0; II T2 N0; IIIA T3 N0; IIIB T1-3 N1; IVA T4; IVB M1")
_LIVER_6 = Edition("6", "T1-4 N1 M1", "I T1 N0; II T2 N0; IIIA T3 N0; IIIB T4 N0; IIIC N1; IV M1")
LIVER = Scheme(
    translatable("the liver"),
    _LIVER_5,
    _LIVER_6,
    Edition("7", "T1,2,3a,3b,4 N1 M1", "I T1 N0; II T2 N0; IIIA T3a N0; IIIB T3b N0; IIIC T4 N0; IVA N1; IVB M1"),
    Edition("89", "T1a,1b,2-4 N1 M1", "IA T1a N0; IB T1b N0; II T2 N0; IIIA T3 N0; IIIB T4 N0; IVA N1; IVB M1",
            sizes="1a:-20 1b:20-"),
)
INTRAHEPATIC_DUCTS = Scheme(
    translatable("the intrahepatic bile ducts"),
    _LIVER_5,
    _LIVER_6,
    Edition("7", "Tis,1,2a,2b,3,4 N1 M1", "0 Tis N0; I T1 N0; II T2 N0; III T3 N0; IVA T4; IVA N1; IVB M1"),
    Edition("89", "Tis,1a,1b,2-4 N1 M1",
            "0 Tis N0; IA T1a N0; IB T1b N0; II T2 N0; IIIA T3 N0; IIIB T4; IIIB N1; IV M1", sizes="1a:-50 1b:50-"),
)

_PANCREAS_6_STAGES = "0 Tis N0; IA T1 N0; IB T2 N0; IIA T3 N0; IIB T1-3 N1; III T4; IV M1"
_GALLBLADDER_STAGES = "0 Tis N0; I T1 N0; IIIA T3 N0; IIIB T1-3 N1; IVA T4 N0,1; IVB N2; IVB M1;"
GALLBLADDER = Scheme(
    translatable("the gallbladder"),
    Edition("5", "Tis,1a,1b,2-4 N1,2 M1",
            "0 Tis N0; I T1 N0; II T2 N0; III T1,2 N1; III T3 N0,1; IVA T4 N0,1; IVB N2; IVB M1"),
    Edition("6", "Tis,1a,1b,2-4 N1 M1", _PANCREAS_6_STAGES),
    # UICC's N1 includes the nodes that are N2 for AJCC.
    Edition("7", "Tis,1a,1b,2-4 N1,2 M1", _GALLBLADDER_STAGES + "II T2 N0"),
    Edition("89", "Tis,1a,1b,2a,2b,3,4 N1,2 M1", _GALLBLADDER_STAGES + "IA T1a N0; IB T1b N0; IIA T2a N0; IIB T2b N0",
            nodes="1:1-3 2:4-"),
)

PANCREAS = Scheme(
    translatable("the pancreas"),
    Edition("5", "Tis,1-4 N1a,1b M1", "0 Tis N0; I T1,2 N0; II T3 N0; III T1-3 N1; IVA T4; IVB M1",
            sizes="1:-20 2:20-"),
    Edition("67", "Tis,1-4 N1 M1", _PANCREAS_6_STAGES, sizes="1:-20 2:20-"),
    Edition("89", "Tis,1a-c,2-4 N1,2 M1", _PANCREAS_6_STAGES + "; III N2",
            nodes="1:1-3 2:4-", sizes="1a:-5 1b:5-10 1c:10-20 2:20-40 3:40-"),
    optional="N1a,1b",
)

# The mitotic rate and the organ decide between stages I to III.
GIST = Scheme(
    translatable("a gastrointestinal stromal tumour"),
    Edition("789", "T1-4 N1 M1", "I T1-3 N0; II,III T1-4 N0; IV N1; IV M1", sizes="1:-20 2:20-50 3:50-100 4:100-"),
)
NEUROENDOCRINE = Scheme(
    translatable("a neuroendocrine tumour"),
    Edition("789", "Tis,1a,1b,2-4 N1,2 M1a-c", "0 Tis N0; I T1 N0; II T2,3 N0; III T4; III N1,2; IV M1"),
    # Registries subdivide T and N as for a carcinoma of the same organ.
    optional="T4a,4b N1a-c,2a,2b",
)
# fmt: on
