"""Writes a simulated `population` as registries of several countries might, each column with its true meaning.

Headers and codes are modelled on public descriptions of the registries' data sets. No file of theirs was used.
A meaning is followed by its part or its staging, if it has one.
"""

import numpy as np
import pandas as pd

ROMAN = {"0": "0", "1": "I", "2": "II", "3": "III", "4": "IV"}


def coded(cells, codes, otherwise=""):
    return cells.map(codes).fillna(otherwise)


def day(dates, form, unknown=""):
    return dates.dt.strftime(form).fillna(unknown)


def whole(numbers, unknown=""):
    return numbers.map("{:.0f}".format).where(numbers.notna(), unknown)


def either(is_so, yes, no):
    return pd.Series(np.where(is_so, yes, no))


def digit_grade(p, unknown="9"):
    return p.grade.where(p.grade.isin(list("1234")), unknown)


def england(p):
    """After the tumour and patient tables of the national registration service, as in its Simulacrum."""
    return {
        "TUMOURID": (p.record_id, ""),
        "PATIENTID": (p.patient, ""),
        "DIAGNOSISDATEBEST": (day(p.diagnosed, "%Y-%m-%d"), "diagnosis_date"),
        "SITE_ICD10_O2": (p.icd10.str.replace(".", ""), "icd10"),
        "MORPH_ICD10_O2": (p.morphology.str[:4], "morphology"),
        "BEHAVIOUR_ICD10_O2": (p.morphology.str[-1], "behaviour"),
        "T_BEST": (p.t, "t"),
        "N_BEST": (p.n, "n"),
        "M_BEST": (p.m, "m"),
        "STAGE_BEST": ((p.stage + p.substage).replace("", "?"), "stage"),
        "GRADE": ("G" + digit_grade(p, "X"), "grade"),
        "AGE": (p.age, "age_at_diagnosis"),
        "SEX": (coded(p.sex, {"M": "1", "W": "2"}, "9"), "sex"),
        "LATERALITY": (coded(p.laterality, {"L": "L", "R": "R", "T": "8"}, "9"), "laterality"),
        "PERFORMANCESTATUS": (p.ecog, ""),
        "QUINTILE_2015": (p.patient % 5 + 1, ""),
        "NODESEXCISED": (whole(p.examined), "nodes_examined"),
        "NODESINVOLVED": (whole(p.positive), "nodes_positive"),
        "DATE_FIRST_SURGERY": (day(p.operated, "%Y-%m-%d"), ""),
        "DEATHCAUSECODE_UNDERLYING": (p.cause.str.replace(".", ""), "cause_of_death"),
        "NEWVITALSTATUS": (either(p.is_dead, "D", "A"), "vital_status"),
        "VITALSTATUSDATE": (day(p.seen, "%Y-%m-%d"), "last_contact_date"),
    }


def brazil(p):
    """After the hospital registries' national data set (RHC)."""
    basis = {"0": "1", "1": "1", "2": "3", "4": "4", "5": "5", "6": "6", "7": "7"}
    return {
        "SEXO": (coded(p.sex, {"M": "1", "W": "2"}, "3"), "sex"),
        "IDADE": (p.age.map("{:03}".format), "age_at_diagnosis"),
        "INSTRUC": (p.education, ""),
        "BASMAIMP": (coded(p.basis_of_diagnosis, basis, "9"), "basis"),
        "LOCTUDET": (p.topography.str[:3], "topography"),
        "LOCTUPRI": (p.topography, "topography"),
        "TIPOHIST": (p.morphology, "morphology"),
        "LATERALI": (coded(p.laterality, {"R": "1", "L": "2", "T": "8"}, "9"), "laterality"),
        "ESTADIAM": ((p.stage + p.substage).replace("", "99"), "stage"),
        "DTDIAGNO": (day(p.diagnosed, "%d/%m/%Y"), "diagnosis_date"),
        "DATAINITRT": (day(p.operated, "%d/%m/%Y", "99/99/9999"), ""),
        "DATAOBITO": (day(p.died, "%d/%m/%Y", "/  /"), "death_date"),
    }


