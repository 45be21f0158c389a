"""Settings come from the environment, and every default is safe for one machine."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from platformdirs import user_data_dir

from kcportal.common.notices import TAGS
from kcportal.common.private_files import keep_private, stored_secret_key
from kcportal.uploads import files

django_stubs_ext.monkeypatch()
env = environ.Env()

# A wheel carries templates/ and static/ inside the package, and a checkout beside it.
_PACKAGE = Path(__file__).resolve().parent
_IS_INSTALLED = (_PACKAGE / "templates").is_dir()
BASE_DIR = _PACKAGE if _IS_INSTALLED else _PACKAGE.parent
_DEFAULT_DATA_DIR = user_data_dir("kcportal") if _IS_INSTALLED else str(BASE_DIR / "data")
DATA_DIR = Path(env.str("KCPORTAL_DATA_DIR", "") or _DEFAULT_DATA_DIR).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = env.bool("KCPORTAL_DEBUG", False)
SECRET_KEY = env.str("KCPORTAL_SECRET_KEY", "") or stored_secret_key(DATA_DIR / "secret-key")
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
PUBLIC_URL = urlsplit(env.str("KCPORTAL_PUBLIC_URL", ""))
TRUSTED_PROXIES = env.list("KCPORTAL_TRUSTED_PROXY", default=["127.0.0.1"])
if PUBLIC_URL.hostname:
    ALLOWED_HOSTS.append(PUBLIC_URL.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{PUBLIC_URL.scheme}://{PUBLIC_URL.netloc}"]
if PUBLIC_URL.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Whether HSTS covers subdomains, or is preloaded, is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "axes",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "lti_tool",
    "rest_framework",
    "kcportal.common",
    "kcportal.accounts",
    "kcportal.courses",
    "kcportal.history",
    "kcportal.jobs",
    "kcportal.uploads",
    "kcportal.recommendations",
    "kcportal.bundles",
    "kcportal.findings",
    "kcportal.audits",
    "kcportal.llm",
    "kcportal.evaluation",
    "kcportal.training",
    "kcportal.exchange",
    "kcportal.curriculum",
    "kcportal.learning",
    "kcportal.solving",
    "kcportal.publishing",
    "kcportal.preparing",
    "kcportal.lms",
    "kcportal.sso",
    "kcportal.server",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "kcportal.accounts.middleware.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "kcportal.lms.middleware.FramingMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "kcportal.common.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "kcportal.urls"
WSGI_APPLICATION = "kcportal.wsgi.application"
MESSAGE_TAGS = TAGS
FORM_RENDERER = "kcportal.common.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "kcportal.common.once",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "kcportal.courses.access.current_course",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic step
TIME_ZONE = env.str("KCPORTAL_TIME_ZONE", "UTC")

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "portal.sqlite3",
        "OPTIONS": {
            # A deferred transaction that turns into a write fails at once, whatever the timeout.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        },
    }
}
if env.str("DATABASE_URL", ""):
    DATABASES["default"] = env.db_url("DATABASE_URL")
else:
    keep_private(DATABASES["default"]["NAME"])
# An open connection also keeps SQLite's log in place, so that a full disk can still be read.
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name and address together, so that a stranger elsewhere cannot lock someone out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:sign-in"
LOGIN_REDIRECT_URL = "courses:list"
OIDC_ISSUER = env.str("KCPORTAL_OIDC_ISSUER", "").rstrip("/")
OIDC_NAME = env.str("KCPORTAL_OIDC_NAME", "your institution")
SOCIALACCOUNT_ADAPTER = "kcportal.sso.adapter.Adapter"
SOCIALACCOUNT_PROVIDERS: dict[str, Any] = {}
if OIDC_ISSUER:
    _OIDC_CLIENT = {
        "provider_id": "oidc",
        "name": OIDC_NAME,
        "client_id": env.str("KCPORTAL_OIDC_CLIENT_ID"),
        "secret": env.str("KCPORTAL_OIDC_CLIENT_SECRET"),
        "settings": {
            "server_url": OIDC_ISSUER,
            "oauth_pkce_enabled": True,
            "token_auth_method": env.str("KCPORTAL_OIDC_AUTH_METHOD", "client_secret_basic"),
        },
    }
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {"APPS": [_OIDC_CLIENT]}

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "kcportal.api.authentication.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_THROTTLE_CLASSES": [
        "rest_framework.throttling.UserRateThrottle",
        "kcportal.api.throttling.Turns",
    ],
    "DEFAULT_THROTTLE_RATES": {"user": "3000/min"},
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "kcportal.api.errors.as_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "KC Portal",
    "DESCRIPTION": "Create a token under Your account, and send it as `Authorization: Bearer`.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": r"/api/v1/(courses/\{course\}/(?=.))?",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"syntaxHighlight": False, "validatorUrl": None},
}

# An OpenAI-compatible endpoint. Without one, nothing leaves the machine.
LLM_URL = env.str("KCPORTAL_LLM_URL", "")
LLM_MODEL = env.str("KCPORTAL_LLM_MODEL", "")
LLM_KEY = env.str("KCPORTAL_LLM_KEY", "")
LLM_EMBEDDING_MODEL = env.str("KCPORTAL_LLM_EMBEDDING_MODEL", "")
LLM_TIMEOUT_SECONDS = env.float("KCPORTAL_LLM_TIMEOUT_SECONDS", 120)

MAX_UPLOAD_BYTES = files.MAX_UPLOAD_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 12_000  # the longest program, with a blank and a note on each line
DATA_UPLOAD_MAX_NUMBER_FILES = 800  # each holds a file descriptor; a zip may hold far more

REDIS_URL = env.str("REDIS_URL", "")
EMBEDDED_BROKER = DATA_DIR / "broker.sqlite3"
if not REDIS_URL:
    keep_private(EMBEDDED_BROKER)
CELERY_BROKER_URL = REDIS_URL or f"sqla+sqlite:///{EMBEDDED_BROKER}"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # a worker waits for the broker however long it takes
# A job's row is the truth and the sweeper sends it again, so a request never waits for the broker.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

JOB_LIMIT_SECONDS = env.int("KCPORTAL_JOB_LIMIT_SECONDS", 4 * 3600)
# A running job that has been silent for six heartbeats counts as lost.
JOB_HEARTBEAT_SECONDS = env.float("KCPORTAL_HEARTBEAT_SECONDS", 5)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
