"""schemathesis against the portal's own schema, on a course that has one of everything."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from kcportal.accounts.actions import create_token
from kcportal.wsgi import application
from tests.kcportal.world import build_world

pytestmark = pytest.mark.slow

THINGS = {
    "activities": "activity",
    "bundles": "bundle",
    "changes": "change",
    "jobs": "job",
    "imports": "upload",
    "submission-imports": "log",
    "data-sets": "data_set",
}


@pytest.fixture
def one_connection():
    """As Django's test client does, so that requests stay inside the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.usefixtures("one_connection")
def test_no_request_causes_a_server_error(admin, load):
    things = build_world(load, "ours", "", admin.user)
    headers = {"Authorization": f"Bearer {create_token(admin.user, 'fuzz')}"}
    schema = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
    schema.app, statuses = application, set()

    for operation in (each.ok() for each in schema.get_all_operations()):
        cases = [
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        ]

        @settings(max_examples=12, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(st.one_of(cases))
        def fuzz(case):
            parts, kind = case.path_parameters, [*case.path.split("/"), ""][5]
            real = {"course": "ours", "key": "TOTAL", "id": things.get(THINGS.get(kind))}
            parts |= {name: real[name] for name in parts if real.get(name)}
            with transaction.atomic():
                status = case.call(headers=headers).status_code
                transaction.set_rollback(True)
            statuses.add(status)
            assert status < 500

        fuzz()
    assert statuses >= {200, 201, 204, 400}
