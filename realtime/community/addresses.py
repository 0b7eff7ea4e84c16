"""Whether to ban a guest's network address: a proxy's would shut out every newcomer."""

from ipaddress import ip_network
from typing import NamedTuple

from realtime.config import Config
from realtime.players.player import Player


class Objection(NamedTuple):
    why: str
    # Otherwise the operator may insist.
    is_final: bool


def objection_to_address_ban(player: Player, config: Config) -> Objection | None:
    if not player.is_guest:
        return Objection("only a guest's address is kept", is_final=True)
    if player.origin is None:
        return Objection("the server has not noted where this guest calls from", is_final=True)
    address = player.origin.address
    network = ip_network(address)
    # The /64 of the IPv6 loopback address starts with the unspecified one.
    if network.is_loopback or network.network_address.is_unspecified:
        return Objection(f"{address} is the server's own machine", is_final=True)
    if any(network.overlaps(proxies) for proxies in config.trusted_proxies):
        return Objection(f"{address} is one of the trusted proxies", is_final=True)
    if not network.is_global:
        return Objection(f"{address} is not a public address, and may be a proxy's", is_final=False)
    if player.origin.relayed:
        return Objection(f"{address} says that it is a proxy for somebody else", is_final=False)
    return None
