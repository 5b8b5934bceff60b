"""Which TNM scheme a tumour has, by its site and histology. The source is each scheme's “Rules for classification”."""

from functools import cache

from scoring.oncology.code_sets import histologies, topographies
from scoring.oncology.staging import digestive, head_and_neck, other_sites, urogenital
from scoring.oncology.staging.scheme import Scheme
from scoring.oncology.tumour_types import BLOOD_AND_LYMPH, CARCINOMAS, MELANOMAS, UNSPECIFIED

_CARCINOMA = f"{UNSPECIFIED} {CARCINOMAS} 8940-8941 8980-8982"
_NEUROENDOCRINE = "8153 8240-8242 8249"
_SARCOMA = "8800-8921 8990-8991 9040-9044 9120-9137 9150 9540-9581"
_GUT = "C16-C20 C24.1"

# The first line that fits counts. Where it names several schemes, the codes can't tell which of them applies.
# fmt: off
_CHOICES: tuple[tuple[str, str, tuple[Scheme, ...]], ...] = (
    ("C44 C51 C60 C63.2", MELANOMAS, (other_sites.MELANOMA,)),
    ("C15-C20 C26 C48", "8936", (digestive.GIST,)),
    ("C47 C49 C48.0", _SARCOMA, (other_sites.SOFT_TISSUE,)),
    ("C54 C55", "8890-8896 8930-8935", (urogenital.UTERINE_SARCOMA,)),
    (_GUT, _NEUROENDOCRINE, (digestive.NEUROENDOCRINE,)),
    ("C25", _NEUROENDOCRINE, (digestive.PANCREAS, digestive.NEUROENDOCRINE)),

    # The base of the tongue, the soft palate and the uvula belong to the oropharynx.
    ("C10.1", _CARCINOMA, (head_and_neck.OROPHARYNX, head_and_neck.LARYNX)),
    ("C01 C02.4 C05.1 C05.2 C09 C10", _CARCINOMA, (head_and_neck.OROPHARYNX,)),
    ("C02.8 C02.9 C05.8 C05.9", _CARCINOMA, (head_and_neck.ORAL_CAVITY, head_and_neck.OROPHARYNX)),
    ("C00-C06", _CARCINOMA, (head_and_neck.ORAL_CAVITY,)),
    ("C07 C08", _CARCINOMA, (head_and_neck.SALIVARY_GLANDS,)),
    ("C11.1", _CARCINOMA, (head_and_neck.NASOPHARYNX, head_and_neck.OROPHARYNX)),
    ("C11", _CARCINOMA, (head_and_neck.NASOPHARYNX,)),
    ("C12 C13", _CARCINOMA, (head_and_neck.HYPOPHARYNX,)),
    ("C32", _CARCINOMA, (head_and_neck.LARYNX,)),
    ("C73", "8345-8347 8510-8513", (head_and_neck.MEDULLARY_THYROID,)),
    ("C73", "8020-8035", (head_and_neck.ANAPLASTIC_THYROID,)),
    ("C73", "8050 8260 8290 8330-8344 8350", (head_and_neck.THYROID,)),
    ("C73", _CARCINOMA, (head_and_neck.THYROID, head_and_neck.MEDULLARY_THYROID, head_and_neck.ANAPLASTIC_THYROID)),

    ("C15", _CARCINOMA, (digestive.OESOPHAGUS,)),
    # A tumour near the junction is classified with the oesophagus if it reaches it.
    ("C16.0-C16.2", _CARCINOMA, (digestive.STOMACH, digestive.OESOPHAGUS)),
    ("C16", _CARCINOMA, (digestive.STOMACH,)),
    ("C18.1", _CARCINOMA, (digestive.APPENDIX,)),
    ("C18", _CARCINOMA, (digestive.COLON,)),
    ("C19 C20", _CARCINOMA, (digestive.RECTUM,)),
    ("C21", _CARCINOMA, (digestive.ANUS,)),
    ("C22", "8170-8175", (digestive.LIVER,)),
    ("C22", _CARCINOMA, (digestive.INTRAHEPATIC_DUCTS, digestive.LIVER)),
    ("C23", _CARCINOMA, (digestive.GALLBLADDER,)),
    ("C25", f"{_CARCINOMA} 8971", (digestive.PANCREAS,)),

    ("C34", _CARCINOMA, (other_sites.LUNG,)),
    ("C50", _CARCINOMA, (other_sites.BREAST,)),
    ("C53", _CARCINOMA, (urogenital.CERVIX,)),
    ("C54 C55", f"{_CARCINOMA} 8590-8671 8950-8951", (urogenital.CORPUS,)),
    ("C56 C57.0", f"{_CARCINOMA} 8590-8671 8930-8935 8950-8951 9000-9015 9060-9110", (urogenital.OVARY,)),
    ("C61", "8120-8131", (urogenital.URETHRA, urogenital.PROSTATE)),
    ("C61", _CARCINOMA, (urogenital.PROSTATE,)),
    ("C62", f"{_CARCINOMA} 8590-8671 9060-9105", (urogenital.TESTIS,)),
    ("C64", "8120-8131", (urogenital.RENAL_PELVIS, urogenital.KIDNEY)),
    ("C64", _CARCINOMA, (urogenital.KIDNEY,)),
    ("C65 C66", _CARCINOMA, (urogenital.RENAL_PELVIS,)),
    ("C67", _CARCINOMA, (urogenital.BLADDER,)),
    ("C68.0", _CARCINOMA, (urogenital.URETHRA,)),
    ("C00-C69 C74 C75", CARCINOMAS, (other_sites.ANY_CARCINOMA,)),
)
# fmt: on

