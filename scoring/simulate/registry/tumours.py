"""Draws tumours that are all plausible, though many are rare."""

import numpy as np

from scoring.simulate.registry import profiles
from scoring.simulate.registry.icd10 import icd10_of
from scoring.simulate.registry.profiles import Profile
from scoring.simulate.registry.table import Table

HOSPITALS = "H01:19 H02:15 H03:13 H04:11 H05:9 H06:8 H07:7 H08:6 H09:5 H10:3 H11:2.5 H12:1.5"
DAYS_A_YEAR = 365.25


def draw_tumours(size: int, sites: dict[str, Profile], years: range, rng: np.random.Generator) -> Table:
    records = Table(size)
    records.fill(np.arange(size), rng, site=" ".join(f"{i}:{site.share}" for i, site in enumerate(sites.values())))
    rows_of_sites = [np.flatnonzero(records.having(site=str(position))) for position in range(len(sites))]
    for (site, profile), rows in zip(sites.items(), rows_of_sites, strict=True):
        if not len(rows):
            continue
        part = Table(len(rows), records.vocabulary)
        part.put(np.arange(part.size), site=site)
        _draw_patients(part, profile, years, rng)
        _draw_codes(part, profile, rng)
        if profile.t:
            _draw_t(part, profile, rng)
            _draw_spread(part, profile, rng)
        _draw_deaths(part, profile, years, rng)
        records.put(rows, **part)
    return records


def _draw_patients(part: Table, profile: Profile, years: range, rng: np.random.Generator) -> None:
    everyone = np.arange(part.size)
    part.fill(everyone, rng, sex=profile.sex, basis_of_diagnosis=profile.basis, hospital=HOSPITALS)
    mean, spread, youngest = profile.age
    part.put(everyone, year=rng.choice(years, part.size))
    ages = rng.normal(mean, spread, part.size) + 13 * part.having(basis_of_diagnosis="0|1|2|4")
    possible = (ages >= youngest) & (ages <= profile.oldest)
    part.put(everyone, age_at_diagnosis=np.where(possible, ages, rng.uniform(mean, min(95, profile.oldest), part.size)))


def _draw_codes(part: Table, profile: Profile, rng: np.random.Generator) -> None:
    part.fill(np.arange(part.size), rng, topography=profile.topography, laterality=profile.laterality)
    part.fill(np.arange(part.size), rng, morphology=profile.morphology, grade=profile.grade)
    part.fill(part.having(topography="C18.1"), rng, morphology="8240/3:45 8480/3:25 8140/3:20 8243/3:8 8490/3:2")
    in_situ = part.having(basis_of_diagnosis="7") & (rng.random(part.size) < profile.in_situ_share)
    part.fill(in_situ, rng, morphology=profile.in_situ_morphology, grade="T:70 U:20 X:10")
    unverified = part.having(basis_of_diagnosis="0|1|2|4")
    part.fill(unverified, rng, morphology=profile.unverified_morphology, grade="U:85 X:15")
    if profile.cytology:
        part.fill(part.having(basis_of_diagnosis="5|6"), rng, morphology=profile.cytology, grade="U:50 X:50")
    for morphology, grades in profiles.GRADE_OF_MORPHOLOGY.items():
        part.fill(part.having(morphology=morphology), rng, grade=grades)
    part.fill(part.having(basis_of_diagnosis="0", site="breast"), rng, topography="C50.9:1", laterality="U:8 L:1 R:1")
    part["icd10"] = part.apply(icd10_of, "topography", "morphology")


def _draw_t(part: Table, profile: Profile, rng: np.random.Generator) -> None:
    part.fill(part.having(basis_of_diagnosis="7"), rng, t_prefix=profile.prefix)
    part.fill(part.having(basis_of_diagnosis="1|2|4|5"), rng, t_prefix="c:55 :45")
    part.put(part.having(basis_of_diagnosis="6"), t_prefix="c")
    by_prefix = {"p|yp|c": profile.t} if isinstance(profile.t, str) else profile.t
    for prefix, categories in {**by_prefix, "u": "1:15 2:30 3:50 4:5"}.items():
        part.fill(part.having(t_prefix=prefix), rng, t=categories)
    part.put(part.having(morphology="8530/3", t_prefix="p|c"), t="4d")
    in_situ = part.apply(lambda code: code.endswith("/2"), "morphology")
    part.put(in_situ, t_prefix="", t="")
    part.put(in_situ & ~part.having(site="prostate") & (rng.random(part.size) < 0.9), t_prefix="p", t="is")


def _draw_spread(part: Table, profile: Profile, rng: np.random.Generator) -> None:
    to_nodes, to_organs = profile.spread
    staged, in_situ = ~part.having(t=""), part.having(t_prefix="p", t="is")
    risk = part.apply(lambda category: profiles.NODE_RISK_OF_T.get(category[:1], 0.0), "t") * ~in_situ
    part["n_prefix"] = part["t_prefix"].copy()
    part.put(part.having(t_prefix="p") & (rng.random(part.size) < np.where(in_situ, 0.6, 0.05)), n_prefix="c")
    positive = rng.random(part.size) < risk * to_nodes
    for kind, prefixes in {"p": "p|yp", "c": "c|u"}.items():
        rows = part.having(n_prefix=prefixes)
        for chosen, categories in ((positive, profile.positive_nodes), (~positive, profile.negative_nodes)):
            part.fill(rows & chosen, rng, n=categories if isinstance(categories, str) else categories[kind])

    part.fill(staged, rng, m_prefix="c:1", m="0:96 X:4")
    risk = risk * to_organs * np.where(positive, 0.45, 0.08) * np.where(part.having(t_prefix="c"), 2.2, 0.55)
    spread = (rng.random(part.size) < risk) | part.having(basis_of_diagnosis="6")
    part.fill(spread, rng, m=profile.metastases)
    part["metastasis_site"] = part.apply(lambda both: both.partition("/")[2], "m")
    part["m"] = part.apply(lambda both: both.partition("/")[0], "m")
    part.put(spread & (part.having(basis_of_diagnosis="6") | (rng.random(part.size) < 0.2)), m_prefix="p")
    part.put(~spread & (rng.random(part.size) < 0.06), m_prefix="", m="")
    part.put(part.having(morphology="8130/2", t="is"), t="a")


def _draw_deaths(part: Table, profile: Profile, years: range, rng: np.random.Generator) -> None:
    ages = part["age_at_diagnosis"]
    yearly_risk = 0.02 * np.exp((ages - 68) / 13) + 0.3 * ~part.having(metastasis_site="")
    yearly_risk += 0.4 * part.having(basis_of_diagnosis="1|2|4") + profile.lethality * ~part.having(t="is|a")
    survived = rng.exponential(1 / yearly_risk)
    dead = survived < years.stop - part["year"]
    part.put(dead, age_at_death=(ages + survived + rng.random(part.size))[dead])
    part.put(np.arange(part.size), days_survived=np.minimum(survived, 120) * DAYS_A_YEAR)
    certificate_only = part.having(basis_of_diagnosis="0")
    part.put(certificate_only, age_at_death=ages[certificate_only], days_survived=0)