def nordic(p):
    """After NORDCAN's call for data."""
    return {
        "pat": (p.patient, ""),
        "date_of_birth": (day(p.born, "%Y-%m-%d"), "birth_date"),
        "sex": (coded(p.sex, {"M": "1", "W": "2"}), "sex"),
        "region": (p.district + 50, "area"),
        "date_of_incidence": (day(p.diagnosed, "%Y-%m-%d"), "diagnosis_date"),
        "bod": (p.basis_of_diagnosis, "basis"),
        "topo": (p.topography.str.replace(r"\D", "", regex=True), "topography"),
        "morpho": (p.morphology.str[:4], "morphology"),
        "beh": (p.morphology.str[-1], "behaviour"),
        "grade": (digit_grade(p), "grade"),
        "autopsy": (either(p.patient % 97 == 0, "1", "0"), ""),
        "vit_sta": (either(p.is_dead, "2", "1").mask(~p.is_dead & (p.patient % 80 == 0), "3"), "vital_status"),
        "date_of_death": (day(p.died, "%Y-%m-%d"), "death_date"),
        "end_of_followup": (day(p.seen, "%Y-%m-%d"), "last_contact_date"),
    }


def spain(p):
    """A population registry, where H is a man and M a woman."""
    sides = {"L": "Izquierda", "R": "Derecha", "T": "Órgano impar"}
    return {
        "NUM_CASO": (p.record_id, ""),
        "SEXO": (coded(p.sex, {"M": "H", "W": "M"}), "sex"),
        "F_NAC": (day(p.born, "%d/%m/%Y"), "birth_date"),
        "F_INCID": (day(p.diagnosed, "%d/%m/%Y"), "diagnosis_date"),
        "F_REGISTRO": (day(p.registered, "%d/%m/%Y"), ""),
        "LOCALIZACION": (p.topography, "topography"),
        "MORFOLOGIA": ("M" + p.morphology.str.replace("/", ""), "morphology"),
        "CIE10": (p.icd10, "icd10"),
        "BASE_DIAG": (p.basis_of_diagnosis, "basis"),
        "LATERALIDAD": (coded(p.laterality, sides), "laterality"),
        "TNM": ((p.t_prefix + "T" + p.t + " N" + p.n + " M" + p.m).where((p.t != "") & (p.m != ""), ""), "tnm"),
        "ESTADIO": (coded(p.stage, ROMAN) + p.substage, "stage"),
        "PESO": (whole(p.weight), ""),
        "QUIMIO": (either(p.has_chemotherapy, "S", "N"), ""),
        "F_RECIDIVA": (day(p.recurred, "%d/%m/%Y"), ""),
        "ESTADO": (either(p.is_dead, "M", "V"), "vital_status"),
        "F_DEFUNCION": (day(p.died, "%d/%m/%Y"), "death_date"),
        "CAUSA": (p.cause, "cause_of_death"),
    }


def netherlands(p):
    """After the Netherlands Cancer Registry's standard items, with both classifications and no whole date."""
    resected = p.t_prefix.str.endswith("p")
    return {
        "key_nkr": (p.patient, ""),
        "incjr": (p.diagnosed.dt.year, "diagnosis_date year"),
        "gesl": (coded(p.sex, {"M": "1", "W": "2"}), "sex"),
        "leeft": (p.age, "age_at_diagnosis"),
        "topo_sublok": (p.topography.str.replace(".", ""), "topography"),
        "later": (coded(p.laterality, {"L": "1", "R": "2", "U": "X"}), "laterality"),
        "morf": (p.morphology.str[:4], "morphology"),
        "gedrag": (p.morphology.str[-1], "behaviour"),
        "diffgrad": (digit_grade(p), "grade"),
        "ct": (p.t.str.upper().where(p.patient % 4 > 0, "X"), "t clinical"),
        "cn": (p.n.str[:1].replace("", "X"), "n clinical"),
        "cm": (p.m.str.upper(), "m clinical"),
        "pt": (p.t.str.upper().where(resected, ""), "t pathological"),
        "pn": (p.n.str.upper().where(resected, ""), "n pathological"),
        "stadium": (p.stage + p.substage, "stage"),
        "ond_lymf": (whole(p.examined, "0"), "nodes_examined"),
        "pos_lymf": (whole(p.positive, "98"), "nodes_positive"),
        "chemo": (either(p.has_chemotherapy, "1", "0"), ""),
        "vit_stat": (either(p.is_dead, "1", "0"), "vital_status"),
        "vit_stat_int": ((p.seen - p.diagnosed).dt.days, ""),
    }


