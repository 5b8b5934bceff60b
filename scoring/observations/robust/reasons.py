"""Says why a value has its score."""

import numpy as np

from scoring.messages import Message
from scoring.observations.checks import Reason
from scoring.observations.robust.model import Model
from scoring.observations.robust.neighbours import NONE
from scoring.observations.robust.slips import Slip
from scoring.values.numbers import rounded

WORTH_EXPLAINING = 0.5
"""Values that are less than half way to a flag share one reason, which saves wording millions."""
_GROSS = 3
"""From this excess on, a code's values on one side are one cause, whichever slip happens to fit each."""


def unremarkable(model: Model) -> Reason:
    return Reason(Message("Nothing speaks against this value. %(usual)s", usual=_usual_range(model)))


def reason_for(
    model: Model,
    value: float,
    bound: float,
    excess: float,
    placeholder: bool,
    spike: float,
    gradual: bool,
    of_a_child: bool,
    first: float,
    second: float,
) -> Reason:
    shown = _as_written(value, bound)
    usual = _usual_range(model)
    if gradual:
        extreme = Message("%(value)s is extreme, but the patient’s other values lead up to it.", value=shown)
        return _reason("", extreme, usual)
    if of_a_child and spike < 1:
        return _reason("", Message("%(value)s is far below the usual, but the patient is a child.", value=shown), usual)
    if excess >= 1 and placeholder:
        missing = Message("%(value)s looks like a placeholder for a missing value.", value=shown)
        return _reason("placeholder", missing, usual, cause=f"is {value}")
    if excess >= 1:
        slip = None if bound else _slip(model, value, first, second)
        side = "above" if value > model.limits.median else "below"
        cause = f"far {side}" if excess >= _GROSS else str(slip or side)
        sentences = _far_out(model, value, shown), *_slip_sentences(slip, value), usual
        return _reason("distribution", *sentences, cause=cause, meant=_proposal(slip, value))
    if spike > excess:
        slip = _slip(model, value, first, second)
        around = [rounded(other, 10) for other in (first, second) if not np.isnan(other)]
        jump = Message("%(value)s is unlike the patient’s nearest values (%(others)s).", value=shown, others=around)
        basis, meant = "neighbours" if spike >= 1 else "", "" if bound else _proposal(slip, value)
        return _reason(basis, jump, *_slip_sentences(slip, value), cause=str(slip or ""), meant=meant)
    return _reason("", Message("%(value)s is rare, but not set apart from the other values.", value=shown), usual)


def _reason(basis: str, *sentences: Message, cause: str = "", meant: str = "") -> Reason:
    return Reason(Message("%(sentences)s", sentences=list(sentences)), basis, cause=cause, meant=meant)


def _usual_range(model: Model) -> Message:
    low, high = map(rounded, model.limits.usual)
    return Message("Most values of this code lie between %(low)s and %(high)s.", low=low, high=high)


def _as_written(value: float, bound: float) -> float | Message:
    shown = rounded(value, 10)
    if not bound:
        return shown
    return Message("<%(value)s", value=shown) if bound < 0 else Message(">%(value)s", value=shown)


def _far_out(model: Model, value: float, shown: float | Message) -> Message:
    least, greatest = map(rounded, model.limits.ends)
    if value > model.limits.median:
        return Message("%(value)s lies beyond the other values, which end at %(end)s.", value=shown, end=greatest)
    return Message("%(value)s lies below the other values, which begin at %(end)s.", value=shown, end=least)


def _slip(model: Model, value: float, first: float, second: float) -> Slip | None:
    """The slip that fits the patient's values or, for a value that is far out, the code's."""
    return _fitting_neighbours(model, value, first, second) or _fitting_code(model, value)


def _meant(slip: Slip, value: float) -> float:
    return rounded(slip.undone(value), 3) if slip.units else rounded(slip.factor * value, 10)


def _proposal(slip: Slip | None, value: float) -> str:
    return f"{_meant(slip, value):.10g}" if slip else ""


def _slip_sentences(slip: Slip | None, value: float) -> list[Message]:
    if not slip:
        return []
    if not slip.units:
        return [Message("With the decimal point moved it would be %(meant)s.", meant=_meant(slip, value))]
    unit, target = slip.units
    meant = _meant(slip, value)
    return [
        Message("Converted from %(unit)s to %(target)s it would be %(meant)s.", unit=unit, target=target, meant=meant)
    ]


def _fitting_neighbours(model: Model, value: float, first: float, second: float) -> Slip | None:
    if np.isinf(model.change):
        return None
    best = model.best_slips(np.array([value]), np.array([first]), np.array([second]))[0]
    return None if best == NONE else model.slips[best]


def _fitting_code(model: Model, value: float) -> Slip | None:
    limits = model.limits
    undone = np.array([slip.undone(value) for slip in model.slips])
    best = int(np.argmin(limits.excess(undone)))
    fits = limits.excess(np.array([value]))[0] >= 1 and limits.usual[0] <= undone[best] <= limits.usual[1]
    return model.slips[best] if fits else None
