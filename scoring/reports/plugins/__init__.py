"""Each module in this folder adds its `DETECTOR` to the pages, the API and the command."""
