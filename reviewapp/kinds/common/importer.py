"""Lets an admin choose the columns of a `ColumnsDataset`."""

from typing import Any, ClassVar

from reviewapp.extracts.data import ExtractData
from reviewapp.extracts.importer import Importer, Proposal, Values
from reviewapp.extracts.kinds import Text
from reviewapp.kinds.common.forms import ColumnsForm, sample_of
from scoring.dataset import UPLOADED, ColumnsDataset, Tables
from scoring.messages import Message


class ColumnsImporter(Importer):
    dataset_type: type[ColumnsDataset]
    form: type[ColumnsForm] = ColumnsForm
    advice: ClassVar[Text] = ""
    """What else an admin should know of the kind's settings."""

    def form_options(self) -> dict[str, Any]:
        return {"roles": self.dataset_type.roles, "advice": self.advice}

    def propose(self, tables: Tables, previous: Values | None) -> Proposal:
        """A required role that no column was found for gets a free one, so that the preview can show its form."""
        values, changes = super().propose(tables, previous)
        columns, roles = values["columns"], self.dataset_type.roles_under(self.parse(values))
        if UPLOADED in tables and (lacking := roles.without_column(columns)):
            free = [name for name in tables[UPLOADED].frame if name not in columns.values()]
            columns.update(zip(lacking, free, strict=False))
            changes += (Message("No column was found for: %(roles)s. Choose them below.", roles=lacking),)
        return Proposal(values, changes)

    def profile(self, data: ExtractData) -> dict[str, Any]:
        return {}

    def preview_profile(self, tables: Tables, data: ExtractData) -> dict[str, Any]:
        return {"sample": sample_of(tables[UPLOADED].frame)} if UPLOADED in tables else {}
