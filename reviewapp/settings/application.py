"""What is the same wherever the product runs."""

from pathlib import Path

from csp.constants import NONE, SELF
from django.conf import global_settings

from reviewapp.settings.environment import text, whole_number
from scoring.kinds import KINDS

PACKAGE_DIR = Path(__file__).resolve().parents[1]
# A wheel holds templates/ and static/ inside the package; a checkout has them beside it.
ASSET_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

KIND_APPS = [f"reviewapp.kinds.{folder}" for folder in KINDS.values() if (PACKAGE_DIR / "kinds" / folder).is_dir()]
REPORT_EMBEDDINGS = text("PLAUSIBLY_REPORT_EMBEDDINGS")
REPLY_DAYS = whole_number("PLAUSIBLY_REPLY_DAYS", 30)

INSTALLED_APPS = [
    "reviewapp.web",
    "reviewapp.accounts",
    "reviewapp.audit",
    "reviewapp.jobs",
    "reviewapp.extracts",
    "reviewapp.rankings",
    "reviewapp.review",
    "reviewapp.findings",
    "reviewapp.dashboard",
    "reviewapp.reporting",
    *KIND_APPS,
    "reviewapp.kinds.common",
    "reviewapp.kinds.records.quality",
    "reviewapp.demo",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "knox",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "reviewapp.accounts.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "reviewapp.web.middleware.refuse_large_bodies",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "reviewapp.accounts.middleware.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "reviewapp.review.middleware.DeletionMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "reviewapp.web.middleware.PageMiddleware",
    "reviewapp.web.downloads.add_byte_order_marks",
]

ROOT_URLCONF = "reviewapp.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DEBUG = False

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "reviewapp.web.templatetags.web"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "reviewapp.web.forms.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
# A study's filters, or a table's columns with their codes, can be thousands of fields.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
FILE_UPLOAD_HANDLERS = ["reviewapp.accounts.uploads.SignedInOnly", *global_settings.FILE_UPLOAD_HANDLERS]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSET_DIR / "static"]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en-gb"
FORMAT_MODULE_PATH = "reviewapp.web.formats"
LANGUAGES = [("en-gb", "English"), ("de", "Deutsch")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {"class": "reviewapp.logs.DiscreetFormatter", "format": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "gunicorn.error": {"handlers": ["console"], "propagate": False},
        "waitress.queue": {"level": "ERROR"},
    },
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "reviewapp.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["reviewapp.accounts.access.HasRole"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 100,
    "DEFAULT_SCHEMA_CLASS": "reviewapp.accounts.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "reviewapp.web.api.handle_error",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Plausibly",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay inline: as shared components, those of two fields with one name would collide.
    "POSTPROCESSING_HOOKS": [],
}
