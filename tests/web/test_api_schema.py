"""SCHEMATHESIS_EXAMPLES=200 makes this a long run."""

import os
import re

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.core.parameters import ParameterLocation
from schemathesis.specs.openapi import checks

from accounts.keys import create_server_key
from catalog.models import Item, Source
from recommender.api import order
from tests.web.helpers import categories, keys_in

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", 6))
SCHEMA = SchemaGenerator().get_schema(public=True)
CALLS = [(path, method) for path, methods in SCHEMA["paths"].items() for method in methods]
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
# These read as leniently as an import, and succeed even if some rows are bad.
BULK = [("/api/events", "post"), ("/api/items", "post"), ("/api/takeout", "post")]


@pytest.fixture
def described(monkeypatch):
    # A request would otherwise close the connection that holds the test's transaction.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    # No worker runs here. The guide's test orders texts on a real site.
    monkeypatch.setattr(order, "_order_texts", lambda texts: (list(range(len(texts))), 0.0))
    yield schemathesis.openapi.from_wsgi("/api/schema", get_wsgi_application())
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def bearer():
    return {"Authorization": f"Bearer {create_server_key('schema')}"}


def test_the_schema_is_valid_and_whole():
    GENERATOR_STATS.reset()
    validate_schema(SchemaGenerator().get_schema(public=True))
    assert not GENERATOR_STATS


def test_the_schema_gives_a_cursors_real_pattern(api):
    [cursor] = [
        p for p in SCHEMA["paths"]["/api/feed"]["get"]["parameters"] if p["name"] == "cursor"
    ]
    assert re.search(cursor["schema"]["pattern"], api.feed("a")["cursor"])
    assert not re.search(cursor["schema"]["pattern"], "0")


@pytest.mark.parametrize(("path", "method"), CALLS)
def test_generated_calls_find_no_fault(described, bearer, path, method):
    operation = described[path][method]
    modes = schemathesis.GenerationMode
    cases = operation.as_strategy(modes.POSITIVE)
    if operation.query or operation.body:
        cases |= operation.as_strategy(modes.NEGATIVE)
    # In a query, most wrong types cannot be told from text.
    is_strict = bool(operation.body) and (path, method) not in BULK

    @given(cases)
    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    def run(case):
        response = case.call_and_validate(headers=bearer, checks=CHECKS)
        if is_strict and case.meta.components[ParameterLocation.BODY].mode == modes.NEGATIVE:
            assert 400 <= response.status_code < 500, case.body

    run()


@pytest.fixture
def keys(api):
    """The first is saved by ada, and she has watched the rest."""
    keys = keys_in(categories()[0], 6)
    api.send("ada", keys[1:])
    api.client.put("/api/saved", {"user": "ada", "item": keys[0]}, "application/json")
    api.client.post("/api/takeout?user=ada", b"[]", "application/json")
    Item.objects.update(source=Source.objects.create(url="https://example.org/feed"))
    return keys


def test_full_answers_fit_the_schema(keys, described, bearer):
    """Random ids mostly name nothing, so these calls name things that exist."""
    known = {"user": "ada", "item": keys[1], "q": "the or how or why or water"}
    for path in (path for path, method in CALLS if method == "get"):
        operation = described[path]["get"]
        query = {p.name: known[p.name] for p in operation.query if p.name in known}
        in_path = {"id": keys[0]} if "{id}" in path else {}
        case = operation.Case(query=query, path_parameters=in_path)
        response = case.call_and_validate(headers=bearer, checks=CHECKS)
        assert response.status_code == 200
        assert response.json().get("results", True), path


def test_the_docs_page_loads_only_this_sites_files(client):
    response = client.get("/api/docs")
    addresses = re.findall(r'(?:src|href)="([^"]+)"', response.text)
    assert len(addresses) >= 4
    assert all(a.startswith("/") and client.get(a).status_code == 200 for a in addresses)
    assert "unsafe" not in response["Content-Security-Policy"]
