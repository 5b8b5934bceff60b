"""The tables of the OMOP Common Data Model (CDM) as they are exported, for the kinds that can be fed from them."""

from scoring.omop.cdm import Cdm
from scoring.omop.export import read_export

__all__ = ["Cdm", "read_export"]
