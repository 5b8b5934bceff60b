"""Proposes a source's settings from its first file. docs/meanings.md describes the method."""

from scoring.records.proposal.settings import check_id_column, propose

__all__ = ["check_id_column", "propose"]
