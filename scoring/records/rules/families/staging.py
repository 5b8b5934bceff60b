"""T, N and M against the site, the behaviour, the counts of lymph nodes and the size."""

import math
from functools import cache

from scoring.messages import Message, translatable
from scoring.oncology.staging import fitting
from scoring.oncology.staging.other_sites import ANY_TUMOUR
from scoring.oncology.staging.scheme import Span
from scoring.oncology.staging.urogenital import PROSTATE
from scoring.oncology.tnm import written
from scoring.oncology.tumour_types import PAGET
from scoring.records.rules.condition import quantity
from scoring.records.rules.families.staging_facts import EARLY, NO_TNM, STAGING_FACTS, schemes_in
from scoring.records.rules.family import Family, Fault, Outcome
from scoring.records.rules.wording import one_of

STAGING = Family("staging", translatable("T, N and M"), STAGING_FACTS)

_INVOLVED = ("1", "2", "3", "4")
_SENTINEL_NODES = 3
"""So many of the positive nodes may have been removed before a neoadjuvant therapy, and are then no part of ypN."""


def _lacking(letter: str, category: str, schemes: str, edition: str, rarer_schemes: str) -> Message | None:
    """A category that no edition has, for any type of tumour that the record may have."""
    own = schemes_in(schemes)
    possible = (ANY_TUMOUR,) if edition == EARLY else own + (schemes_in(rarer_schemes) if rarer_schemes else ())
    if not own or fitting.has_category(possible, "", letter, category):
        return None
    return Message(
        "%(category)s is no category of %(tumour)s, which has %(categories)s.",
        **_beside_categories(letter, category, schemes, ""),
    )


def _beside_categories(letter: str, category: str, schemes: str, edition: str) -> dict[str, object]:
    """The subdivisions of the same category where there are any, and otherwise the main categories."""
    usual = schemes_in(schemes)[0]
    finest = fitting.categories_of(fitting.editions_of([usual], edition), letter)
    mains = dict.fromkeys(each if each == "is" else each[0] for each in finest)
    listed = [each for each in finest if each[0] == category[0]] or [*["0"] * (letter != "t"), *mains]
    return {
        "category": written(letter, category),
        "tumour": Message(usual.label),
        "categories": [written(letter, each) for each in listed],
    }


@STAGING.error(
    "t-category",
    translatable("This T category does not exist for the tumour."),
    former_keys=("breast-t", "bowel-t", "prostate-t"),
)
def _t_category(t: str, schemes: str, edition: str = "", rarer_schemes: str = "") -> Outcome:
    return _lacking("t", t, schemes, edition, rarer_schemes)


@STAGING.error(
    "n-category",
    translatable("This N category does not exist for the tumour."),
    former_keys=("breast-n", "bowel-n", "prostate-n"),
)
def _n_category(n: str, schemes: str, edition: str = "", rarer_schemes: str = "") -> Outcome:
    return _lacking("n", n, schemes, edition, rarer_schemes)


@STAGING.error("m-category", translatable("This M category does not exist for the tumour."), former_keys=("breast-m",))
def _m_category(m: str, schemes: str, edition: str = "", rarer_schemes: str = "") -> Outcome:
    return _lacking("m", m, schemes, edition, rarer_schemes)


@cache
def _misplaced(letter: str, category: str, schemes: str, edition: str, rarer_schemes: str) -> Message | None:
    """A category that only another edition has, or only a type of tumour that is rare at the site."""
    own = schemes_in(schemes)
    if not own or edition == EARLY or fitting.has_category(own, edition, letter, category):
        return None
    if _lacking(letter, category, schemes, edition, rarer_schemes):
        return None
    values = _beside_categories(letter, category, schemes, edition)
    if edition:
        text = translatable("%(category)s is no category of %(tumour)s in TNM %(edition)s, which has %(categories)s.")
        return Message(text, edition=edition, **values)
    return Message("%(category)s is no category of %(tumour)s, which has %(categories)s.", **values)


@STAGING.warning("category-unlikely", translatable("T, N or M exists only in another edition or type of tumour."))
def _category_unlikely(
    schemes: str, any_category: str, t: str = "", n: str = "", m: str = "", edition: str = "", rarer_schemes: str = ""
) -> Outcome:
    for letter, category in zip("tnm", (t, n, m), strict=True):
        if reason := _misplaced(letter, category, schemes, edition, rarer_schemes):
            return Fault(reason, suspects=(letter, "schemes"))
    return None


@STAGING.warning(
    "no-tnm",
    translatable("A lymphoma, a leukaemia or a tumour of the central nervous system has a T category."),
    about=lambda schemes: schemes == NO_TNM,
)
def _no_tnm(t: str, schemes: str) -> Outcome:
    text = translatable(
        "%(t)s is coded, but lymphomas, leukaemias and tumours of the central nervous system have no TNM."
    )
    return t.startswith(_INVOLVED) and Message(text, t=written("t", t))


