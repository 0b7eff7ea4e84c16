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
LOBBIES_PER_HOUR_PER_ADDRESS = 50

# One relay socket.
MESSAGE_BYTES = 8 * MIB
CAMERA_BYTES = 4 * KIB
PATCH_KEYS = 10_000
PATCH_ITEMS = 10_000
# What one message adds to a table is written in one commit, which every other table waits for.
GROWTH_BYTES = 1 * MIB

# One live table. Its size is its JSON plus KEY_BYTES a key, which is about its cost in memory.
TABLE_BYTES = 8 * MIB
KEY_BYTES = 128
THINGS = 5000
HAND_CARDS = 500
# Every other table waits while a whole pile is shuffled, searched or moved.
PILE_CARDS = 5000
STACKED_AT_ONCE = 1000
# Every move of a thing costs time for its keys, and for a card's face.
THING_KEYS = 1000
FACE_BYTES = 64 * KIB
PLAYERS_PER_LOBBY = 200
SOCKETS_PER_LOBBY = 50
# All that an onlooker can write is their own row, and that must not fill the table.
ONLOOKER_ROW_BYTES = 4 * KIB

# The whole server, and one address's share. An empty lobby counts too, which limits their number.
MEMORY_BYTES, MEMORY_BYTES_PER_ADDRESS = 512 * MIB, 128 * MIB
DISK_BYTES, DISK_BYTES_PER_ADDRESS = 4096 * MIB, 512 * MIB
EMPTY_LOBBY_BYTES = 64 * KIB
# Each of our notes on what a stock client has written may outgrow its table by this much.
STOCK_NOTES_BYTES = 64 * KIB
# Past this, the log of changes is replaced by snapshots without waiting for its minute.
LOG_BYTES = 64 * MIB

# Up to these sizes, even awkward JSON takes the event loop only a few milliseconds.
SMALL_BODY_BYTES = 32 * KIB
SMALL_BYTES = 128 * KIB

PRESENCE_SECONDS = 5.0
ABSENCE_SECONDS = 5 * MINUTE
LINK_SECONDS = 10 * MINUTE
IDLE_SECONDS = 15 * MINUTE
EXPIRED_SECONDS = HOUR
