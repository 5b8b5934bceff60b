"""Where, at which ages and with which grades each family of morphologies occurs. A line is a family.

Sources: the sites that ICD-O-3 suggests for a morphology; the WHO classifications of tumours; the checks that IARC
Technical Report 42 (Ferlay et al. 2005) and the JRC and ENCR's proposal on cancer data quality checks (Martos et al.
2014) describe. The lists are the project's own, and are wider than IARC's where a tumour is rare but well described.
"""

from functools import cache
from typing import NamedTuple

from scoring.oncology.code_sets import TOPOGRAPHIES, Codes, histologies, topographies

UNSPECIFIED = "8000-8005"
CARCINOMAS = "8010-8576"
MELANOMAS = "8720-8790"
BLOOD_AND_LYMPH = "9590-9993"
PAGET = ("8540", "8543")
"""Paget disease of the nipple has the behaviour 3, and is Tis without an invasive tumour beneath it."""

MALE_ORGANS = "C60-C63"
FEMALE_ORGANS = "C51-C58"
WITHOUT_EPITHELIUM = "C40-C42 C47 C49 C70-C72 C77"

_EPITHELIA = f"not {WITHOUT_EPITHELIUM}"
_MUCOSA_OF_HEAD = "C00-C14 C30-C32"
_SALIVARY = f"{_MUCOSA_OF_HEAD} C33 C34 C69.5"
_SKIN = "C00 C44 C51 C60 C63.2"
_BOWEL = "C17-C21 C26"
_GUT = "C15-C26"
_LUNG = "C34 C39.8 C39.9"
_URINARY = "C64-C68"
_MULLERIAN = "C48 C52-C57"
_GONADS = "C56 C57 C62 C63"
_BONE = "C40 C41"
_SOFT = "C38 C47-C49 C76"
_CNS = "C70-C72"
_MARROW = "C42.0 C42.1 C42.3 C42.4"
_UNKNOWN = "C76 C80"

