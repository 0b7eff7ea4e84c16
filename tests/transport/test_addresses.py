from ipaddress import ip_network

import pytest

from realtime.config import Config
from realtime.transport.requests import request_from

PROXIES = Config(trusted_proxies=(ip_network("10.0.0.0/8"),))


@pytest.mark.parametrize(
    ("config", "peer", "forwarded", "address"),
    [
        (Config(), "10.0.0.1", "198.51.100.1", "10.0.0.1"),
        (PROXIES, "192.0.2.9", "198.51.100.1", "192.0.2.9"),
        (PROXIES, "10.0.0.1", "203.0.113.5, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        (PROXIES, "::ffff:10.0.0.1", "198.51.100.1", "198.51.100.1"),
        (PROXIES, "10.0.0.1", "198.51.100.7:5006", "198.51.100.7"),
        (PROXIES, "10.0.0.1", "[2001:db8::1]:5006, 10.0.0.2:80", "2001:db8::/64"),
        (PROXIES, "10.0.0.1", "[2001:db8::1]", "2001:db8::/64"),
        (PROXIES, "10.0.0.1", "nonsense", "10.0.0.1"),
        (PROXIES, "10.0.0.1", "2001:db8::1:2", "2001:db8::/64"),
    ],
)
def test_a_forwarded_address_counts_only_from_a_trusted_proxy(config, peer, forwarded, address):
    headers = [(b"x-forwarded-for", forwarded.encode())]
    scope = {"client": (peer, 1), "headers": headers, "raw_path": b"/", "query_string": b""}
    assert request_from(scope, config).address == address
