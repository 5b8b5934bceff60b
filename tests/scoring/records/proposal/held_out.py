"""Simulated layouts, written as in `countries`, that only the benchmark reads.

The proposal was never changed with them in view. One that a change is made for moves to `countries`.
"""

from tests.scoring.records.proposal.countries import ROMAN, coded, day, digit_grade, either, whole


def korea(p):
    """After the central registry's form."""
    return {
        "일련번호": (p.record_id, ""),
        "성별": (coded(p.sex, {"M": "남", "W": "여"}), "sex"),
        "생년월일": (day(p.born, "%Y-%m-%d"), "birth_date"),
        "초진연월일": (day(p.diagnosed, "%Y-%m-%d"), "diagnosis_date"),
        "진단시연령": (p.age, "age_at_diagnosis"),
        "직업": (p.education, ""),
        "원발부위": (p.topography.str.replace(".", ""), "topography"),
        "조직학적진단": (p.morphology.str.replace("/", ""), "morphology"),
        "편측성": (coded(p.laterality, {"R": "1", "L": "2", "B": "4", "T": "0"}, "9"), "laterality"),
        "분화도": (digit_grade(p), "grade"),
        "최종진단방법": (p.basis_of_diagnosis, "basis"),
        "치료": (either(p.operated.notna(), "10000", "01000"), ""),
        "사망연월일": (day(p.died, "%Y-%m-%d"), "death_date"),
        "사망원인": (p.cause.str.replace(".", ""), "cause_of_death"),
    }


def sweden(p):
    """After the national register's variable list, where the basis 3 is histology."""
    basis = {"0": "1", "1": "1", "2": "2", "4": "8", "5": "5", "6": "3", "7": "3"}
    return {
        "LopNr": (p.patient, ""),
        "KON": (coded(p.sex, {"M": "1", "W": "2"}), "sex"),
        "ALDER": (p.age, "age_at_diagnosis"),
        "DIADAT": (day(p.diagnosed, "%Y%m%d"), "diagnosis_date"),
        "ICDO10": (p.icd10.str.replace(".", ""), "icd10"),
        "ICDO3": (p.topography.str.replace(".", ""), "topography"),
        "SNOMED3": (p.morphology.str.replace("/", ""), "morphology"),
        "SIDA": (coded(p.laterality, {"R": "1", "L": "2", "T": ""}, "9"), "laterality"),
        "DIGR": (coded(p.basis_of_diagnosis, basis), "basis"),
        **{letter.upper(): ((letter.upper() + p[letter]).where(p[letter] != "", ""), letter) for letter in "tnm"},
        "TNMGRUND": (either(p.operated.notna(), "1", "2"), ""),
        "DODSDAT": (day(p.died, "%Y%m%d"), "death_date"),
    }


def greece(p):
    """An invented hospital's list, in words."""
    sides = {"R": "Δεξιά", "L": "Αριστερά", "B": "Άμφω", "T": "-"}
    return {
        "Α/Α": (p.record_id, ""),
        "Φύλο": (coded(p.sex, {"M": "Άρρεν", "W": "Θήλυ"}), "sex"),
        "Έτος γέννησης": (day(p.born, "%Y"), "birth_date year"),
        "Ημ. διάγνωσης": (day(p.diagnosed, "%d/%m/%Y"), "diagnosis_date"),
        "Ημ. χειρουργείου": (day(p.operated, "%d/%m/%Y"), ""),
        "Εντόπιση": (p.topography, "topography"),
        "Ιστολογικός τύπος": (p.morphology.str[:4], "morphology"),
        "Συμπεριφορά": (p.morphology.str[-1], "behaviour"),
        "Βαθμός": ("G" + digit_grade(p, "X"), "grade"),
        "Πλευρά": (coded(p.laterality, sides, "Άγνωστο"), "laterality"),
        "TNM": (("T" + p.t + "N" + p.n + "M" + p.m).where((p[["t", "n", "m"]] != "").all(axis=1), ""), "tnm"),
        "Στάδιο": (coded(p.stage, ROMAN), "stage"),
        "Λεμφαδένες": (whole(p.examined), "nodes_examined"),
        "Διηθημένοι": (whole(p.positive), "nodes_positive"),
        "Λειτουργικότητα": (p.ecog, ""),
        "Κατάσταση": (either(p.is_dead, "Θάνατος", "Εν ζωή"), "vital_status"),
        "Ημ. θανάτου": (day(p.died, "%d/%m/%Y"), "death_date"),
        "Τελευταία επαφή": (day(p.seen, "%d/%m/%Y"), "last_contact_date"),
    }


WRITERS = [korea, sweden, greece]
