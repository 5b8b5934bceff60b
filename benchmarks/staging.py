"""The rules of TNM against SEER's TNM 7 tables, and on real records: `python benchmarks/staging.py`.

`--list` also prints each stage of SEER's that is flagged, and each real record's reason.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table, timed
from rules import as_proposed, as_uploaded

from scoring.oncology.tnm import STAGE_GROUPS, stage_of
from scoring.records.rules import BUILT_IN, RuleBook
from scoring.records.rules.family import Hits
from scoring.records.settings import Column, RecordSettings
from scoring.simulate.registry import simulate_registry

RULES = [rule for rule in BUILT_IN if rule.family.key in ("staging", "stage")]
REAL_FILES = ("tcga/pancancer.csv", "tcga/breast_colorectal_prostate.csv", "tcga/biotab_rectum.txt")
COMMONEST_SITES = {
    "Breast": ("breast",),
    "Lung": ("lung",),
    "Colon and rectum": ("colon", "rectum"),
    "Prostate": ("prostate",),
    "Stomach": ("stomach",),
    "Liver": ("liver",),
    "Thyroid": ("thyroid",),
    "Cervix": ("cervix",),
    "Bladder": ("bladder",),
    "Oesophagus": ("esophagus",),
    "Pancreas": ("pancreas_head", "pancreas_body_tail", "pancreas_other"),
    "Kidney": ("kidney_parenchyma",),
    "Corpus uteri": ("corpus_carcinoma",),
    "Melanoma of the skin": ("melanoma_skin",),
    "Ovary": ("ovary",),
}
HISTOLOGIES = (
    "8000 8010 8020 8041 8070 8120 8130 8140 8150 8160 8170 8200 8240 8246 8247 8260 8312 8330 8380 8441 8480 8490 "
    "8500 8510 8520 8580 8620 8720 8800 8890 8930 8933 8936 8980 9050 9061 9100 9180 9510 9699 9700"
)
"""Every schema is tried with each of these that it stages: the commonest of each family."""
AGES = ("30", "50", "70")
CASE = ["topography", "morphology", "age_at_diagnosis", "t", "n", "m"]
ARCHIVE = ZipFile(SHARED_DATA / "registry-checks/seer_tnm7.zip")


@cache
def table(name: str) -> list[dict[str, str]]:
    found = json.loads(ARCHIVE.read(f"tables/{name}.json"))
    return [dict(zip((column["key"] for column in found["definition"]), row, strict=True)) for row in found["rows"]]


def holds(row: dict[str, str], known: dict[str, str]) -> bool:
    """Whether a row's lists, such as 8000-8152,8154, have the values that are known."""
    spans = ((value, [span.split("-") for span in row.get(key, "*").split(",")]) for key, value in known.items())
    return all(any(each == ["*"] or each[0] <= value <= each[-1] for each in listed) for value, listed in spans)


def stage_rows(name: str, known: dict[str, str]) -> Iterator[dict[str, str]]:
    """The rows of a table that hold for a tumour. The first row that names another table leads there."""
    rows = [row for row in table(name) if holds(row, known)]
    jumps = [row["stage_table"] for row in rows if "stage_table" in row]
    for jump in jumps[:1] if "hist" in table(name)[0] else jumps:
        yield from stage_rows(jump.removeprefix("JUMP:"), known) if jump.startswith("JUMP:") else ()
    yield from (row for row in rows if {"t", "n", "m", "stage"} <= row.keys())


def tumours(schema: dict[str, Any], mapping: dict[str, Any]) -> Iterator[dict[str, str]]:
    """Each histology that a schema stages, at the first and the last of its sites."""
    for row in table(schema["schema_selection_table"]):
        sites = row["site"].replace("-", ",").split(",")
        ages = AGES if schema["id"] == "thyroid" else AGES[-1:]
        for site, histology, age in product({sites[0], sites[-1]}, HISTOLOGIES.split(), ages):
            known = {"site": site, "hist": histology, "age_dx": f"{age:0>3}"}
            included = (any(holds(r, known) for r in table(each["id"])) for each in mapping["inclusion_tables"])
            if holds(row, known) and all(included):
                yield known


