"""Every setting comes from the environment; docs/settings.md lists them."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import environ
import redis
from django.core.exceptions import ImproperlyConfigured

from catalog import embed
from semfeed.local import home

env = environ.Env()


def _flag(name: str, default: bool) -> bool:
    spellings = {"": default} | dict.fromkeys(("1", "true", "yes", "on"), True)
    spellings |= dict.fromkeys(("0", "false", "no", "off"), False)
    if (text := env.str(name, "").strip().lower()) not in spellings:
        raise ImproperlyConfigured(f"{name} is {text!r}, but should be 0 or 1.")
    return spellings[text]


def _count(name: str, default: int) -> int:
    if not (text := env.str(name, "").strip() or str(default)).isdecimal():
        raise ImproperlyConfigured(f"{name} is {text!r}, but should be a number from 0 up.")
    return int(text)


@contextmanager
def _address(name: str, example: str) -> Iterator[None]:
    """A parser's own error or warning may quote the value, and so a password."""
    try:
        with warnings.catch_warnings(action="error", category=UserWarning):
            yield
    except (ValueError, UserWarning, ImproperlyConfigured):
        raise ImproperlyConfigured(f"{name} should look like {example}.") from None


# A wheel carries the templates and static files inside this package.
ROOT = home.CHECKOUT or Path(__file__).resolve().parent
os.environ.setdefault("NUMBA_CACHE_DIR", str(home.kernel_dir()))

SECRET_KEY = home.secret_key()
DEBUG = _flag("SEMFEED_DEBUG", False)
SAMPLE_CATALOG = _flag("SEMFEED_DEMO", True)
SIGNUP_OPEN = _flag("SEMFEED_SIGNUP", True)
FETCH_PRIVATE_ADDRESSES = _flag("SEMFEED_FETCH_PRIVATE", False)
YOUTUBE_API_KEY = env.str("SEMFEED_YOUTUBE_KEY", "")
YOUTUBE_API_URL = env.str("SEMFEED_YOUTUBE_URL", "https://www.googleapis.com/youtube/v3")
ENCODER = embed.MODEL  # from SEMFEED_ENCODER, which holds without Django too
METRICS_TOKEN = env.str("SEMFEED_METRICS_TOKEN", "")
EXACT_SEARCH = _flag("SEMFEED_EXACT_SEARCH", False)

PUBLIC_URL = env.str("SEMFEED_URL", "").rstrip("/")
with _address("SEMFEED_URL", "https://feed.example.org"):
    _public = urlsplit(PUBLIC_URL or "http://localhost")
if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
    raise ImproperlyConfigured(
        f"SEMFEED_URL is {PUBLIC_URL!r}, but should look like https://feed.example.org."
    )
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", _public.hostname]
if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]  # asked from behind the proxy
    SECURE_HSTS_SECONDS = 365 * 86400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    ALLAUTH_TRUSTED_PROXY_COUNT = 1

INSTALLED_APPS = [
    "semfeed",
    "accounts",
    "catalog",
    "recommender",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "rest_framework",
    "drf_spectacular_sidecar",  # Swagger UI's files
]
MIDDLEWARE = [
    "semfeed.timings.RequestTimer",
    "corsheaders.middleware.CorsMiddleware",
    "recommender.api.errors.json_errors",
    "semfeed.outages.DatabaseOutage",
    "django.middleware.security.SecurityMiddleware",
    "accounts.security.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "semfeed.urls"
WSGI_APPLICATION = "semfeed.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ROOT / "static"]
WHITENOISE_USE_FINDERS = True  # serves from the packages, with no collectstatic step
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

with _address("DATABASE_URL", "postgresql://USER:PASSWORD@HOST/NAME"):
    _database = env.db_url_config(home.database_url())
    if "postg" not in _database.get("ENGINE", ""):
        raise ValueError
DATABASES = {
    "default": {
        **_database,
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {"connect_timeout": 3, "prepare_threshold": 5, **_database.get("OPTIONS", {})},
    }
}
# Only login rate limits use Django's cache. In PostgreSQL they hold while Redis is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_rate_limit",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

REDIS_URL = home.redis_url()
with _address("REDIS_URL", "redis://HOST:6379/0"):
    redis.connection.parse_url(REDIS_URL)
CELERY_BROKER_URL = CELERY_RESULT_BACKEND = REDIS_URL.replace("unix://", "redis+socket://", 1)
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 2}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_REDIS_SOCKET_TIMEOUT = 5
CELERY_RESULT_EXPIRES = 60
CELERY_TASK_DEFAULT_QUEUE = "models"
CELERY_TASK_ROUTES = {"catalog.*": {"queue": "io"}, "recommender.indexing.*": {"queue": "encoder"}}
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.sessions.AccountBackend"]
SESSION_ENGINE = "accounts.sessions"
SESSION_COOKIE_AGE = 180 * 86400  # a guest has no other way back to their history
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_REDIRECT_URL = "feed"
ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[semfeed] "
ACCOUNT_MAX_EMAIL_ADDRESSES = 1  # addresses are not verified, so nobody may collect them
ACCOUNT_SESSION_REMEMBER = True
GUESTS_AN_HOUR = _count("SEMFEED_RATE_GUESTS", 5_000)  # from one address; 0 is no limit

DEFAULT_FROM_EMAIL = env.str("SEMFEED_FROM_EMAIL", f"semfeed@{_public.hostname}")
if env.str("EMAIL_URL", ""):
    with _address("EMAIL_URL", "smtp+tls://USER:PASSWORD@HOST:587"):
        globals().update(env.email_url("EMAIL_URL"))
else:
    EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    EMAIL_FILE_PATH = home.private_dir("mail")
EMAIL_TIMEOUT = 10

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.authentication.BearerAuthentication",
        "accounts.authentication.LoginAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["accounts.authentication.IsKnownCaller"],
    "DEFAULT_PARSER_CLASSES": [],  # recommender.api.wire reads bodies, within limits
    "DEFAULT_RENDERER_CLASSES": ["recommender.api.rendering.FastJSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "recommender.api.rendering.AlwaysJSON",
    "EXCEPTION_HANDLER": "recommender.api.errors.respond",
    "DEFAULT_SCHEMA_CLASS": "recommender.api.schema.OperationSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "semfeed",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "DESCRIPTION": "Press **Authorize** and paste a server key or a personal token to try a call.",
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],
    "APPEND_COMPONENTS": {"securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
}
# Calls a minute; 0 is no limit.
API_RATE_KEY = _count("SEMFEED_RATE_KEY", 600_000)
API_RATE_READER = _count("SEMFEED_RATE_READER", 6_000)

# Cookies are never allowed across origins, so a listed page needs a key or a token.
CORS_ALLOWED_ORIGINS = env.str("SEMFEED_CORS_ORIGINS", "").lower().replace(",", " ").split()
CORS_ALLOWED_ORIGINS = [origin.rstrip("/") for origin in CORS_ALLOWED_ORIGINS]
CORS_URLS_REGEX = r"^/api/"
CORS_EXPOSE_HEADERS = ["Retry-After"]
for _origin in CORS_ALLOWED_ORIGINS:
    if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[^/*?#@]+", _origin):
        raise ImproperlyConfigured(
            f"SEMFEED_CORS_ORIGINS has {_origin!r}, but each should look like https://example.org."
        )
if not CORS_ALLOWED_ORIGINS:
    MIDDLEWARE.remove("corsheaders.middleware.CorsMiddleware")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "semfeed.logs.Discreet",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}
