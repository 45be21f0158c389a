"""The portal as separate processes, the way that people run it."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parent.parent
# Without cached bytecode, each of the many processes would compile the project anew.
NOT_INHERITED = ("DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITEBYTECODE")


def eventually(check, seconds=90):
    """The first true result. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


class Portal:
    program, home = (sys.executable, "manage.py"), ROOT

    def __init__(self, folder, **environment):
        self.folder = folder
        self.environment = {
            **{k: v for k, v in os.environ.items() if k not in NOT_INHERITED},
            "DJANGO_SETTINGS_MODULE": "kcportal.settings",
            "KCPORTAL_DATA_DIR": str(folder / "data"),
            **environment,
        }
        self.passwords = {}

    def manage(self, *arguments):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            cwd=self.home,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def python(self, code):
        return self.manage("shell", "--verbosity", 0, "--command", code).strip()

    @contextmanager
    def serving(self, *options):
        log = self.folder / "serve.log"
        with log.open("w") as out:
            self.process = subprocess.Popen(
                [*self.program, "serve", "--port", "0", *options],
                cwd=self.home,
                env=self.environment,
                stdout=out,
                stderr=subprocess.STDOUT,
            )

        def address():
            assert self.process.poll() is None, log.read_text()
            return re.search(r"KC Portal is at (\S+)/", log.read_text())

        try:
            self.url = eventually(address)[1]
            self.announced = dict(re.findall(r"as (\w+) +with the password (\S+)", log.read_text()))
            self.passwords |= self.announced
            yield self
        finally:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(30)
