"""The portal's own settings, in a folder that is thrown away."""

import os
from tempfile import TemporaryDirectory

_scratch = TemporaryDirectory(prefix="kcportal-tests-")
os.environ["KCPORTAL_DATA_DIR"] = _scratch.name

from kcportal.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or every test's client would index the static files
