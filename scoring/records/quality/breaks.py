"""The coding breaks of a table of records, with their sentences."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from scoring.evaluation.breaks import Break, Cases, find_breaks
from scoring.messages import InputError, Message
from scoring.progress import Progress, no_progress, part_of
from scoring.reading.several import first_names
from scoring.records.cleaning import cleaned
from scoring.records.kind import TABLE, RecordDataset
from scoring.records.quality.axes import constant, mix_of_cases, periods_of
from scoring.records.quality.fields import RARE, fields_of
from scoring.records.settings import RecordSettings
from scoring.records.understood import Understood, date_in
from scoring.values.coded import Coded

MOST_REPORTERS = 1_000
LEAST_RECORDS = 30
"""A smaller reporter counts only towards all records and the others' peers."""
ALL = "(all)"
MISSING = "(missing)"


def breaks_of(
    data: pd.DataFrame, settings: RecordSettings, *, by: str, time: str, progress: Progress = no_progress
) -> list[Break]:
    """The breaks in records from `prepare.cleaned`, strongest first. Without `by`, only those of all records."""
    if by == time:
        raise InputError("The reporter and the time must be two columns.")
    periods = periods_of(time, Understood(data), settings)
    dated = periods.codes >= 0
    data = data if dated.all() else data[dated]
    understood = Understood(data)
    groups = _reporters(by, understood.values(by)) if by else constant(len(data))
    cases = Cases(groups.codes, groups.values, periods.codes[dated], periods.values, mix_of_cases(understood, settings))
    fields = fields_of(data, settings, cases, left_out={by, date_in(time, settings).fields[0]})
    progress(0.3)
    return find_breaks(cases, fields, part_of(progress, 0.3, 1))


def records_without_period(data: pd.DataFrame, settings: RecordSettings, time: str) -> int:
    """How many records the search leaves out, since their time is missing or a stray one."""
    return int((periods_of(time, Understood(data), settings).codes < 0).sum())


def breaks_in_dataset(dataset: RecordDataset, *, by: str, time: str, progress: Progress = no_progress) -> list[Break]:
    """As `breaks_of`, for what `load_files` gives. The reporter may be a column that experts don't see."""
    settings = dataset.settings
    kept = settings.named("variable", "number", "unscored")
    if absent := [name for name in (by, time) if name and name not in kept]:
        raise InputError(
            "There is no column “%(name)s”. Choose from: %(known)s.", name=absent[0], known=first_names(kept)
        )
    names = dict.fromkeys([*(column.name for column in settings.shown), *filter(None, (by, time))])
    data = cleaned(dataset.frames[TABLE], settings, list(names))
    return breaks_of(data, settings, by=by, time=time, progress=progress)


def _reporters(column: str, names: Coded) -> Coded:
    sizes = pd.Series(np.bincount(names.codes, minlength=len(names.values)), names.values).sort_index()
    if (sizes > 0).sum() > max(sizes.sum() / 3, LEAST_RECORDS):
        raise InputError("The column “%(name)s” has too many different values to name the reporters.", name=column)
    judged = sizes[(sizes >= LEAST_RECORDS) & (sizes.index != "")].nlargest(MOST_REPORTERS).index
    merged, distinct = pd.factorize(np.where(pd.Index(names.values).isin(judged), names.values, ""), sort=True)
    return Coded(merged[names.codes], distinct.tolist())


def as_table(breaks: Sequence[Break]) -> pd.DataFrame:
    """What `plausibly breaks` writes."""
    rows = [
        (each.group or ALL, each.field, each.value or MISSING, each.period, each.before, each.after, each.records)
        for each in breaks
    ]
    table = pd.DataFrame(rows, columns=["group", "field", "value", "period", "before", "after", "records"])
    return table.round(4)


def state_of(found: Break, value_label: str = "") -> Message:
    """What the break's shares count. `value_label` says what a code stands for."""
    if found.value == RARE:
        return Message("%(field)s has a rare value", field=found.field)
    if not found.value:
        return Message("%(field)s is missing", field=found.field)
    if value_label:
        return Message("%(field)s is “%(value)s” (%(label)s)", field=found.field, value=found.value, label=value_label)
    return Message("%(field)s is “%(value)s”", field=found.field, value=found.value)


def sentence(found: Break, value_label: str = "", **masked: Message | int) -> Message:
    """The break in words. `masked` may replace its figures `before`, `after` and `records`."""
    figures: dict[str, Message | str | int] = {
        "state": state_of(found, value_label),
        "before": percent(found.before),
        "after": percent(found.after),
        "records": found.records,
        **masked,
    }
    if found.form == "peers":
        return Message(
            "At %(reporter)s, %(state)s in %(after)s of %(records)s records, "
            "against %(before)s at the others for the same mix of cases.",
            reporter=found.group,
            **figures,
        )
    where = Message("At %(reporter)s", reporter=found.group) if found.group else Message("Over all records")
    figures |= {"where": where, "changed": _span(found.changed), "period": found.period}
    if found.form == "episode":
        return Message(
            "%(where)s, %(state)s in %(after)s of %(records)s records of %(changed)s, "
            "against %(before)s before and after.",
            **figures,
        )
    return Message(
        "%(where)s, the coding changed in %(period)s: %(state)s in %(after)s of %(records)s records of %(changed)s, "
        "against %(before)s in %(usual)s.",
        usual=_span(found.usual),
        **figures,
    )


def _span(periods: Sequence[str]) -> Message | str:
    return Message("%(first)s to %(last)s", first=periods[0], last=periods[-1]) if len(periods) > 1 else periods[0]


def percent(share: float) -> Message:
    """A share in whole percent, unless that would turn a few into none or nearly all into all."""
    whole = round(100 * share)
    number = min(max(round(100 * share, 1), 0.1), 99.9) if 0 < share < 1 and whole in (0, 100) else whole
    return Message("%(number)s%%", number=number)