def italy(p):
    """A population registry with dates split over columns, in which 1 is a woman."""

    def split(dates, event, meaning):
        known = p.patient % 25 > 0
        return {
            f"gg_{event}": (dates.dt.day.where(known, 99), f"{meaning} day"),
            f"mm_{event}": (dates.dt.month, f"{meaning} month"),
            f"aa_{event}": (dates.dt.year, f"{meaning} year"),
        }

    return {
        "progressivo": (p.record_id, ""),
        "sesso": (coded(p.sex, {"M": "2", "W": "1"}), "sex"),
        **split(p.born, "nasc", "birth_date"),
        **split(p.diagnosed, "inc", "diagnosis_date"),
        "eta": (p.age.where(p.patient % 60 > 0, 999), "age_at_diagnosis"),
        "sede": (p.topography.str[1:], "topography"),
        "istol": (p.morphology.str.replace("/", ""), "morphology"),
        "base": (p.basis_of_diagnosis, "basis"),
        "titolo_studio": (p.education, ""),
        "stato_vita": (either(p.is_dead, "2", "1"), "vital_status"),
        **split(p.seen, "fu", "last_contact_date"),
    }


def russia(p):
    """A regional registry, in Cyrillic words."""
    return {
        "Номер": (p.record_id, ""),
        "Пол": (coded(p.sex, {"M": "М", "W": "Ж"}), "sex"),
        "Дата рождения": (day(p.born, "%d.%m.%y"), "birth_date"),
        "Дата установления диагноза": (day(p.diagnosed, "%d.%m.%y"), "diagnosis_date"),
        "МКБ-10": (p.icd10, "icd10"),
        "Морфологический тип": (p.morphology, "morphology"),
        "T": (("T" + p.t).replace("T", ""), "t"),
        "N": (("N" + p.n).replace("N", ""), "n"),
        "M": (("M" + p.m).replace("M", ""), "m"),
        "Стадия": (coded(p.stage, ROMAN), "stage"),
        "Клиническая группа": (p.patient % 3 + 2, ""),
        "Дата операции": (day(p.operated, "%d.%m.%y"), ""),
        "Состояние": (either(p.is_dead, "умер", "жив"), "vital_status"),
        "Дата смерти": (day(p.died, "%d.%m.%y"), "death_date"),
    }


def germany(p):
    """After the national centre's table of tumours, whose days are all estimated as the 15th."""
    to_year = p.patient % 30 == 0
    diagnosed = day(p.diagnosed, "%Y-%m-15").mask(to_year, day(p.diagnosed, "%Y-07-01"))
    return {
        "oBDS_RKIPatientTumorId": (p.record_id, ""),
        "Geschlecht": (p.sex, "sex"),
        "Geburtsdatum": (day(p.born, "%Y-%m-15"), "birth_date"),
        "Diagnosedatum": (diagnosed, "diagnosis_date"),
        "Diagnosedatum_Genauigkeit": (either(to_year, "M", "T"), "diagnosis_date precision"),
        "Inzidenzort": ((p.district * 37 + 5000).map("{:05}".format), "area"),
        "Diagnose_ICD10_Code": (p.icd10, "icd10"),
        "Topographie_Code": (p.topography, "topography"),
        "Diagnosesicherung": (p.basis_of_diagnosis, "basis"),
        "c_p_u_Praefix_T_p": (p.t_prefix.str[-1:], "t_prefix pathological"),
        "T_p": (p.t, "t pathological"),
        "c_p_u_Praefix_N_p": (p.n_prefix.str[-1:], "n_prefix pathological"),
        "N_p": (p.n, "n pathological"),
        "c_p_u_Praefix_M_p": (p.m_prefix, "m_prefix pathological"),
        "M_p": (p.m, "m pathological"),
        "L_p": (coded(p.ecog, {"0": "L0", "1": "L1", "2": "LX"}), ""),
        "Pn_p": (coded(p.ecog, {"0": "Pn0", "3": "Pn1", "2": "PnX"}), ""),
        "Grading": (p.grade, "grade"),
        "LK_befallen": (whole(p.positive), "nodes_positive"),
        "LK_untersucht": (whole(p.examined), "nodes_examined"),
        "Morphologie_Code": (p.morphology, "morphology"),
        "Seitenlokalisation": (p.laterality, "laterality"),
        "DCN": (either(p.basis_of_diagnosis == "0", "J", "N"), ""),
        "Verstorben": (either(p.is_dead, "J", "N"), "vital_status"),
        "Anzahl_Tage_Diagnose_Tod": (whole((p.died - p.diagnosed).dt.days), "days_to_death"),
    }


