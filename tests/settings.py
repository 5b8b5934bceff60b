import atexit
import os
import shutil
import tempfile

os.environ["PLAUSIBLY_DATA_DIR"] = tempfile.mkdtemp(prefix="plausibly-test-")
atexit.register(shutil.rmtree, os.environ["PLAUSIBLY_DATA_DIR"], ignore_errors=True)

from reviewapp.settings import *  # noqa: F403
from reviewapp.settings import DATA_DIR, DATABASES

ALLOWED_HOSTS = ["testserver", "localhost", "127.0.0.1"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in use: threads of a test must lock each other as they would in the product.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
