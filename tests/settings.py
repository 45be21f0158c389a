"""The portal's own settings, in a folder that is thrown away."""

import os
from tempfile import TemporaryDirectory

_scratch = TemporaryDirectory(prefix="kcportal-tests-")
os.environ["KCPORTAL_DATA_DIR"] = _scratch.name
os.environ["OMP_NUM_THREADS"] = "1"  # idle threads spin, and the tests already use every core

from kcportal.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or every test's client would index the static files
