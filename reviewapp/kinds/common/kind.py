"""Gives the default pages to each kind that has no folder of its own here. It is loaded after those that have."""

from reviewapp.extracts.importer import Importer
from reviewapp.extracts.kinds import KINDS, Kind, register
from reviewapp.kinds.common.importer import ColumnsImporter
from scoring import kinds
from scoring.dataset import ColumnsDataset


def register_remaining_kinds() -> None:
    for declared in (kinds.dataset_type(name) for name in kinds.KINDS if name not in KINDS):
        importer_type = ColumnsImporter if issubclass(declared, ColumnsDataset) else Importer
        register(Kind(dataset_type=declared, importer_type=importer_type))


register_remaining_kinds()
