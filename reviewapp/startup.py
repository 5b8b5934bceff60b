"""What every process of the product does first."""

import logging
import os
import tempfile
from pathlib import Path

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import get_resolver

from reviewapp.collector import loading
from reviewapp.web.database import WEB_LOCK_SECONDS, limit_waiting


@loading()
def start_django(data_dir: Path | None = None) -> None:
    if data_dir:
        os.environ["PLAUSIBLY_DATA_DIR"] = str(data_dir.expanduser().resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewapp.settings"
    django.setup()
    logging.captureWarnings(True)
    os.umask(0o077)
    # Web servers and libraries spool large uploads and downloads to the temporary folder.
    tempfile.tempdir = os.environ["TMPDIR"] = str(settings.FILE_UPLOAD_TEMP_DIR)


@loading()
def web_application() -> WSGIHandler:
    """With every view loaded, so that a server is ready once it answers."""
    get_resolver().check()
    limit_waiting(WEB_LOCK_SECONDS)
    return WSGIHandler()
