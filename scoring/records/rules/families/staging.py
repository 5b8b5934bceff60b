"""TNM categories, stage groups and counts of lymph nodes."""

import re

from scoring.messages import translatable
from scoring.oncology import tnm, tumour_codes
from scoring.records.classifications import RESECTED_T
from scoring.records.rules.facts import FACTS, Fact
from scoring.records.rules.family import Family, Outcome
from scoring.records.rules.rule import quantity

_METASTASIS_SITES = ("pul", "oss", "hep", "bra", "lym", "mar", "ple", "per", "adr", "ski", "oth", "gen")


def _uncorrected(t: str, resected_t: str) -> str:
    """A resection often shows that a clinical Tis is invasive, or that a clinical T1 to T3 is in situ."""
    clinical, resected = tnm.category(t), tnm.category(resected_t)
    if clinical == "is":
        is_corrected = resected.startswith(("1", "2", "3", "4"))
    else:
        is_corrected = resected == "is" and not clinical.startswith("4")
    return "" if is_corrected else clinical


_FACTS = {
    "nodes_positive": Fact(("nodes_positive",)),
    # 90 stands for 90 or more.
    "nodes_examined": Fact(("nodes_examined",), lambda count: "" if quantity(count) == 90 else count),
    "uncorrected_t": Fact(("t",), _uncorrected, (RESECTED_T,)),
    **{name: Fact((name,), tnm.category) for name in "tnm"},
    **{f"{name}_prefix": Fact((name,), tnm.category_prefix, (f"{name}_prefix", "y_symbol")) for name in "tm"},
    # A gastrointestinal stromal tumour has stages of its own: with positive nodes it is stage IV.
    "staging_scheme": Fact(
        (), lambda code: "gist" if tumour_codes.histology(code) == "8936" else "site", ("morphology",)
    ),
    # A stage that is marked as clinical, or as after therapy, may belong to another TNM than the one that is checked.
    "stage": Fact(("stage",), lambda stage: tnm.stage_group(stage) if tnm.stage_prefix(stage) in ("", "p") else ""),
    "metastasis_site": Fact(("metastasis_site",), lambda sites: sites if re.match("[a-z]{3}", sites) else ""),
    "edition": Fact((), lambda edition: "early" if re.match(r"0?[1-4](\D|$)", edition) else "later", ("tnm_edition",)),
}
STAGING = Family("staging", translatable("TNM and stage"), FACTS | _FACTS)


@STAGING.warning(
    "pt-without-microscopy",
    translatable("T is pathological, but the diagnosis is without microscopy."),
    about=lambda t, t_prefix: t_prefix == "p" and t != "x",
)
def _pt_without_microscopy(basis: str, t: str, t_prefix: str) -> Outcome:
    return basis != "microscopic"


@STAGING.error(
    "in-situ-nodes",
    translatable("A tumour in situ has positive lymph nodes."),
    about=lambda behaviour: behaviour == "2",
)
def _in_situ_nodes(n: str, behaviour: str) -> Outcome:
    return n.startswith(("1", "2", "3"))


@STAGING.error(
    "in-situ-metastases",
    translatable("A tumour in situ has distant metastases."),
    about=lambda behaviour: behaviour == "2",
)
def _in_situ_metastases(m: str, behaviour: str) -> Outcome:
    return m.startswith("1")


@STAGING.error(
    "in-situ-t",
    translatable("A tumour in situ has the T category of an invasive one."),
    about=lambda behaviour: behaviour == "2",
)
def _in_situ_t(uncorrected_t: str, behaviour: str, site: str) -> Outcome:
    return uncorrected_t.startswith(("1", "2", "3", "4"))


@STAGING.warning("invasive-tis", translatable("An invasive tumour is Tis without neoadjuvant therapy."))
def _invasive_tis(uncorrected_t: str, t_prefix: str, behaviour: str, site: str) -> Outcome:
    return uncorrected_t == "is" and behaviour == "3" and t_prefix in ("c", "p", "u")


