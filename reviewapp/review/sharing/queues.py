"""A queue is the part of a worklist that the same experts can take: a site, and within it a route or none."""

from typing import NamedTuple, Self

import pandas as pd

from reviewapp.accounts.models import User
from reviewapp.web.sql import select

HANDED_ROUTE = "to-"

_REACH = """
    SELECT slug, TRUE FROM accounts_site site JOIN accounts_user_sites own ON own.site_id = site.id
    WHERE own.user_id = %(expert)s
    UNION ALL SELECT key, FALSE FROM review_route WHERE expert_id = %(expert)s
"""


def queue_name(site: str, route: str) -> str:
    return f"{site}/{route}" if route else site


def queue_names(entries: pd.DataFrame) -> pd.Series:
    return entries["site"].where(entries["route"] == "", entries["site"] + "/" + entries["route"])


def handed_route(expert_id: int) -> str:
    """The route of the items that were handed to this expert."""
    return f"{HANDED_ROUTE}{expert_id}"


class Reach(NamedTuple):
    """The queues that are an expert's."""

    sites: set[str]
    routes: set[str]

    @classmethod
    def of(cls, expert: User) -> Self:
        rows = select(_REACH, expert=expert)
        routes = {"", handed_route(expert.pk), *(name for name, is_site in rows if not is_site)}
        return cls({name for name, is_site in rows if is_site}, routes)

    def covers(self, queue: str) -> bool:
        site, _, route = queue.partition("/")
        return site in self.sites and route in self.routes
