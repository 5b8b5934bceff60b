"""The quality of a table of records as a whole: its indicators and its coding breaks."""
