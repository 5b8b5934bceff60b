from reviewapp.kinds.records.code_lists.models import UploadedList
from reviewapp.kinds.records.relations.models import LearnedRelations
from reviewapp.kinds.records.rules.models import OwnRule, SeenVerdicts, SwitchedOff

__all__ = ["LearnedRelations", "OwnRule", "SeenVerdicts", "SwitchedOff", "UploadedList"]
