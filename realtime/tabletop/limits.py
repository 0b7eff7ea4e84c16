"""Every cap on tabletop requests and lobbies. The guide at /llms.txt reads its figures here."""

from realtime.runtime.instants import DAY, HOUR, MINUTE

KIB = 1024
MIB = 1024 * KIB

# One provisioning request.
BODY_BYTES = 2 * MIB
NESTING = 32
PACKS = 8
CARDS_PER_PACK = 500
PLACEMENTS = 100
SNAP_POINTS = 200
COMPOSED_BYTES = 4 * MIB
NAME_LENGTH = 64
# What an open layout lays out, which is also what the page draws.
OPEN_DECKS, OPEN_PIECES, OPEN_OVERLAYS = 500, 2000, 50
# Pack files, in base64.
UPLOAD_BYTES = 3 * MIB
FILE_NAME_LENGTH = 255
TTL_MIN, TTL_DEFAULT, TTL_MAX = int(MINUTE), int(HOUR), int(DAY)

REQUESTS_PER_MINUTE = 30
LOBBIES_PER_HOUR = 200

# One relay socket.
MESSAGE_BYTES = 8 * MIB
CAMERA_BYTES = 4 * KIB
PATCH_KEYS = 10_000
PATCH_ITEMS = 10_000
BYTES_PER_SECOND = 1 * MIB
BACKLOG_BYTES = 16 * MIB
BACKLOG_MESSAGES = 2000

# One live table. Its size is its JSON plus KEY_BYTES a key, which is about its cost in memory.
TABLE_BYTES = 8 * MIB
KEY_BYTES = 128
THINGS = 5000
HAND_CARDS = 500
# Every move of a thing costs time for its keys, and for a card's face.
THING_KEYS = 1000
FACE_BYTES = 64 * KIB
PLAYERS_PER_LOBBY = 200
SOCKETS_PER_LOBBY = 50

SOCKETS_PER_ADDRESS = 100
SOCKETS_PER_MINUTE = 120

# The whole server.
LOBBIES_IN_MEMORY = 10_000
MEMORY_BYTES = 512 * MIB
LOBBIES_ON_DISK = 50_000
DISK_BYTES = 4096 * MIB
UNREAD_BYTES = 128 * MIB

# Up to these sizes, even awkward JSON takes the event loop only a few milliseconds.
SMALL_BODY_BYTES = 32 * KIB
SMALL_BYTES = 128 * KIB
# The pace at which larger states go out, over all sockets.
BULK_BYTES_PER_SECOND = 32 * MIB

PRESENCE_SECONDS = 5.0
ABSENCE_SECONDS = 5 * MINUTE
LINK_SECONDS = 10 * MINUTE
IDLE_SECONDS = 15 * MINUTE
EXPIRED_SECONDS = HOUR
