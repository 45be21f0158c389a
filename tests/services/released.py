"""Today's portal, started on what a released one stored."""

import zipfile
from contextlib import contextmanager

from tests.portal import ROOT, Portal, eventually
from tests.services.client import QUICK_HEARTBEAT, Api
from tests.stack import same_stack_as_the_suite

FORMS = ["data folder", "backup"]


@contextmanager
def upgraded(commit, form, folder):
    released = ROOT / "tests" / "released" / commit
    with same_stack_as_the_suite() as stack:
        if form == "backup":
            portal = Portal(folder, **stack, **QUICK_HEARTBEAT)
            portal.manage("migrate")  # so that restoring has to go back to the backup's schema
            portal.manage("restore", released / "backup.zip")
        else:
            portal = Portal(folder, **QUICK_HEARTBEAT)
            with zipfile.ZipFile(released / "data.zip") as archive:
                archive.extractall(folder)
        with portal.serving():
            api = Api(portal, token="kcp_released")
            eventually(lambda: api.send("get", "cs1/kcs/").ok)
            yield api


def listed(api, what):
    return api("get", f"cs1/{what}/")["results"]