# fmt: off
_SITES = {
    # A later line overrides an earlier one. A histology without a line may occur anywhere.
    CARCINOMAS: _EPITHELIA,
    "8041-8045 8051-8086 8560": f"{_EPITHELIA} C48 C74 C75",  # small cell and squamous carcinomas
    "8042-8045": f"C33 {_LUNG} C38 C56 {_UNKNOWN}",  # the subtypes of small cell carcinoma
    "8077": f"{_MUCOSA_OF_HEAD} C15 C21 C34 C44 C51-C53 C60",  # squamous intraepithelial neoplasia
    "8240-8249": f"{_GUT} C30-C34 C37-C39 C50 C53 C56 C61 C62 C64 C67 {_UNKNOWN}",  # neuroendocrine tumours
    "8246": f"{_EPITHELIA} C00 C44 C48 C74",  # neuroendocrine carcinoma, which in the skin is 8247
    "8241-8243 8245": f"{_GUT} C56 C80",  # enterochromaffin and goblet cell tumours
    "8023": f"{_MUCOSA_OF_HEAD} C33-C39 {_UNKNOWN}",  # NUT carcinoma
    "8040 8046": f"C33 {_LUNG} {_UNKNOWN}",  # tumourlet, non-small cell carcinoma
    "8080": "C60",  # erythroplasia of Queyrat
    "8081 8090-8110": f"{_SKIN} C21 C52",  # Bowen disease, basal cell and hair follicle tumours
    "8098": f"{_SKIN} C53",  # adenoid basal carcinoma
    "8120-8131": f"C11 C20 C21 C30 C31 C53-C57 C61 {_URINARY} {_UNKNOWN}",  # transitional cell tumours
    "8121": "C11 C30 C31",  # Schneiderian tumours
    "8123": f"{_MUCOSA_OF_HEAD} C15 C20 C21 C33 C34 C37 C44 C51-C53 C60 C80",  # basaloid carcinoma
    "8124": "C20 C21",  # cloacogenic carcinoma
    "8142 8214": "C15 C16 C26 C80",  # linitis plastica, parietal cell carcinoma
    "8145": f"C15 C16 {_BOWEL} C23 C24 C80",  # diffuse type
    "8144": f"C15-C21 C23 C24 C26 C30 C31 C34 C51-C53 C67 {_UNKNOWN}",  # intestinal type
    "8147": f"{_SALIVARY} C61",  # basal cell adenocarcinoma
    "8148": f"{_GUT} C53 C61",  # glandular intraepithelial neoplasia
    "8150-8158": "C16 C17 C24-C26 C80",  # islet cell tumours
    "8152 8154": f"{_GUT} C34 C80",  # L-cell and mixed neuroendocrine tumours
    "8160-8163 8264": "C22-C25",  # bile duct tumours
    "8170-8180 8970 8975 9124": "C22",  # liver-cell tumours
    "8200": f"{_SALIVARY} C15 C44 C50 C51 C53 C61 C69 {_UNKNOWN}",  # adenoid cystic carcinoma
    "8210 8261-8263": f"{_GUT} C51-C57 C67 C80",  # in a polyp or a villous adenoma
    "8212 8213": f"C16 {_BOWEL}",  # flat and serrated tumours
    "8220 8221": "C18-C20",  # adenomatous polyposis
    "8265": f"{_BOWEL} C16 C34 C50 C67 C80",  # micropapillary carcinoma
    "8215": "C20 C21",  # of the anal glands
    "8247": f"{_SKIN} {_UNKNOWN}",  # Merkel cell carcinoma
    "8250-8254 8256 8257 8972": _LUNG,  # lepidic carcinoma, pulmonary blastoma
    "8270-8273 8280 8281 8300": "C75.1",  # pituitary tumours
    "8270": "C64 C75.1",  # chromophobe carcinoma
    "8290": f"{_SALIVARY} C64 C73-C75 C80",  # oncocytic tumours
    "8311 8312 8316-8319 8325 8361 8959 8960 8964-8967": "C64 C65 C68.8 C68.9",  # kidney tumours
    "8313 8381 8441-8444 8451 8460-8463 8472-8475 9000 9013-9015": "C48 C54-C57",  # ovarian surface tumours
    "8441": f"C25 {_MULLERIAN} C80",  # serous tumours
    "8204 8314 8315": "C50",  # lactating adenoma, lipid-rich and glycogen-rich carcinoma
    "8321 8322": "C75.0",  # parathyroid tumours
    "8330-8350 8588 8589": "C73",  # thyroid tumours
    "8333": "C34 C73",  # fetal adenocarcinoma
    "8370-8375": "C74",  # adrenocortical tumours
    "8380 8382-8384": f"{_MULLERIAN} C51 C80",  # endometrioid and endocervical tumours
    "8390-8420": _SKIN,  # skin appendage tumours
    "8401": f"{_SKIN} C21 C50",  # apocrine carcinoma
    "8410": f"{_SKIN} C07 C08 C50 C69",  # sebaceous carcinoma
    "8430": f"{_SALIVARY} C15 C21 C25 C37 C44 C50 C53 C69 C73 {_UNKNOWN}",  # mucoepidermoid carcinoma
    "8440 8450 8470 8471": "C07 C08 C18.1 C22-C25 C34 C48 C54-C57 C80",  # cystadenocarcinoma
    "8450 8471": "C07 C08 C25 C48 C56 C57 C80",  # its papillary forms
    "8202 8452 8453 8455 8971": "C25",  # pancreatic tumours
    "8454": "C38.0",  # cystic tumour of the atrioventricular node
    "8482-8484": "C52-C57",  # endocervical-type and HPV-related adenocarcinoma
    "8500": "C06-C08 C22-C25 C50 C51 C61 C69.5 C80",  # duct carcinoma
    "8501-8509 8512-8514 8519-8524 8530 8540 8541 8543 8983 9010-9012 9016 9020 9030": "C50 C80",  # of the breast
    "8502": f"{_SALIVARY} C44 C50",  # secretory carcinoma
    "8503": "C07 C08 C22-C25 C50 C61",  # intraductal papillary tumours
    "8507": "C34 C50 C67 C80",  # micropapillary carcinoma, before it had 8265
    "8510": "C16-C20 C25 C50 C64 C73 C80",  # medullary carcinoma
    "8525": f"{_SALIVARY} C50",  # polymorphous adenocarcinoma
    "8542": f"{_SKIN} C21 C52",  # extramammary Paget disease
    "8550 8551": f"{_SALIVARY} C25 C50 C61 C80",  # acinar tumours
    "8552": "C25 C61",  # mixed acinar and ductal carcinoma
    "8561 8974": "C07 C08",  # Warthin tumour, sialoblastoma
    "8580-8587": "C37 C38",  # thymic tumours
    "8590-8671": _GONADS,  # sex cord and stromal tumours
    "8600-8602 8610 8621 8623 8632 8660 8670 9090 9091": "C56 C57",  # those of the ovary alone, struma ovarii
    "8680-8693": f"{_SOFT} C30 C32 C34 C67 {_CNS} C73-C75 C80",  # paragangliomas
    "8683": "C17 C24 C72",  # gangliocytic paraganglioma
    "8690-8692": "C30.1 C38 C47 C49 C75",  # of the jugular, aortic and carotid bodies
    "8700": "C74 C75.5",  # phaeochromocytoma
    "8714 8800-8921 8990-8992 9120-9123 9125-9138 9141-9160 9580 9581": "not C42.0 C42.1 C77",  # soft tissue tumours
    "8850-8881 8890-8898": "not C42 C71 C77",  # tumours of fat and smooth muscle
    "8905": "C51-C53",  # genital rhabdomyoma
    "8861": f"{_SOFT} C44 C50 C70 C72",  # angiolipoma
    "8710-8713": f"{_SOFT} {_BONE} C16 C30-C34 C44 C80",  # glomus tumours
    "9040-9044": f"{_SOFT} {_BONE} C17 C34 C44 C64 C80",  # synovial and clear cell sarcoma
    "9170-9175": "not C42.0 C42.1 C70-C72",  # tumours of lymph vessels
    "9045": "C30 C31",  # biphenotypic sinonasal sarcoma
    "9140": f"{_SKIN} {_MUCOSA_OF_HEAD} C15-C21 C34 C49 C69.0 C77 {_UNKNOWN}",  # Kaposi sarcoma
    MELANOMAS: f"{_MUCOSA_OF_HEAD} C15 C20 C21 C44 C51-C53 C60 C63 C68.0 C69 C70 {_UNKNOWN}",
    "8728": _CNS,  # meningeal melanocytic tumours
    "8740-8744 8750-8762 8780 8790": f"{_SKIN} C69.0 C80",  # those of the skin and conjunctiva alone
    "8726 8773 8774": "C69",  # those of the uvea
    "8812 9180-9243 9250 9261 9262": f"{_BONE} C30 C31",  # bone and cartilage tumours
    "9180 9220 9231 9240": f"{_BONE} {_SOFT} C30-C33 C50 C70 C80",  # those that occur outside the skeleton too
    "8832 8833": f"{_SKIN} C49 C50",  # dermatofibrosarcoma
    "8930-8934 8950 8951": _MULLERIAN,  # endometrial stromal and Müllerian tumours
    "8935": f"{_GUT} {_SOFT} C50 C53-C57 C61 C64 C80",  # stromal sarcoma
    "8936": f"C15-C21 C26 C48 C49.4 C49.5 {_UNKNOWN}",  # gastrointestinal stromal tumour
    "8940 8941 8982": f"{_SALIVARY} C44 C49 C50 C80",  # mixed and myoepithelial tumours
    "8973": "C34 C38",  # pleuropulmonary blastoma
    "8980 8981": _EPITHELIA,  # carcinosarcoma
    "9050-9055": f"C34 C38 C48 C54-C57 C62 C63 {_UNKNOWN}",  # mesothelial tumours
    "9060-9086": f"{_GONADS} C37 C38 C48 C49.5 C52-C55 C71 C72 C75.1-C75.3 {_UNKNOWN}",  # germ cell tumours
    "9061-9063": "C37 C38 C48 C62 C63 C80",  # seminoma
    "9100 9101": f"{_GONADS} C38 C48 C54 C55 C58 C71 C75.3 C80",  # choriocarcinoma
    "9102": "C62",  # trophoblastic teratoma
    "9103-9105": "C54 C55 C58",  # moles and trophoblastic tumours
    "9110 9111": "C52-C57 C67 C68",  # mesonephric tumours
    "9161": f"{_CNS} C69.2",  # haemangioblastoma
    "9251 9252": "C40 C41 C49",  # giant cell tumours of soft parts
    "9364 9366-9368": "not C42 C77",  # round cell sarcomas
    "9260": f"{_BONE} {_SOFT} C30 C31 C44 C64 C80",  # Ewing sarcoma
    "9365": "C38 C41.3 C47.3 C49.3 C76.1",  # Askin tumour of the chest wall
    "9270-9342": "C03 C05 C06 C31 C41.0 C41.1",  # odontogenic tumours
    "9350-9352 9432 9582": "C71 C75.1 C75.2",  # sellar tumours
    "9360-9362 9395": "C71 C75.3",  # pineal tumours
    "9370-9373": f"{_BONE} C11 C49 {_CNS} C75.1 C76",  # chordoma
    "9380-9394 9396-9480 9492 9493 9505-9509": f"{_CNS} C75.1 C75.3",  # brain tumours
    "9490 9491 9500-9504": f"{_SOFT} C30 C31 C64 C69 {_CNS} C74 C75 C80",  # neuroblastic tumours
    "9510-9514": "C69",  # retinoblastoma
    "9520-9523": "C30 C31 C72.2",  # olfactory tumours
    "9530-9539": _CNS,  # meningiomas
    "9540-9571": f"{_SOFT} {_BONE} {_MUCOSA_OF_HEAD} C16-C20 C44 C69 {_CNS} C80",  # nerve sheath tumours
    "9597 9700 9708 9709 9718 9725 9726": f"{_SKIN} C49 C77 C80",  # lymphomas of the skin
    "9679": "C37 C38 C77",  # mediastinal large B-cell lymphoma
    "9716": "C22 C42 C77",  # hepatosplenic T-cell lymphoma
    "9717 9764": f"C16 {_BOWEL} C77",  # lymphomas of the bowel
    "9811-9819 9827 9837": f"{_BONE} C37 C38 C42 C44 C49 C62 {_CNS} C77 C80",  # both leukaemia and lymphoma
    "9689": "C42 C77",  # splenic marginal zone lymphoma
    "9732 9733 9742 9761 9765 9800-9993 not 9811-9819 9823 9827 9837 9930 9970 9971": _MARROW,  # myeloma, leukaemias
}
# fmt: on