def seer_stages() -> pd.DataFrame:
    """Every stage that a clinical or pathological table gives to a tumour's T, N and M."""
    found = set()
    for name in ARCHIVE.namelist():
        schema = json.loads(ARCHIVE.read(name)) if name.startswith("schemas/") and name.endswith(".json") else {}
        for mapping in (each for each in schema.get("mappings", ()) if each["id"] == "tnm7_stage"):
            for known, step in product(tumours(schema, mapping), mapping["tables"]):
                tumour = (schema["id"], known["site"], f"{known['hist']}/3", known["age_dx"].lstrip("0"))
                for row in stage_rows(step["id"], known) if "stage" in step["id"] else ():
                    if stage_of(stage := row["stage"].removeprefix("VALUE:").lower()):
                        categories = product(*(row[letter].replace("*", "X").split(",") for letter in "tnm"))
                        found |= {(*tumour, *each, stage) for each in categories}
    return pd.DataFrame(sorted(found), columns=["schema", *CASE, "stage"])


def far_stages(allowed: pd.DataFrame) -> pd.DataFrame:
    """Each case with every main stage that is two or more away from all that SEER gives it."""
    mains = allowed.assign(stage=allowed.stage.str[0].astype(int))
    cases = mains.groupby(["schema", *CASE]).stage.agg(["min", "max"]).reset_index()
    far = (
        cases[(cases["min"] >= main + 2) | (cases["max"] <= main - 2)].assign(stage=name)
        for main, name in enumerate(STAGE_GROUPS)
    )
    return pd.concat(far, ignore_index=True)


def failures(data: pd.DataFrame, settings: RecordSettings, rules: Any = RULES) -> list[Hits]:
    return [hits for hits in RuleBook(settings, built_in=rules).apply(data) if len(hits.rows)]


def reasons(cases: pd.DataFrame, edition: str, family: str = "") -> pd.Series:
    """Why each case is flagged, or ""."""
    data = cases[[*CASE, "stage"]].assign(tnm_edition=edition)
    settings = RecordSettings(tuple(Column(name, meaning=name) for name in data))
    found = np.full(len(data), "", object)
    for hits in failures(data, settings, [rule for rule in RULES if family in ("", rule.family.key)]):
        found[hits.rows] = [str(hits.explanation(row).reason) for row in hits.rows] if not family else hits.rule.key
    return pd.Series(found, cases.index)


def allowed_rows(allowed: pd.DataFrame) -> Iterator[list[object]]:
    for edition in ("7", ""):
        why = reasons(allowed, edition)
        if "--list" in sys.argv:
            print(*sorted(set((allowed.schema + ": " + why)[why != ""])), sep="\n")
        yield [edition or "none", allowed.schema.nunique(), f"{len(allowed):,}", (why != "").sum()]


def far_rows(allowed: pd.DataFrame) -> Iterator[list[object]]:
    site_of = {schema: site for site, schemas in COMMONEST_SITES.items() for schema in schemas}
    far = far_stages(allowed[allowed.schema.isin(site_of)])
    flagged = pd.DataFrame({edition: reasons(far, edition, "stage") != "" for edition in ("7", "")})
    by_site = flagged.groupby(far.schema.map(site_of))
    for site in COMMONEST_SITES:
        yield [site, f"{by_site.size()[site]:,}", *(f"{share:.3f}" for share in by_site.mean().loc[site])]
    yield ["All", f"{len(far):,}", *(f"{share:.3f}" for share in flagged.mean())]
    yield ["Mean of the sites", "", *(f"{share:.3f}" for share in by_site.mean().mean())]


def real_rows() -> Iterator[list[object]]:
    for name in REAL_FILES:
        for hits in failures(*as_proposed(SHARED_DATA / name)):
            if "--list" in sys.argv:
                parts = hits.parts or (hits,)
                worded = Counter(str(part.explanation(row).reason) for part in parts for row in part.rows)
                print(*(f"{name} {count} {reason}" for reason, count in sorted(worded.items())), sep="\n")
            yield [name, hits.reason, len(hits.rows), f"{hits.about:,}"]


def main() -> None:
    allowed = seer_stages()
    print_table(["Stated edition", "SEER's schemas", "Stages that they allow", "Flagged"], list(allowed_rows(allowed)))
    print_table(["Site", "Stages two or more away", "Flagged, edition 7", "Flagged, no edition"], far_rows(allowed))
    print_table(["Real file", "Rule", "Failures", "Records checked"], list(real_rows()))
    data, settings = as_uploaded(simulate_registry(1_000_000)[0])
    _, seconds = timed(lambda: failures(data, settings))
    print_table(["Work", "CPU seconds"], [["The rules of TNM on a million simulated records", f"{seconds:.2f}"]])


if __name__ == "__main__":
    main()
