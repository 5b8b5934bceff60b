"""What a registry's column can mean, and the systems in which its values can be coded."""

from scoring.messages import translatable

MEANINGS = {
    "sex": translatable("Sex"),
    "age_at_diagnosis": translatable("Age at diagnosis"),
    "age_at_death": translatable("Age at death"),
    "birth_date": translatable("Date of birth"),
    "diagnosis_date": translatable("Date of diagnosis"),
    "death_date": translatable("Date of death"),
    "days_to_death": translatable("Days from diagnosis to death"),
    "vital_status": translatable("Vital status"),
    "icd10": translatable("Diagnosis (ICD-10)"),
    "topography": translatable("Topography (ICD-O-3)"),
    "morphology": translatable("Morphology (ICD-O-3)"),
    "behaviour": translatable("Behaviour (ICD-O-3)"),
    "grade": translatable("Grade"),
    "laterality": translatable("Laterality"),
    "basis": translatable("Basis of diagnosis"),
    "tnm_edition": translatable("TNM edition"),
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
}

CODINGS = {
    "obds": translatable("oBDS or ADT-GEKID (Germany)"),
    "encr": translatable("ENCR (Europe)"),
    "naaccr": translatable("NAACCR (North America)"),
    "words": translatable("Words, such as “Female” and “Left”"),
}