@STAGING.warning(
    "prostate-pt1",
    translatable("The prostate has no category pT1."),
    about=lambda t, schemes: schemes == PROSTATE.label and t.startswith("1"),
)
def _prostate_pt1(t_prefix: str, t: str, schemes: str) -> Outcome:
    return t_prefix == "p" and Message(
        "The prostate has no p%(t)s. It is c%(t)s before a prostatectomy, and at least pT2 after one.",
        t=written("t", t),
    )


@STAGING.warning("pm0", translatable("pM0 is not a category."), about=lambda m_prefix: m_prefix == "p")
def _pm0(m: str, m_prefix: str) -> Outcome:
    return m == "0" and Message("pM0 is not a category. Without distant metastases, M is cM0.")


@STAGING.warning(
    "pt-without-microscopy",
    translatable("T is pathological, but the diagnosis is without microscopy."),
    about=lambda t, t_prefix: t_prefix == "p" and t != "x",
)
def _pt_without_microscopy(basis: str, t: str, t_prefix: str) -> Outcome:
    return basis != "microscopic" and Message(
        "p%(t)s needs microscopy, but the basis of diagnosis has none. Without it, T is c%(t)s.", t=written("t", t)
    )


def _is_in_situ(implied_behaviour: str) -> bool:
    return implied_behaviour == "2"


def _not_in_situ(letter: str, category: str, fitting_category: str) -> Outcome:
    return category.startswith(_INVOLVED) and Message(
        "%(category)s does not fit a tumour in situ, which is %(fitting)s.",
        category=written(letter, category),
        fitting=written(letter, fitting_category),
    )


@STAGING.error("in-situ-t", translatable("A tumour in situ has the T category of an invasive one."), about=_is_in_situ)
def _in_situ_t(uncorrected_t: str, implied_behaviour: str) -> Outcome:
    return _not_in_situ("t", uncorrected_t, "is")


@STAGING.error("in-situ-nodes", translatable("A tumour in situ has positive lymph nodes."), about=_is_in_situ)
def _in_situ_nodes(n: str, implied_behaviour: str) -> Outcome:
    return _not_in_situ("n", n, "0")


@STAGING.error("in-situ-metastases", translatable("A tumour in situ has distant metastases."), about=_is_in_situ)
def _in_situ_metastases(m: str, implied_behaviour: str) -> Outcome:
    return _not_in_situ("m", m, "0")


@STAGING.warning(
    "in-situ-counted", translatable("Nodes are counted as positive in a tumour in situ."), about=_is_in_situ
)
def _in_situ_counted(nodes_positive: str, implied_behaviour: str, n: str = "") -> Outcome:
    """Where there is an N, its rules say more."""
    return (nodes_positive != "0" and n in ("", "x")) and Message(
        "The number of positive lymph nodes is %(count)s, but a tumour in situ has none.",
        count=_number(quantity(nodes_positive)),
    )


@STAGING.error(
    "benign-spread",
    translatable("A benign tumour has positive lymph nodes or distant metastases."),
    about=lambda implied_behaviour: implied_behaviour == "0",
)
def _benign_spread(implied_behaviour: str, any_category: str, n: str = "", m: str = "") -> Outcome:
    for letter, category in zip("nm", (n, m), strict=True):
        if category.startswith(_INVOLVED):
            reason = Message("%(category)s does not fit a benign tumour.", category=written(letter, category))
            return Fault(reason, suspects=("implied_behaviour", letter))
    return None


@STAGING.warning(
    "invasive-tis",
    translatable("An invasive tumour is Tis without neoadjuvant therapy."),
    screen=lambda uncorrected_t: uncorrected_t.each(lambda t: t == "is") > 0,
)
def _invasive_tis(uncorrected_t: str, t_prefix: str, behaviour: str, histology: str = "") -> Outcome:
    return (behaviour == "3" and t_prefix in ("c", "p", "u") and histology not in PAGET) and Message(
        "%(prefix)sTis does not fit the behaviour 3. Without neoadjuvant therapy, it goes with 2.", prefix=t_prefix
    )


@STAGING.error("nodes-counted", translatable("More lymph nodes are positive than were examined."))
def _nodes_counted(nodes_positive: str, nodes_examined: str) -> Outcome:
    return quantity(nodes_positive) > quantity(nodes_examined) >= 0 and Message(
        "More lymph nodes are positive (%(positive)s) than were examined (%(examined)s).",
        positive=_number(quantity(nodes_positive)),
        examined=_number(quantity(nodes_examined)),
    )


