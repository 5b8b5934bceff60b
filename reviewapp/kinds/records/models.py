from reviewapp.kinds.records.code_lists.models import UploadedList
from reviewapp.kinds.records.rules.models import OwnRule, SeenVerdicts, SwitchedOff

__all__ = ["OwnRule", "SeenVerdicts", "SwitchedOff", "UploadedList"]