_STAGED_EITHER_WAY = "8150-8158 8243-8246"
"""Islet and goblet cell tumours and neuroendocrine carcinomas, staged as carcinomas or as neuroendocrine tumours."""
_WITHOUT_TNM = (
    ("C70-C72", f"{UNSPECIFIED} 8800-9589"),
    ("C00-C42 C45-C50 C52-C58 C61 C62 C64-C68 C70-C80", BLOOD_AND_LYMPH),
)
"""Tumours of the central nervous system, and lymphomas and leukaemias outside the skin and the eye."""


SCHEMES = {each.label: each for *_, schemes in _CHOICES for each in (*schemes, other_sites.ANY_TUMOUR)}


def schemes_of(site: str, histology: str) -> list[Scheme]:
    """The schemes that may apply to a site such as C18.7 or C18 and a histology such as 8140, the likeliest first.

    A tumour without a histology is taken for the site's usual one. There is no scheme where the tables have none.
    """
    kinds = [histology or "8000", *(["8240"] if histology in histologies(_STAGED_EITHER_WAY) else [])]
    chosen = (_first_choice(subsite, kind) for kind in kinds for subsite in _subsites(site))
    return list(dict.fromkeys(scheme for schemes in chosen for scheme in schemes))


def schemes_at(site: str) -> list[Scheme]:
    """The schemes of all histologies that a site has of its own."""
    listed = (schemes for sites, _, schemes in _CHOICES if topographies(site) & topographies(sites))
    found = dict.fromkeys(scheme for schemes in listed for scheme in schemes)
    return [scheme for scheme in found if scheme is not other_sites.ANY_CARCINOMA]


def has_no_tnm(site: str, histology: str) -> bool:
    return any(
        (histology or "8000") in histologies(kinds) and topographies(site) <= topographies(sites)
        for sites, kinds in _WITHOUT_TNM
    )


def _subsites(site: str) -> list[str]:
    """The site's topographies, the unspecified one first."""
    return sorted(topographies(site), key=lambda code: (not code.endswith(".9"), code))


def _first_choice(topography: str, histology: str) -> tuple[Scheme, ...]:
    return next((schemes for kinds, schemes in _choices_at(topography) if histology in histologies(kinds)), ())


@cache
def _choices_at(topography: str) -> list[tuple[str, tuple[Scheme, ...]]]:
    return [(kinds, schemes) for sites, kinds, schemes in _CHOICES if topography in topographies(sites)]
