"""Content that nothing has placed. One board takes the centre; the rest is refused."""

from typing import Any

from realtime.runtime.wire import encode_json
from realtime.tabletop.arrangement import Arrangement, Board
from realtime.tabletop.errors import Fault, quoted, shorten
from realtime.tabletop.packs import Pack
from realtime.tabletop.values import given


def settle_leftovers(arrangement: Arrangement) -> None:
    dealt = {(pile.pack.id, pile.deck.slot) for pile in arrangement.piles.values()}
    placed = {(piece.pack.id, piece.index) for piece in arrangement.pieces}
    centre_taken = False
    for pack in arrangement.packs.values():
        shared = pack.scope == "table"
        seat = {"seat": 0} if shared else {}
        for number, piece in enumerate(given(pack.pieces, [])):
            if (pack.id, number) not in placed:
                what = f"pieces[{number}], the {piece.kind} {quoted(piece.name)}"
                raise _unplaced(pack, "pieces", what, "piece", piece=number, **seat)
        for deck in pack.decks:
            if (pack.id, deck.slot) not in dealt:
                category = "table_decks" if shared else "deck_slot"
                what = f"a deck in slot {quoted(deck.slot)}"
                slot = shorten(deck.slot)
                if shared and (0, deck.slot) in arrangement.piles:
                    slot = f"{slot}-shared"
                    what += f" (rename it {quoted(slot)}, since a seat has a pile of that name)"
                raise _unplaced(pack, category, what, "deck", slot=slot, **seat, position=[0, 0])
        for number, overlay in enumerate(given(pack.overlays, [])):
            if (pack.id, number) in arrangement.boards:
                continue
            if centre_taken or not shared:
                category = "extra_overlays" if shared else "player_overlays"
                what = f"overlays[{number}]"
                raise _unplaced(pack, category, what, "overlay", overlay=number, position=[0, 0])
            arrangement.boards[pack.id, number] = Board(pack, number, overlay)
            centre_taken = True


def _unplaced(pack: Pack, category: str, what: str, kind: str, **fields: Any) -> Fault:
    remedy = encode_json({"kind": kind, "pack": shorten(pack.id), **fields}).decode()
    return Fault(
        "unsupported_content",
        f"Pack {quoted(pack.id)} has {what}, and neither the layout nor a placement puts it on "
        f"the table. Remove it, or add this to `placements`: {remedy}",
        {"pack": pack.id, "unsupported": category},
    )
