"""The real settings, kept away from the developer's own data, database and Redis."""

import atexit
import os
import shutil
import tempfile

os.environ["RETOLD_DATA_DIR"] = tempfile.mkdtemp(prefix="retold-tests-")
atexit.register(shutil.rmtree, os.environ["RETOLD_DATA_DIR"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "RETOLD_OUTBOUND_ALLOW", "RETOLD_BASE_URL", "RETOLD_SECRET_KEY"):
    os.environ.pop(name, None)

from acquisition.config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Look a static file up when it is asked for, or each test client would begin by listing them all.
WHITENOISE_AUTOREFRESH = True
