import msgspec

from reviewapp.extracts.models import SourceSettings
from scoring.records.settings import RecordSettings


def record_settings(settings: SourceSettings) -> RecordSettings:
    return msgspec.convert(settings.values, RecordSettings)
