"""New and changed patients, made to fit the tables that they are merged into."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from scoring.care_events.settings import ROLES, TIME_ROLES, CareSettings
from scoring.dataset import require_same_roles
from scoring.delivery import Frames
from scoring.messages import InputError
from scoring.values import dates
from scoring.values.distinct import distinct_values
from scoring.values.missing import without_markers
from scoring.values.respelling import in_one_notation


def in_common_notation(
    earlier: Frames, earlier_settings: CareSettings, additions: Frames, settings: CareSettings
) -> tuple[Frames, Frames]:
    """Both sets of tables under the additions' headers, with dates written so that one column can hold all."""
    earlier, additions = dict(earlier), dict(additions)
    for table in ROLES:
        before, now = earlier_settings.columns[table], settings.columns[table]
        require_same_roles(before, now)
        old = pd.DataFrame({now[role]: earlier[table][name] for role, name in before.items()}, copy=False)
        new = additions[table].copy(deep=False)
        for name in (now[role] for role in TIME_ROLES if role in before):
            old[name], new[name] = _dates_alike(old[name], earlier_settings.day_order, new[name], settings.day_order)
        earlier[table], additions[table] = old, new
    return earlier, additions


def _dates_alike(old: pd.Series, old_order: str, new: pd.Series, order: str) -> tuple[pd.Series, pd.Series]:
    name = str(new.name)
    filled = [list(filter(None, without_markers(distinct_values(cells)[1]))) for cells in (old, new)]
    are_dates = {dates.holds_dates(values, name) for values in filled if values}
    if len(are_dates) > 1:
        raise InputError(
            "The column “%(name)s” has dates in one delivery and day numbers in the other. Use one of the two in both.",
            name=name,
        )
    if True not in are_dates:
        return old, new
    read = partial(_iso_dates, order=order)
    return in_one_notation(old, new, read_earlier=partial(_iso_dates, order=old_order), read_later=read, read=read)


def _iso_dates(values: Sequence[str], order: str) -> list[str]:
    return dates.iso_dates(without_markers(values), order)
