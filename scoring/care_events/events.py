"""The events that a local code can stand for: the paper's, and a secondary malignancy."""

from scoring.messages import translatable

EVENTS = {
    "diagnosis": translatable("Diagnosis"),
    "primary_treatment": translatable("Primary treatment"),
    "chemotherapy": translatable("Chemotherapy"),
    "radiation": translatable("Radiation"),
    "mastectomy": translatable("Mastectomy"),
    "surgery": translatable("Other surgery"),
    "biopsy": translatable("Biopsy"),
    "imaging": translatable("Imaging"),
    "oncologist_visit": translatable("Oncologist visit"),
    "metastasis": translatable("Secondary malignancy"),
    "death_cancer": translatable("Death from cancer"),
    "death_other": translatable("Death from another or unknown cause"),
    "other_primary": translatable("Primary tumour of another type"),
    "emigration": translatable("Emigration"),
    "other": translatable("Other event"),
}
NUMBER_OF = {event: number for number, event in enumerate(EVENTS)}
DEATHS = ("death_cancer", "death_other")
SURGERIES = ("mastectomy", "surgery")
