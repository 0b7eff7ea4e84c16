"""A Python client for a Tableside server, and the kit that turns one function into a player."""

from realtime.client.bot import play
from realtime.client.botfile import Act, BadBot, load_bot
from realtime.client.deciding import Forgiving
from realtime.client.errors import ClientError, Refused, Unreachable
from realtime.client.seating import Place, leave, take_seat
from realtime.client.session import Session
from realtime.client.staying import Plans, stay
from realtime.client.transport import Server

__all__ = [
    "Act",
    "BadBot",
    "ClientError",
    "Forgiving",
    "Place",
    "Plans",
    "Refused",
    "Server",
    "Session",
    "Unreachable",
    "leave",
    "load_bot",
    "play",
    "stay",
    "take_seat",
]