SITES = {histology: listed for family, listed in _SITES.items() for histology in histologies(family)}
"""The list of topographies at which each histology is expected."""


class AgeLimit(NamedTuple):
    histologies: str
    sites: str
    youngest: int = 0
    oldest: int = 999


_ANYWHERE = "C00-C80"
_KNOWN_IN_CHILDREN = f"8240-8249 8825 8900-8921 8972 8973 {BLOOD_AND_LYMPH}"
"""Neuroendocrine and myofibroblastic tumours, rhabdomyosarcoma, blastomas of the lung, and lymphomas."""
AGE_LIMITS = (
    AgeLimit("8140-8149 8550", "C61", youngest=40),
    AgeLimit(f"not {_KNOWN_IN_CHILDREN}", "C15 C17-C21 C23 C24 C33 C34 C38.4 C50 C53-C55", youngest=20),
    AgeLimit(f"{CARCINOMAS} not 8240-8249", "C56 C62", youngest=15),
    AgeLimit(CARCINOMAS, "C22 C64", youngest=9),
    AgeLimit(CARCINOMAS, "C11 C73", youngest=6),
    AgeLimit(f"{CARCINOMAS} not 8370", _ANYWHERE, youngest=5),
    AgeLimit("9050-9053", _ANYWHERE, youngest=15),  # mesothelioma
    AgeLimit("9180-9187 9192-9195 9220-9243", _ANYWHERE, youngest=6),  # osteosarcoma, chondrosarcoma
    AgeLimit("9260", _ANYWHERE, youngest=4),  # Ewing sarcoma
    AgeLimit("9650-9667", _ANYWHERE, youngest=3),  # Hodgkin lymphoma
    AgeLimit("9732 9823", _ANYWHERE, youngest=26),  # myeloma, chronic lymphocytic leukaemia
    AgeLimit("9100", "C58", youngest=12, oldest=45),  # choriocarcinoma of a pregnancy
    AgeLimit("8970 9510-9513", _ANYWHERE, oldest=5),  # hepatoblastoma, retinoblastoma
    AgeLimit("8960", _ANYWHERE, oldest=8),  # Wilms tumour
    AgeLimit("9490 9500", _ANYWHERE, oldest=9),  # neuroblastoma
    AgeLimit("8910 8973 8981 8991 9072", _ANYWHERE, oldest=14),  # other embryonal tumours
)
"""The ages at which a malignant tumour is expected."""
ORGANS_OF_ADULTS = "C15 C18.0 C18.2-C18.7 C19-C21 C23 C24 C33 C34 C38.4 C50 C53-C55 C61"
ADULT = 20
"""Before this age, a malignant tumour of no stated morphology is not expected in those organs."""

