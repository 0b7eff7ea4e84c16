"""A server in a process of its own, as a browser meets it."""

import ssl

import httpx

from sim.server_process import ServerProcess

# Only plain HTTP is spoken. Given none, each client would make a slow one of its own.
UNUSED_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Site(ServerProcess):
    def __exit__(self, *exception):
        log, errors = self.log(), self.logged_errors()
        super().__exit__(*exception)
        assert not errors, log

    def call(self, method, path, body=None, session=None):
        """Call the API, as the owner of `session` if given. It must succeed."""
        reply = self.try_call(method, path, body, session)
        assert reply.is_success, reply.text
        return reply.json()

    def try_call(self, method, path, body=None, session=None):
        headers = session and {
            "x-session-id": session["sessionId"],
            "x-player-id": session["playerId"],
        }
        with httpx.Client(trust_env=False, verify=UNUSED_TLS, timeout=30) as client:
            return client.request(method, self.url + path, json=body, headers=headers)

    def guest(self, username=None):
        return self.call("POST", "/api/auth/guest", {"username": username})
