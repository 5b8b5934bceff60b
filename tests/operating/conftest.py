import os
from urllib.parse import urlsplit

import pytest
from django.db import connection

from reviewapp.data_folder import BROKER_FILE, DATABASE_FILE, FILES_FOLDER
from tests.running import Product, plain_environment


@pytest.fixture
def beside(transactional_db, settings, tmp_path):
    """Runs commands on the test's own database, broker and files."""
    folder = tmp_path / "data"
    folder.mkdir()
    settings.MEDIA_ROOT = folder / FILES_FOLDER
    (folder / BROKER_FILE).symlink_to(settings.DATA_DIR / BROKER_FILE)
    environment = plain_environment() | {"PLAUSIBLY_DATA_DIR": str(folder), "REDIS_URL": settings.REDIS_URL}
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        (folder / DATABASE_FILE).symlink_to(name)
    else:
        environment["DATABASE_URL"] = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    product = Product("", folder, environment, tmp_path / "log")
    yield product
    product.stop()
