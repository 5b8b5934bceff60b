"""The TNM schemes of the urinary and genital organs.

Written from knowledge of the UICC TNM Classification of Malignant Tumours, editions 5 to 9, and the AJCC Cancer Staging
Manual, editions 5 to 8 and version 9. `scheme` explains the notation.
"""

from scoring.messages import translatable
from scoring.oncology.staging.scheme import Edition, Scheme

# fmt: off
_CERVIX_STAGES = "0 Tis N0; IA T1a N0; IB T1b N0; IIA T2a N0; IIB T2b N0; IIIA T3a N0; IIIB T3b N0; IVA T4; IVB M1;"
CERVIX = Scheme(
    translatable("the cervix"),
    Edition("567", "Tis,1a,1b,2a,2b,3a,3b,4 N1 M1", _CERVIX_STAGES + "IIIB T1-3 N1"),
    # AJCC 8 follows FIGO 2009, which ignores the nodes. FIGO 2018 makes them stage IIIC.
    Edition("8", "Tis,1a,1b,2a,2b,3a,3b,4 N1,2 M1",
            _CERVIX_STAGES + "IA T1a; IB T1b; IIA T2a; IIB T2b; IIIA T3a; IIIB,IIIC T1-3 N1,2"),
    Edition("9", "Tis,1a,1b,2a,2b,3a,3b,4 N1mi,1a,2mi,2a M1", _CERVIX_STAGES + "IIIC T0-3 N1,2"),
)

_CORPUS_STAGES = "0 Tis N0; IA T1a N0; IB T1b N0; IIIA T3a N0; IIIB T3b N0; IIIC T1-3 N1,2; IVA T4; IVB M1;"
CORPUS = Scheme(
    translatable("the corpus uteri"),
    Edition("56", "Tis,1a-c,2a,2b,3a,3b,4 N1 M1", _CORPUS_STAGES + "IC T1c N0; IIA T2a N0; IIB T2b N0"),
    Edition("78", "Tis,1a,1b,2,3a,3b,4 N1mi,1a,2mi,2a M1", _CORPUS_STAGES + "II T2 N0"),
    # In FIGO 2023, histology and molecular class move a tumour between stages I and II.
    Edition("9", "Tis,1a-c,2a-c,3a,3b,4 N1mi,1a,2mi,2a M1",
            _CORPUS_STAGES + "IA,IIB,IIC T1,2 N0; IC T1a,1c N0; IIA T2 N0; IA T3a N0; IVC M1"),
)
UTERINE_SARCOMA = Scheme(
    translatable("a sarcoma of the uterus"),
    Edition("789", "T1a-c,2a,2b,3a,3b,4 N1 M1",
            "IA T1a N0; IB T1b N0; IC T1c N0; II T2 N0; IIIA T3a N0; IIIB T3b N0; IIIC T1-3 N1; IVA T4; IVB M1"),
)

# Tis is the fallopian tube's.
_OVARY_STAGES = "0 Tis N0; IA T1a N0; IB T1b N0; IC T1c N0; IIA T2a N0; IIB T2b N0; IIC T2c N0;"
OVARY = Scheme(
    translatable("the ovary or tube"),
    Edition("567", "Tis,1a-c,2a-c,3a-c N1 M1", _OVARY_STAGES + "IIIA T3a N0; IIIB T3b N0; IIIC T3c; IIIC N1; IV M1"),
    Edition("89", "Tis,1a-c,2a-c,3a-c N1a,1b M1a,1b",
            _OVARY_STAGES + "IIIA T1,2 N1; IIIA T3a; IIIB T3b; IIIC T3c; IVA M1a; IVB M1b"),
)

# PSA and grade decide AJCC's groups. UICC's rest on TNM alone.
PROSTATE = Scheme(
    translatable("the prostate"),
    Edition("56", "T1a-c,2a-c,3a,3b,4 N1 M1a-c", "I T1a N0; II T1,2 N0; III T3 N0; IV T4; IV N1; IV M1"),
    Edition("7", "T1a-c,2a-c,3a,3b,4 N1 M1a-c",
            "I T1,2a N0; IIA T1,2a,2b N0; IIB T1,2 N0; III T3 N0; IV T4; IV N1; IV M1"),
    Edition("89", "T1a-c,2a-c,3a,3b,4 N1 M1a-c",
            "I,IIA,IIB,IIC,IIIA,IIIC T1,2 N0; IIIB,IIIC T3,4 N0; IVA N1; IVB M1"),
    # Registries write Tis for intraepithelial neoplasia.
    optional="Tis",
)

# Serum markers decide between stages II and III. There is no stage IV.
TESTIS = Scheme(
    translatable("the testis"),
    Edition("56789", "Tis,1a,1b,2-4 N1-3 M1a,1b",
            "0 Tis N0; IA T1 N0; IB T2-4 N0; IS N0; IIA N1; IIB N2; IIC N3; IIIB,IIIC N1-3; IIIA,IIIB M1a; IIIC M1"),
)

_KIDNEY_STAGES = "I T1 N0; II T2 N0; III T1,2 N1; III T3 N0,1; IV T4; IV N2; IV M1"
_KIDNEY_SIZES = "1a:-40 1b:40-70 2:70- 2a:70-100 2b:100-"
KIDNEY = Scheme(
    translatable("the kidney"),
    Edition("56", "T1a,1b,2,3a-c,4 N1,2 M1", _KIDNEY_STAGES, sizes=_KIDNEY_SIZES),
    Edition("7", "T1a,1b,2a,2b,3a-c,4 N1,2 M1", _KIDNEY_STAGES, sizes=_KIDNEY_SIZES),
    Edition("89", "T1a,1b,2a,2b,3a-c,4 N1 M1", _KIDNEY_STAGES, sizes=_KIDNEY_SIZES),
)

_UROTHELIAL_STAGES = "0A Ta N0; 0IS Tis N0; I T1 N0; II T2 N0;"
_UPPER_TRACT_STAGES = _UROTHELIAL_STAGES + "III T3 N0; IV T4; IV N1-3; IV M1"
RENAL_PELVIS = Scheme(
    translatable("the renal pelvis or ureter"),
    Edition("567", "Ta,is,1-4 N1-3 M1", _UPPER_TRACT_STAGES),
    Edition("89", "Ta,is,1-4 N1,2 M1", _UPPER_TRACT_STAGES),
)
URETHRA = Scheme(
    translatable("the urethra"),
    Edition("56789", "Ta,is,1-4 N1,2 M1", _UROTHELIAL_STAGES + "III T3 N0; III T1-3 N1; IV T4; IV N2; IV M1"),
)
BLADDER = Scheme(
    translatable("the bladder"),
    Edition("567", "Ta,is,1,2a,2b,3a,3b,4a,4b N1-3 M1", _UROTHELIAL_STAGES + "III T3,4a N0; IV T4b; IV N1-3; IV M1"),
    Edition("89", "Ta,is,1,2a,2b,3a,3b,4a,4b N1-3 M1a,1b",
            _UROTHELIAL_STAGES + "IIIA T3,4a N0; IIIA T1-3,4a N1; IIIB T1-3,4a N2,3; IVA T4b; IVA M1a; IVB M1b"),
    optional="T1a-c",
)
# fmt: on
