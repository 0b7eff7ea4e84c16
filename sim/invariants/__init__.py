"""The server's promises. Every mode checks them with this package, from what clients were told."""

ONE_PER_SEAT = "one player per seat"
LINK_ONCE = "a link is used at most once"
OBSERVER_CAP = "at most 20 observers"
NO_GAP = "no gap in seq"
NOTHING_LOST = "nothing that was seen is lost"
NOTHING_HIDDEN_SEEN = "no hidden card is seen"
NOT_STUCK = "no table is stuck"
NOTHING_OUTLIVES = "nothing outlives its lifetime"
CHIPS_CONSERVED = "chips are conserved"
COPIES_AGREE = "every copy of a tabletop ends equal to its player's view"
CARDS_CONSERVED = "a tabletop's cards are conserved"
NO_CARD_EXPOSED = "a tabletop sends no hidden face or tracking id"
SERIAL_OUTCOME = "a race ends as some serial order would"
STAKES_SAFE = "no host's command moves another person's stake"
EVERY_RESULT = "every starter of a game has a result, or a reason for none"
NO_LONG_WAIT = "nobody waits too long for an absent player"
GAME_KEPT = "no game under way vanishes"
NO_SHORT_RETURN = "no leaver comes straight back with less"
ONE_SEAT_EACH = "an entrant has at most one seat"
TOURNAMENT_CHIPS = "a tournament's chips are constant"
PRIZES_EQUAL_BUY_INS = "prizes equal buy-ins"
RESULTS_COUNT_ONCE = "every result counts exactly once"
EACH_PLACE_ONCE = "every place is given once"
NO_TURN_LOST = "no turn is lost to the clock in an outage"
NO_GROWTH = "nothing grows that the live tables do not explain"

# The documented figures, on purpose not imported from the code that is under test.
MAX_OBSERVERS = 20
INVITE_SECONDS = 600
IDLE_TABLE_SECONDS = 3600
# The time to reconnect, and a called clock.
SHORT_WAIT_SECONDS = 60
# How much of a table's age a crash may forget.
FORGOTTEN_SECONDS = 300
