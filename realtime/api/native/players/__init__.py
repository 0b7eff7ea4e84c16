"""Routes for accounts, tokens and friends."""

from typing import Any

from realtime.api.dispatch import Provider
from realtime.api.native.players import (
    accounts,
    auth,
    friends,
    identity,
    keys,
    own_account,
    profiles,
)
from realtime.api.routing import Routes
from realtime.players.player import Player

GROUPS: list[Routes] = [
    identity.routes,
    accounts.routes,
    own_account.routes,
    keys.routes,
    profiles.routes,
    friends.routes,
]
PROVIDERS: dict[Any, Provider] = {
    Player: auth.caller,
    auth.Human: auth.human_caller,
    auth.DataOwner: auth.data_owner,
    auth.Reader: auth.reader,
    auth.SocketIdentity: auth.socket_caller,
}
