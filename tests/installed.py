"""Build the wheel, install it alone, and use it outside the checkout: python -m tests.installed"""

import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from tests.portal import ROOT, Portal, eventually


def main(folder):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True
    )
    venv.create(folder / "venv", with_pip=True)
    subprocess.run([folder / "venv/bin/pip", "install", "-q", *folder.glob("*.whl")], check=True)

    portal = Portal(folder)
    portal.program, portal.home = [folder / "venv/bin/kcportal"], folder
    with portal.serving("--demo"), requests.Session() as visitor:
        assert "--accent" in visitor.get(f"{portal.url}/static/common/tokens.css").text
        token = visitor.get(f"{portal.url}/sign-in/").cookies["csrftoken"]
        form = {"username": "ta", "password": portal.passwords["ta"], "csrfmiddlewaretoken": token}
        visitor.post(f"{portal.url}/sign-in/", form)
        page = visitor.get(
            f"{portal.url}/courses/demo-programming-in-python/activities/1/compare/2/"
        )
        assert "rail kc-A" in page.text
        eventually(lambda: visitor.get(f"{portal.url}/health/").json()["workers"])
    print("The wheel works outside the checkout.")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