@STAGING.error(
    "pn0-positive-nodes",
    translatable("N is pN0, but lymph nodes are positive."),
    about=lambda counted_n, kind_of_n: counted_n == "0" and kind_of_n == "p",
)
def _pn0_positive_nodes(
    counted_n: str, nodes_positive: str, kind_of_n: str = "", schemes: str = "", edition: str = "", m: str = ""
) -> Outcome:
    """With M1, the positive nodes may be distant ones."""
    return nodes_positive != "0" and not m.startswith("1") and _against_count("0", nodes_positive, schemes, edition)


@STAGING.warning(
    "n-nodes",
    translatable("N does not fit the number of positive lymph nodes."),
    about=lambda counted_n, kind_of_n: kind_of_n != "c" and (counted_n, kind_of_n) != ("0", "p"),
)
def _n_nodes(
    counted_n: str,
    nodes_positive: str,
    kind_of_n: str = "",
    schemes: str = "",
    edition: str = "",
    m: str = "",
    none_examined: str = "",
) -> Outcome:
    spans = _node_counts(counted_n, schemes, edition)
    count = quantity(nodes_positive)
    regional = Span(0 if m.startswith("1") else count - _SENTINEL_NODES * (kind_of_n == "yp"), count)
    # An N of no stated kind may be a clinical one, of a patient without surgery.
    if none_examined or any(span.meets(regional) for span in spans):
        return None
    return _against_count(counted_n, nodes_positive, schemes, edition)


@cache
def _node_counts(n: str, schemes: str, edition: str) -> list[Span]:
    if n == "0":
        return [Span(0, 0)]
    own = schemes_in(schemes) if edition != EARLY else ()
    spans = fitting.spans_of(fitting.editions_of(own or [ANY_TUMOUR], edition), "n", n)
    if not schemes and n[1:]:
        # At some site, any subdivision may stand for deposits, or for nodes that were not removed.
        return [Span()]
    # What has no positive nodes, as tumour deposits have, is so rare that its subdivision would be stated.
    return spans if n[1:] else [Span(max(1, span.least), span.most) for span in spans if span.most]


def _against_count(n: str, count: str, schemes: str, edition: str) -> Fault:
    reason = Message(
        "%(n)s does not fit the number of positive lymph nodes, which is %(count)s and would have to be %(fitting)s.",
        n=written("n", n),
        count=_number(quantity(count)),
        fitting=_worded(_node_counts(n, schemes, edition), translatable("at least %(least)s")),
    )
    proposed = "0" if count == "0" else _category_for("n", quantity(count), n, schemes, edition)
    return Fault(reason, {"counted_n": proposed} if proposed else {})


def _category_for(letter: str, number: float, stated: str, schemes: str, edition: str) -> str:
    """The one category that a count or a size makes, subdivided only if the stated one is, or ""."""
    editions = fitting.editions_of(schemes_in(schemes), edition)
    found = fitting.categories_for(editions, letter, number)
    choices = (found, {each[0] for each in found}) if stated[1:] else ({each[0] for each in found},)
    return next((min(each) for each in choices if len(each) == 1 and not stated.startswith(min(each))), "")


@STAGING.warning("t-size", translatable("T does not fit the size of the tumour."))
def _t_size(measured_t: str, sizes: str, schemes: str, edition: str = "") -> Outcome:
    spans = _sizes_of(measured_t, schemes, edition)
    readings = [quantity(size) for size in sizes.split()]
    # A size is rounded to the millimetre before it is classified.
    if not spans or any(span.has(size) or span.has(round(size)) for span in spans for size in readings):
        return None
    reason = Message(
        "%(t)s of %(tumour)s does not fit a size of %(size)s mm, which would have to be %(fitting)s mm.",
        t=written("t", measured_t),
        tumour=Message(schemes_in(schemes)[0].label),
        size=one_of([_number(size) for size in readings]),
        fitting=_worded(spans, translatable("over %(least)s")),
    )
    proposed = "" if readings[1:] else _category_for("t", readings[0], measured_t, schemes, edition)
    return Fault(reason, {"measured_t": proposed} if proposed else {}, ("measured_t", "sizes"))


@cache
def _sizes_of(t: str, schemes: str, edition: str) -> list[Span]:
    return [] if edition == EARLY else fitting.spans_of(fitting.editions_of(schemes_in(schemes), edition), "t", t)


def _worded(spans: list[Span], open_ended: str) -> Message | float:
    least, most = _number(min(span.least for span in spans)), max(span.most for span in spans)
    if math.isinf(most):
        return Message(open_ended, least=least)
    return least if least == most else Message("%(least)s to %(most)s", least=least, most=_number(most))


def _number(value: float) -> float:
    return int(value) if value == int(value) else value
