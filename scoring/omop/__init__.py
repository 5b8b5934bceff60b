"""The tables of the OMOP Common Data Model (CDM) as they are exported, for the kinds that can be fed from them."""

from scoring.omop.cdm import Cdm
from scoring.omop.export import Export, read_export

__all__ = ["Cdm", "Export", "read_export"]
