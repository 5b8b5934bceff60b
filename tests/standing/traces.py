"""Where a text is still stored."""

from pathlib import Path

import pandas as pd
from django.apps import apps
from django.core.files.storage import default_storage


def tables_that_hold(text):
    return [model.__name__ for model in apps.get_models() if text in str(list(model.objects.values()))]


def files_that_hold(text, folder=None):
    """By default among the stored files."""

    def content(path):
        return pd.read_parquet(path).to_csv().encode() if path.suffix == ".parquet" else path.read_bytes()

    files = [path for path in Path(folder or default_storage.location).rglob("*") if path.is_file()]
    return [path.name for path in files if text.encode() in content(path)]
