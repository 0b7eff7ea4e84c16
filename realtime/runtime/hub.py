"""Who is connected, and how to reach them."""

from collections.abc import Iterable, Sequence

from realtime.runtime.journal import Journal
from realtime.runtime.wire import Connection, ServerMessage, encode_message

SIGNED_OUT = 4001
# Banned, or not invited to a server that has been closed.
SHUT_OUT = 4003


class Client:
    """One signed-in socket. `credential` names the session that it was opened with."""

    __slots__ = ("address", "connection", "credential", "player_id", "revoked")

    def __init__(
        self, connection: Connection, address: str, player_id: str, credential: str
    ) -> None:
        self.connection = connection
        self.address = address
        self.player_id = player_id
        self.credential = credential
        self.revoked = False


class Hub:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._clients: dict[str, list[Client]] = {}

    def __len__(self) -> int:
        """The number of players online."""
        return len(self._clients)

    def add(self, client: Client) -> None:
        self._clients.setdefault(client.player_id, []).append(client)

    def remove(self, client: Client) -> None:
        clients = self._clients[client.player_id]
        clients.remove(client)
        if not clients:
            del self._clients[client.player_id]

    def clients_of(self, player_id: str) -> Sequence[Client]:
        return self._clients.get(player_id, ())

    def player_ids(self) -> Iterable[str]:
        """Those who are online, in the order in which they came."""
        return self._clients.keys()

    def tell_everybody(self, message: ServerMessage) -> None:
        if self._clients:
            connections = [one.connection for some in self._clients.values() for one in some]
            self._journal.send(connections, encode_message(message))

    def tell(self, player_id: str, message: ServerMessage) -> None:
        """Send an event to every socket of one player."""
        if clients := self.clients_of(player_id):
            connections = [client.connection for client in clients]
            self._journal.send(connections, encode_message(message))

    def reply(self, client: Client, message: ServerMessage) -> None:
        self._journal.send((client.connection,), encode_message(message))

    def revoke(self, player_id: str, credential: str) -> None:
        """Close the sockets of a session that has ended. They hear and do nothing further."""
        for client in self.clients_of(player_id):
            if client.credential == credential:
                client.revoked = True
                self._journal.close(client.connection, SIGNED_OUT, "signed out")

    def shut_out(self, player_id: str) -> None:
        """Close all of a player's sockets. Their sessions go on, in case they are let back in."""
        for client in self.clients_of(player_id):
            if not client.revoked:
                client.revoked = True
                self._journal.close(client.connection, SHUT_OUT, "shut out")
