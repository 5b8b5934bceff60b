"""Readers of English do not agree on what 02/01/2027 means."""

SHORT_DATE_FORMAT = "j M Y"
SHORT_DATETIME_FORMAT = "j M Y, H:i"