WITHOUT_MICROSCOPY = {
    "8000 8800 9590 9800 9140": _ANYWHERE,
    "8150-8154 8170 8270-8281 9100 9500 9732 9761": _ANYWHERE,
    "8960 9050 9350 9380 9384 9510 9530-9539": _ANYWHERE,
    "8720": "C44 C69",
    "9161 9440 9560": _CNS,
}
"""What can be named without microscopy, and where: by its looks, by a marker, or by imaging."""

IN_SITU = f"{UNSPECIFIED} {CARCINOMAS} {MELANOMAS} 8941 9050 9064"
"""The histologies that have a stage before invasion."""
NEVER_BENIGN = "8012-8022 8041-8046 8490 9440-9442 9470-9478 9590-9738 9800-9993"

GRADE_OF_TYPE = {
    "8331 8851 9187 9511": "1",
    "8249 8332 9083": "2",
    "8020 8021 8805 9062 9082 9392 9401 9451 9512": "34",
}
"""The grades that fit a histology whose name says how differentiated it is."""
LINEAGE_OF_TYPE = {
    "9597 9670-9699 9712 9728 9731-9738 9761 9762 9811-9819 9823 9826 9833 9836 9940": "6",
    "9700-9709 9716-9718 9724-9726 9729 9827 9834 9837": "5",
    "9714": "57",
    "9719 9831 9948": "58",
}
"""ICD-O-3's sixth digit for a lymphoma or leukaemia: 5 T-cell, 6 B-cell, 7 null cell, 8 natural killer cell."""

PAIRED_ORGANS = "C07 C08.0 C09 C34.1-C34.9 C40.0-C40.3 C44.1 C44.2 C44.6 C44.7 C50 C56 C57.0 C62 C63.0 C64-C66 C69 C74"
ORGANS_WITHOUT_SIDES = "C15-C21 C23 C25 C26 C33 C42.0 C42.1 C53-C55 C58"
"""Any other organ is single, but has a left and a right part, which a registry may record."""


def sites_of(histology: str) -> Codes:
    return topographies(SITES[histology]) if histology in SITES else TOPOGRAPHIES


@cache
def expected_ages(histology: str, sites: Codes) -> tuple[int, int]:
    """The youngest and the oldest age at which the tumour is expected at any of these topographies."""
    limits = [
        each for each in AGE_LIMITS if histology in histologies(each.histologies) and sites <= topographies(each.sites)
    ]
    return max((each.youngest for each in limits), default=0), min((each.oldest for each in limits), default=999)


def entry_of(histology: str, table: dict[str, str]) -> str:
    """What a table by lists of histologies says of one, or ""."""
    return next((entry for listed, entry in table.items() if histology in histologies(listed)), "")
