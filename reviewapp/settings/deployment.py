"""Where the data lies and how the product is reached. Without any variable this is the embedded set-up."""

from typing import Any
from urllib.parse import urlsplit

from environ import Env

from reviewapp import data_folder
from reviewapp.settings.environment import address, text, time_zone, url, whole_number

DATA_DIR = data_folder.private_folder(data_folder.chosen_folder())
SECRET_KEY = text("PLAUSIBLY_SECRET_KEY") or data_folder.secret_key(DATA_DIR)
TIME_ZONE = time_zone("PLAUSIBLY_TIME_ZONE")

PUBLIC_URL = address("PLAUSIBLY_URL")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", *text("PLAUSIBLY_HOSTS").replace(",", " ").split()]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(str(urlsplit(PUBLIC_URL).hostname))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    ALLAUTH_TRUSTED_PROXY_COUNT = whole_number("PLAUSIBLY_PROXIES", 1)

DATABASES: dict[str, dict[str, Any]]
if _database := url("DATABASE_URL", "postgres", "postgresql"):
    DATABASES = {"default": {**Env.db_url_config(_database), "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
    # psycopg would wait over two minutes for a server that does not answer.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    # From its second use, a statement of `reviewapp.web.sql` is prepared. The ORM's never are.
    DATABASES["default"]["OPTIONS"].setdefault("prepare_threshold", 1)
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / data_folder.DATABASE_FILE,
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # Only fullfsync reaches the disk on macOS. SQLite's temporary files would lie outside the data folder.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON;"
                "PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY",
            },
        }
    }

REDIS_URL = url("REDIS_URL", "redis", "rediss")

MEDIA_ROOT = DATA_DIR / data_folder.FILES_FOLDER
FILE_UPLOAD_TEMP_DIR = data_folder.private_folder(DATA_DIR / "tmp")
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "reviewapp.extracts.disk.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if _bucket := text("PLAUSIBLY_S3_BUCKET"):
    STORAGES["default"] = {
        "BACKEND": "reviewapp.s3.RangedStorage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": address("PLAUSIBLY_S3_ENDPOINT") or None,
            "file_overwrite": False,
        },
    }

_mail_server = url("EMAIL_URL", "smtp", "smtp+tls", "smtp+ssl")
SENDS_MAIL = bool(_mail_server)
if SENDS_MAIL:
    globals().update(Env.email_url_config(_mail_server))
    DEFAULT_FROM_EMAIL = text("PLAUSIBLY_MAIL_FROM", f"plausibly@{ALLOWED_HOSTS[-1]}")
    EMAIL_TIMEOUT = 10