def europe(p):
    """The whole incidence file of the ENCR-JRC call for data, in which 9 is unknown."""

    def split(dates, letter, meaning):
        return {
            f"Mo{letter}": (dates.dt.month.where(p.patient % 40 > 0, 99), f"{meaning} month"),
            f"Yo{letter}": (dates.dt.year, f"{meaning} year"),
        }

    def categories(prefix, staging, is_known):
        return {
            prefix + letter.upper(): (p[letter].where(is_known, "9").replace("", "9"), f"{letter} {staging}")
            for letter in "tnm"
        }

    return {
        "PAT": (p.patient, ""),
        **split(p.born, "B", "birth_date"),
        "Age": (p.age, "age_at_diagnosis"),
        "Sex": (coded(p.sex, {"M": "1", "W": "2"}, "3"), "sex"),
        "TUM": (either(p.patient % 20 == 0, "2", "1"), ""),
        **split(p.diagnosed, "I", "diagnosis_date"),
        "BoD": (p.basis_of_diagnosis, "basis"),
        "Topo": (p.topography.str.replace(".", ""), "topography"),
        "Morpho": (p.morphology.str[:4], "morphology"),
        "Beh": (p.morphology.str[-1], "behaviour"),
        "Grade": (digit_grade(p), "grade"),
        "Autopsy": (either(p.is_dead, "0", "9").mask(p.is_dead & (p.patient % 30 == 0), "1"), ""),
        "Vit_stat": (either(p.is_dead, "2", "1"), "vital_status"),
        **split(p.seen, "F", "last_contact_date"),
        "Surv_time": ((p.seen - p.diagnosed).dt.days, ""),
        "ICD": (either(p.is_dead, "10", ""), ""),
        "CoD": (p.cause.str.replace(".", ""), "cause_of_death"),
        "TNM_ed": (either(p.diagnosed.dt.year < 2018, "7", "8"), "tnm_edition"),
        **categories("c", "clinical", p.patient % 3 > 0),
        **categories("p", "pathological", p.t_prefix.str.endswith("p")),
        "Stage": (p.stage.replace("", "9"), "stage"),
        "Surgery": (either(p.operated.notna(), "1", "0"), ""),
        "Cht": (either(p.has_chemotherapy, "1", "0"), ""),
    }


