"""Schemathesis calls every operation in the OpenAPI schema, with input that fits it and input that does not."""

import io
import json
import os

import pytest
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from acquisition.accounts import api_tokens
from tests.support.campaigns import api_client, make_campaign, researcher
from tests.support.needs import need_module
from tests.support.populated import Populated

EXAMPLES = int(os.environ.get("RETOLD_TEST_EXAMPLES", 4))  # for each operation


@pytest.fixture
def document():
    out = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", format="openapi-json", stdout=out)
    return json.loads(out.getvalue())


@pytest.mark.django_db(transaction=True)
def test_every_operation_answers_as_its_schema_says(document, monkeypatch, prolific_server):
    need_module("schemathesis", "test")
    import schemathesis
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi import checks

    monkeypatch.setenv("RETOLD_PROLIFIC_URL", prolific_server.api_url)
    schema = schemathesis.openapi.from_dict(document)
    schema.app = get_wsgi_application()
    headers = {"Authorization": f"Token {api_tokens.issue(researcher())}"}
    wanted = [
        not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    operations = [result.ok() for result in schema.get_all_operations()]
    # Reading first, and last what leaves nothing to work on.
    operations.sort(key=lambda o: (o.method != "get", o.method == "delete" or o.path.endswith("/close/")))
    known, reached, faults = Populated(), set(), []

    def call_with(cases):
        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(cases)
        def call(case):
            for name in case.path_parameters or {}:  # a made-up slug would end every call at a 404
                case.path_parameters[name] = known.argument(case.path, name)
            response = case.call(headers=headers)
            case.validate_response(response, checks=wanted)
            if response.status_code < 300:
                reached.add(case.operation.label)

        call()

    for operation in operations:
        modes = st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode))
        try:
            call_with(modes)
        except (Exception, BaseExceptionGroup) as error:
            faults.append(f"{operation.label}: {getattr(error, 'exceptions', error)!r}"[:1500])

    assert not faults, "\n\n".join(faults)
    assert len(reached) > len(operations) / 2


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("method", "address", "body"),
    [
        ("GET", "campaigns/?cursor=cD1hYmM=", ""),  # p=abc
        ("DELETE", "campaigns/study/team/a%00b/", ""),
        ("POST", "campaigns/", "[" * 100_000),
        ("POST", "campaigns/", '{"name": "a", "slug": "a", "metric": "\\ud800"}'),
        ("POST", "campaigns/", '{"name": "a", "slug": "a", "prices": {"\\ud800": "x"}}'),
        ("POST", "campaigns/", '{"name": "a", "slug": "a", "gold_rate": "nan"}'),
        ("POST", "campaigns/", '{"name": "' + "a" * 3_000_000 + '"}'),
    ],
    ids=lambda value: value[:50],
)
def test_odd_requests_that_the_schema_does_not_suggest_are_refused_in_json(method, address, body):
    make_campaign(preset="pilot")
    response = api_client().generic(method, f"/api/v1/{address}", body, "application/json")
    assert 400 <= response.status_code < 500 and response.json()
