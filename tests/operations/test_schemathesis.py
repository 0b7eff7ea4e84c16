"""Requests made up from /openapi.json get no 500, and no answer that it does not describe.

For a long run, set FUZZ_EXAMPLES=100 and any FUZZ_SEED, and give pytest `--timeout 0`.
"""

import os
from collections import Counter
from random import Random

import hypothesis
import pytest
import requests
import schemathesis
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi import checks

from sim.server_process import ServerProcess
from tests.operations.furnishing import Furnishing

SHORT_RUN = 6
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", SHORT_RUN))
SEED = int(os.environ.get("FUZZ_SEED", 1))
# Requests end tables, spend links and sign out, so after this many changes all is made afresh.
CHANGES_PER_FURNISHING = 25
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


class Fuzzer:
    def __init__(self, server, session):
        self.statuses = Counter()
        self.faults = {}
        self._server, self._session = server, session
        self._rng = Random(SEED)
        self._changes = CHANGES_PER_FURNISHING

    def call(self, method, path, headers, body=None):
        url = self._server.url + path
        answer = self._session.request(method, url, headers=headers, json=body, timeout=60)
        assert answer.ok, answer.text
        return answer.json()

    def send(self, case):
        if self._changes >= CHANGES_PER_FURNISHING:
            self._real, self._changes = Furnishing(self.call), 0
        for part in (case.path_parameters, case.query, case.body):
            for name in sorted(part) if isinstance(part, dict) else ():
                if name in self._real.values and self._rng.random() < 0.8:
                    part[name] = self._rng.choice(self._real.values[name])
        answer = case.call(self._server.url, self._session, self._credentials(case))
        self.statuses[case.operation.label, answer.status_code] += 1
        if answer.status_code < 300 and case.method != "GET":
            ends_much = case.path.endswith(
                ("logout", "auth/me", "terminate", "/ban", "/mute", "/name")
            )
            if case.path == "/api/admin/access":
                self.call("POST", case.path, self._credentials(case), {"closed": "nothing"})
            self._changes += CHANGES_PER_FURNISHING if ends_much else 1
        try:
            case.validate_response(answer, checks=CHECKS)
        except FailureGroup as failure:
            self.faults.setdefault(case.operation.label, failure.message)

    def _credentials(self, case):
        if {"operator": []} in case.operation.definition.raw["security"]:
            return {"authorization": f"Bearer {self._server.admin_token}"}
        return self._rng.choices([self._real.host, self._real.friend, {}], [14, 5, 1])[0]


@pytest.fixture
def fuzzer():
    with ServerProcess(["--no-rate-limits"]) as server, requests.Session() as session:
        session.trust_env = False
        yield Fuzzer(server, session)
        assert server.logged_errors() == [], server.log()


def examples_of(operation, mode):
    """Drawn first and sent later, since the server's state would upset Hypothesis's replays."""
    cases = []

    @hypothesis.seed(SEED)
    @hypothesis.settings(
        max_examples=EXAMPLES if mode is GenerationMode.POSITIVE else EXAMPLES // 2,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(operation.as_strategy(generation_mode=mode))
    def gather(case):
        cases.append(case)

    # A path takes any text, so only a query or a body can be invalid.
    if mode is GenerationMode.POSITIVE or operation.body or operation.query:
        gather()
    # A route with no inputs has one case, which deserves more than one caller.
    return cases * 3 if len(cases) == 1 else cases


def test_no_request_gets_a_500_or_an_answer_outside_the_schema(fuzzer):
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    schema = schemathesis.openapi.from_dict(fuzzer.call("GET", "/openapi.json", {}), config=config)
    schema.validate()
    operations = [result.ok() for result in schema.get_all_operations()]
    # The dry run takes the same body, which is slow to make up.
    operations = [op for op in operations if EXAMPLES > SHORT_RUN or op.path != "/v1/lobbies"]
    for operation in operations:
        for mode in GenerationMode:
            for case in examples_of(operation, mode):
                fuzzer.send(case)
    assert not fuzzer.faults, "\n".join(map("\n".join, fuzzer.faults.items()))
    succeeded = {label for label, status in fuzzer.statuses if status < 400}
    never = sorted({operation.label for operation in operations} - succeeded)
    print(
        f"{fuzzer.statuses.total()} requests to {len(operations)} routes. Never accepted: {never}"
    )
    assert len(never) < len(operations) / 2