def japan(p):
    """After the national registry's data for research, where the side of an unpaired organ is 7."""
    basis = {"7": "1", "6": "2", "5": "3", "4": "4", "2": "5", "1": "6"}
    return {
        "行番号": (p.record_id, ""),
        "性別": (coded(p.sex, {"M": "1", "W": "2"}), "sex"),
        "診断時年齢": (p.age, "age_at_diagnosis"),
        "側性": (coded(p.laterality, {"R": "1", "L": "2", "B": "3", "T": "7"}, "9"), "laterality"),
        "局在コード": (p.topography.str.replace(".", ""), "topography"),
        "形態コード": (p.morphology.str[:4], "morphology"),
        "性状コード": (p.morphology.str[-1], "behaviour"),
        "分化度": (digit_grade(p), "grade"),
        "ICD-10コード": (p.icd10.str.replace(".", ""), "icd10"),
        "診断根拠": (coded(p.basis_of_diagnosis, basis, "9"), "basis"),
        "診断日": (day(p.diagnosed, "%Y%m%d"), "diagnosis_date"),
        "発見経緯": (p.education, ""),
        "外科的治療の有無": (either(p.operated.notna(), "1", "2"), ""),
        "原死因": (p.cause.str.replace(".", ""), "cause_of_death"),
        "生死区分": (either(p.is_dead, "1", "0"), "vital_status"),
        "死亡日/最終生存確認日": (day(p.seen, "%Y%m%d"), "last_contact_date"),
    }


def czechia(p):
    """After the national registry's open data, with TNM in bare categories."""
    return {
        "id": (p.record_id, ""),
        "pohlavi": (coded(p.sex, {"M": "M", "W": "Ž"}), "sex"),
        "vek_dg": (p.age, "age_at_diagnosis"),
        "kraj_kod": (p.district.map("CZ{:03}".format), "area"),
        "rok_dg": (p.diagnosed.dt.year, "diagnosis_date year"),
        "diagnoza_kod": (p.icd10.str.replace(".", ""), "icd10"),
        "lateralita_kod": (coded(p.laterality, {"R": "1", "L": "2", "B": "3", "T": "4"}, "9"), "laterality"),
        "topografie_kod": (p.topography.str.replace(".", ""), "topography"),
        "morfologie_kod": (p.morphology.str.replace("/", ""), "morphology"),
        "grading": (digit_grade(p), "grade"),
        **{f"tnm_klasifikace_{letter}_kod": (p[letter].replace("", "X"), letter) for letter in "tnm"},
        "stadium": (p.stage.replace("", "X"), "stage"),
        "je_pl_oper": (either(p.operated.notna(), "1", "0"), ""),
        "umrti": (either(p.is_dead, "1", "0"), "vital_status"),
        "datum_umrti": (day(p.died, "%-d.%-m.%Y"), "death_date"),
    }


def france(p):
    """A registry of a département, where `ddn` is the date of the last news and not that of the birth."""
    resected = p.t_prefix.str.endswith("p")

    def category(prefix, letter, is_staged):
        return (prefix + letter.upper() + p[letter]).where(is_staged & (p[letter] != ""), ""), letter

    return {
        "num_tumeur": (p.record_id, ""),
        "sexe": (coded(p.sex, {"M": "H", "W": "F"}), "sex"),
        "date_naiss": (day(p.born, "%d/%m/%Y"), "birth_date"),
        "date_diag": (day(p.diagnosed, "%d/%m/%Y"), "diagnosis_date"),
        "date_enreg": (day(p.registered, "%d/%m/%Y"), ""),
        "topo": (p.topography.str[1:].str.replace(".", ""), "topography"),
        "morpho": ("M" + p.morphology, "morphology"),
        "cote": (coded(p.laterality, {"R": "D", "L": "G", "B": "B", "T": ""}, "I"), "laterality"),
        "base": (p.basis_of_diagnosis, "basis"),
        **{f"{letter}clin": category("", letter, True) for letter in "tnm"},
        **{f"{letter}patho": category("p", letter, resected) for letter in "tn"},
        "nb_gg_prel": (whole(p.examined), "nodes_examined"),
        "nb_gg_env": (whole(p.positive), "nodes_positive"),
        "etat": (either(p.is_dead, "D", "V"), "vital_status"),
        "ddn": (day(p.seen, "%d/%m/%Y"), "last_contact_date"),
    }


WRITERS = [europe, england, brazil, nordic, spain, netherlands, italy, russia, germany, japan, czechia, france]


def written(writer, tumours):
    """The table, and the true meaning of each of its columns."""
    columns = writer(tumours)
    return pd.DataFrame({name: cells for name, (cells, _) in columns.items()}), [true for _, true in columns.values()]
