"""What an ICD-10 code names where that is not a malignant tumour of one of the `ORGANS`, in the project's own words."""

from scoring.messages import translatable

DISEASES = {
    "C22.0": translatable("Liver-cell carcinoma"),
    "C26.1": translatable("Malignant tumour of the spleen"),
    "C43": translatable("Melanoma of the skin"),
    "C44": translatable("Skin cancer other than melanoma"),
    "C45": translatable("Mesothelioma"),
    "C46": translatable("Kaposi sarcoma"),
    "C77": translatable("Metastasis in lymph nodes"),
    "C78": translatable("Metastasis in the chest or abdomen"),
    "C79": translatable("Metastasis"),
    "C81": translatable("Hodgkin lymphoma"),
    "C82": translatable("Follicular lymphoma"),
    "C83": translatable("Non-follicular lymphoma"),
    "C84": translatable("T-cell or NK-cell lymphoma"),
    "C85": translatable("Non-Hodgkin lymphoma"),
    "C86": translatable("T-cell or NK-cell lymphoma"),
    "C88": translatable("Immunoproliferative disease"),
    "C90": translatable("Myeloma or plasmacytoma"),
    "C91": translatable("Lymphoid leukaemia"),
    "C92": translatable("Myeloid leukaemia"),
    "C93": translatable("Monocytic leukaemia"),
    "C94": translatable("Leukaemia"),
    "C95": translatable("Leukaemia"),
    "C96": translatable("Cancer of blood or lymphatic tissue"),
    "C97": translatable("Several primary tumours"),
    "D03": translatable("Melanoma in situ"),
    "D17": translatable("Lipoma"),
    "D18": translatable("Haemangioma or lymphangioma"),
    "D19": translatable("Benign mesothelial tumour"),
    "D22": translatable("Naevus"),
    "D25": translatable("Fibroid of the uterus"),
    "D45": translatable("Polycythaemia vera"),
    "D46": translatable("Myelodysplastic syndrome"),
    "D47": translatable("Blood or lymphatic neoplasm of uncertain behaviour"),
}

# fmt: off
ORGAN_OF_D_CODE = {
    "D00": "C26", "D00.0": "C14", "D00.1": "C15", "D00.2": "C16", "D01": "C26", "D01.0": "C18", "D01.1": "C19",
    "D01.2": "C20", "D01.3": "C21", "D02": "C39", "D02.0": "C32", "D02.1": "C33", "D02.2": "C34", "D04": "C44",
    "D05": "C50", "D06": "C53", "D07.0": "C54.1", "D07.1": "C51", "D07.2": "C52", "D07.3": "C57", "D07.4": "C60",
    "D07.5": "C61", "D07.6": "C63", "D09.0": "C67", "D09.1": "C68", "D09.2": "C69", "D09.3": "C75",

    "D10": "C14", "D11": "C08", "D12": "C18", "D12.7": "C19", "D12.8": "C20", "D12.9": "C21", "D13": "C26",
    "D14": "C39", "D15": "C39", "D16": "C41", "D20": "C48", "D21": "C49", "D23": "C44", "D24": "C50", "D26": "C55",
    "D27": "C56", "D28": "C57", "D29": "C63", "D30": "C68", "D31": "C69", "D32": "C70", "D33": "C72.9",
    "D33.0": "C71", "D33.1": "C71", "D33.2": "C71", "D34": "C73", "D35": "C75", "D35.0": "C74", "D35.2": "C75.1",

    "D37": "C26", "D37.0": "C14", "D37.1": "C16", "D37.2": "C17", "D37.3": "C18.1", "D37.4": "C18", "D37.5": "C20",
    "D38": "C39", "D38.0": "C32", "D39": "C57", "D39.0": "C55", "D39.1": "C56", "D40": "C63", "D40.0": "C61",
    "D40.1": "C62", "D41": "C68", "D41.0": "C64", "D41.4": "C67", "D42": "C70", "D43": "C72.9", "D43.0": "C71",
    "D43.1": "C71", "D43.2": "C71", "D44": "C75", "D44.0": "C73", "D44.1": "C74", "D44.3": "C75.1", "D48.0": "C41",
    "D48.1": "C49", "D48.5": "C44", "D48.6": "C50",
}
"""The topography that holds the organ of a tumour in situ, a benign one, or one of uncertain behaviour."""
# fmt: on

BEHAVIOUR_OF_BLOCK = {
    ("C00", "C41"): "3",
    ("C43", "C97"): "3",
    ("D00", "D07"): "2",
    ("D09", "D09"): "2",
    ("D10", "D36"): "0",
    ("D37", "D48"): "1",
}

OTHER_CHAPTERS = {
    ("A00", "B99"): translatable("Infection"),
    ("D50", "D90"): translatable("Disease of the blood or immune system"),
    ("E00", "E90"): translatable("Hormonal or metabolic disease"),
    ("F00", "F99"): translatable("Mental disorder"),
    ("G00", "G99"): translatable("Disease of the nervous system"),
    ("H00", "H95"): translatable("Disease of the eye or ear"),
    ("I00", "I99"): translatable("Disease of the heart or vessels"),
    ("J00", "J99"): translatable("Disease of the airways or lungs"),
    ("K00", "K95"): translatable("Disease of the digestive organs"),
    ("L00", "L99"): translatable("Disease of the skin"),
    ("M00", "M99"): translatable("Disease of bones, joints or muscles"),
    ("N00", "N99"): translatable("Disease of the urinary or genital organs"),
    ("O00", "O99"): translatable("Pregnancy or childbirth"),
    ("P00", "P96"): translatable("Condition of the newborn"),
    ("Q00", "Q99"): translatable("Congenital condition"),
    ("R00", "R99"): translatable("Symptom or ill-defined cause"),
    ("S00", "T98"): translatable("Injury or poisoning"),
    ("U00", "U99"): translatable("Code for a special purpose"),
    ("V00", "Y98"): translatable("External cause"),
    ("Z00", "Z99"): translatable("Reason for care other than a disease"),
}
"""ICD-10's other chapters, by their first and last code. A cause of death may be any of them."""
