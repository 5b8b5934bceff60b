"""What a registry's column can mean, and the systems in which its values can be coded."""

from scoring.messages import translatable

MEANINGS = {
    "sex": translatable("Sex"),
    "age_at_diagnosis": translatable("Age at diagnosis"),
    "age_at_death": translatable("Age at death"),
    "birth_date": translatable("Date of birth"),
    "diagnosis_date": translatable("Date of diagnosis"),
    "death_date": translatable("Date of death"),
    "last_contact_date": translatable("Date of last contact"),
    "days_to_death": translatable("Days from diagnosis to death"),
    "vital_status": translatable("Vital status"),
    "cause_of_death": translatable("Cause of death"),
    "icd10": translatable("Diagnosis (ICD-10)"),
    "topography": translatable("Topography (ICD-O-3)"),
    "morphology": translatable("Morphology (ICD-O-3)"),
    "behaviour": translatable("Behaviour (ICD-O-3)"),
    "grade": translatable("Grade"),
    "laterality": translatable("Laterality"),
    "basis": translatable("Basis of diagnosis"),
    "reporting_source": translatable("Type of reporting source"),
    "tnm_edition": translatable("TNM edition"),
    "tnm": translatable("TNM in one cell"),
    "y_symbol": translatable("TNM symbol y"),
    "t_prefix": translatable("Prefix of T"),
    "t": translatable("T category"),
    "n_prefix": translatable("Prefix of N"),
    "n": translatable("N category"),
    "m_prefix": translatable("Prefix of M"),
    "m": translatable("M category"),
    "stage": translatable("Stage group"),
    "metastasis_site": translatable("Site of distant metastasis"),
    "nodes_examined": translatable("Lymph nodes examined"),
    "nodes_positive": translatable("Positive lymph nodes"),
    "tumour_size": translatable("Tumour size"),
    "hospital": translatable("Hospital"),
    "area": translatable("Area of residence"),
}

STANDARD_WORDS = {
    "sex": {"male": translatable("Male"), "female": translatable("Female")},
    "vital_status": {"alive": translatable("Alive"), "dead": translatable("Dead")},
    "laterality": {
        "one_side": translatable("One side"),
        "both": translatable("Both sides"),
        "midline": translatable("Midline"),
        "no_side": translatable("Not a paired organ"),
    },
    "basis": {
        "certificate": translatable("Death certificate only"),
        "clinical": translatable("Clinical, without microscopy"),
        "microscopic": translatable("Microscopic"),
    },
    "behaviour": {
        "0": translatable("Benign"),
        "1": translatable("Uncertain whether benign or malignant"),
        "2": translatable("In situ"),
        "3": translatable("Malignant"),
    },
    "reporting_source": {"certificate": translatable("Death certificate only")},
    "y_symbol": {"y": translatable("After neoadjuvant therapy")},
    "precision": {
        "exact": translatable("The date is exact"),
        "month": translatable("The day is estimated"),
        "year": translatable("Day and month are estimated"),
        "estimated": translatable("The whole date is estimated"),
    },
}
"""What a column's own codes can stand for, by the column's meaning. `precision` is for that part of any date."""

CODINGS = {
    "obds": translatable("oBDS or ADT-GEKID (Germany)"),
    "encr": translatable("ENCR (Europe)"),
    "naaccr": translatable("NAACCR (North America)"),
    "words": translatable("Words, such as “Female” and “Left”"),
}
