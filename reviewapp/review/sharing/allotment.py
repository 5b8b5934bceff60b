"""Gives a worklist's entries their routes, from the source's routing and its handed records."""

import pandas as pd

from reviewapp.extracts.data import fingerprint_text
from reviewapp.review.sharing.handovers import Handovers
from reviewapp.review.sharing.queues import handed_route
from reviewapp.review.sharing.routes import Routes
from reviewapp.review.standing.verdicts import StandingVerdicts


class Allotment:
    def __init__(self, verdicts: StandingVerdicts) -> None:
        self.routes = Routes(verdicts.index)
        self.handovers = Handovers(verdicts)
        waiting = {row: handover for row, handover in self.handovers.waiting.items() if not handover.returned}
        self.handed_rows = {fingerprint_text(verdicts.index.fingerprints[row]): row for row in waiting}
        """By fingerprint, one row of each item that waits for a named expert."""
        self.handed_to = {key: waiting[row].expert_id for key, row in self.handed_rows.items()}

    def is_handed(self, entries: pd.DataFrame) -> pd.Series:
        return entries["fingerprint"].isin(self.handed_to.keys())

    def routed(self, entries: pd.DataFrame) -> pd.DataFrame:
        """The entries, which have `row`, `site` and `fingerprint`, with their `route`."""
        routes, is_handed = self.routes.of(entries), self.is_handed(entries)
        routes[is_handed] = [handed_route(self.handed_to[key]) for key in entries["fingerprint"][is_handed]]
        return entries.assign(route=routes)