@STAGING.error(
    "breast-t",
    translatable("This T category does not exist for the breast."),
    about=lambda site, edition: site == "breast" and edition == "later",
)
def _breast_t(t: str, site: str, edition: str) -> Outcome:
    return t not in ("x", "0", "is", "1", "1mi", "1a", "1b", "1c", "2", "3", "4", "4a", "4b", "4c", "4d")


@STAGING.error(
    "breast-n", translatable("This N category does not exist for the breast."), about=lambda site: site == "breast"
)
def _breast_n(n: str, site: str) -> Outcome:
    return n not in ("x", "0", "1", "1mi", "1a", "1b", "1c", "2", "2a", "2b", "3", "3a", "3b", "3c")


@STAGING.error(
    "breast-m", translatable("This M category does not exist for the breast."), about=lambda site: site == "breast"
)
def _breast_m(m: str, site: str) -> Outcome:
    return m not in ("x", "0", "1")


@STAGING.error(
    "bowel-t",
    translatable("This T category does not exist for the colon or rectum."),
    about=lambda site: site == "colorectal",
)
def _bowel_t(t: str, site: str) -> Outcome:
    return t not in ("x", "0", "is", "1", "1a", "1b", "2", "3", "3a", "3b", "3c", "3d", "4", "4a", "4b")


@STAGING.error(
    "bowel-n",
    translatable("This N category does not exist for the colon or rectum."),
    about=lambda site, edition: site == "colorectal" and edition == "later",
)
def _bowel_n(n: str, site: str, edition: str) -> Outcome:
    return n not in ("x", "0", "1", "1mi", "1a", "1b", "1c", "2", "2a", "2b")


@STAGING.error(
    "prostate-t",
    translatable("This T category does not exist for the prostate."),
    about=lambda site, edition: site == "prostate" and edition == "later",
)
def _prostate_t(t: str, site: str, edition: str) -> Outcome:
    return t not in ("x", "0", "is", "1", "1a", "1b", "1c", "2", "2a", "2b", "2c", "3", "3a", "3b", "4")


@STAGING.error(
    "prostate-n",
    translatable("This N category does not exist for the prostate."),
    about=lambda site, edition: site == "prostate" and edition == "later",
)
def _prostate_n(n: str, site: str, edition: str) -> Outcome:
    return n not in ("x", "0", "1", "1mi")


@STAGING.warning(
    "prostate-pt1",
    translatable("The prostate has no category pT1."),
    about=lambda t, site: site == "prostate" and t.startswith("1"),
)
def _prostate_pt1(t_prefix: str, t: str, site: str) -> Outcome:
    return t_prefix == "p"


@STAGING.warning("pm0", translatable("pM0 is not a category."), about=lambda m_prefix: m_prefix == "p")
def _pm0(m: str, m_prefix: str) -> Outcome:
    return m == "0"


@STAGING.error(
    "m0-metastasis",
    translatable("A distant metastasis is coded, but M is 0."),
    about=lambda metastasis_site: metastasis_site.startswith(_METASTASIS_SITES),
)
def _m0_metastasis(m: str, metastasis_site: str) -> Outcome:
    return m == "0"


@STAGING.error(
    "m1-stage",
    translatable("There are distant metastases, but the stage is below IV."),
    about=lambda m: m.startswith("1"),
)
def _m1_stage(stage: str, m: str, site: str) -> Outcome:
    return stage != "iv"


@STAGING.error("stage-iv-m0", translatable("The stage is IV, but M is 0."), about=lambda stage: stage == "iv")
def _stage_iv_m0(m: str, stage: str, staging_scheme: str, site: str) -> Outcome:
    return m == "0" and site != "prostate" and staging_scheme == "site"


@STAGING.error("nodes-counted", translatable("More lymph nodes are positive than were examined."))
def _nodes_counted(nodes_positive: str, nodes_examined: str) -> Outcome:
    return quantity(nodes_positive) > quantity(nodes_examined)
