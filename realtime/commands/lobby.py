"""`tableside lobby`: from pack files to seat links."""

import json
from pathlib import Path
from typing import Any

import click
import httpx

from realtime.commands.options import server_url_option, token_from_environment
from realtime.tabletop.errors import Fault
from realtime.tabletop.files import Draft, File, draft, read_file
from realtime.tabletop.layouts import LAYOUTS, SEATS

TIMEOUT_SECONDS = 60

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=_FILE)
@click.option(
    "--seats",
    type=click.IntRange(1, len(SEATS)),
    help="How many seats. A lone pack is shared by all of them. Default: one for each player pack.",
)
@click.option(
    "--layout",
    type=click.Choice(list(LAYOUTS), case_sensitive=False),
    help="Deal decks to this layout's slots, unshuffled. Default: wherever there is room.",
)
@click.option("--placements", type=_FILE, help="A JSON array of placements.")
@click.option("--snap-points", type=_FILE, help="A JSON array of snap points.")
@click.option("--name", help="The lobby's name, which is also its only key. Default: random.")
@click.option("--ttl", type=int, help="Seconds for which the lobby lasts. Default: an hour.")
@click.option("--dry-run", is_flag=True, help="Say what would be dealt, and create nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print the server's answer as it is.")
@click.option("--as-operator", is_flag=True, help="Send ADMIN_TOKEN, for a server that is closed.")
@server_url_option
def lobby(
    files: tuple[Path, ...],
    seats: int | None,
    layout: str | None,
    placements: Path | None,
    snap_points: Path | None,
    name: str | None,
    ttl: int | None,
    dry_run: bool,
    as_json: bool,
    as_operator: bool,
    url: str,
) -> None:
    """Lay out a tabletop and print its links.

    Give pack files in seat order, or one file that holds a whole request.
    """
    if seats and layout:
        raise click.UsageError("A layout has its own number of seats. Give --seats or --layout.")
    try:
        options = {
            "placements": placements and read_file(_load(placements)),
            "snapPoints": snap_points and read_file(_load(snap_points)),
            "lobby": name and name.strip().lower(),
            "ttlSeconds": ttl,
        }
        fields = {key: value for key, value in options.items() if value is not None}
        loaded = [_load(file) for file in files]
        drafted = _in_layout(layout, loaded, fields) if layout else draft(loaded, seats, **fields)
    except Fault as fault:
        sources = {"placements": placements, "snapPoints": snap_points}
        source = sources.get(fault.message.partition("[")[0])
        raise click.ClickException((f"{source}: " if source else "") + fault.message) from None
    for warning in drafted.warnings:
        click.echo(f"Warning: {warning}", err=True)
    answer = _post(
        f"{url}/v1/lobbies{'/validate' if dry_run else ''}", drafted.request, as_operator
    )
    if as_json:
        click.echo(json.dumps(answer, indent=2))
    else:
        click.echo("\n".join(_report(answer) if dry_run else _links(answer)))


def _load(path: Path) -> File:
    try:
        return File(str(path), path.read_bytes())
    except OSError as error:
        raise click.ClickException(f"Cannot read {path}: {error}.") from None


def _in_layout(layout: str, files: list[File], fields: dict[str, Any]) -> Draft:
    """Packs that do not suit the layout still get a table with as many seats."""
    pieces = _place_every_piece([read_file(file) for file in files])
    placed = {"placements": pieces} if pieces else {}
    try:
        return draft(files, None, layout=layout, **placed | fields)
    except Fault:
        drafted = draft(files, LAYOUTS[layout].seats, **fields)
    drafted.warnings.append(f"These packs do not suit {layout}, so they go where there is room.")
    return drafted


def _place_every_piece(packs: list[Any]) -> list[dict[str, Any]]:
    """A table pack's pieces go to seat 0. What is wrong with a pack is for its reader to say."""
    return [
        {"kind": "piece", "pack": pack.get("id"), "piece": index}
        | ({"seat": 0} if pack.get("scope") == "table" else {})
        for pack in packs
        if isinstance(pack, dict) and isinstance(pack.get("pieces"), list)
        for index in range(len(pack["pieces"]))
    ]


def _post(url: str, body: dict[str, Any], as_operator: bool) -> Any:
    headers = {"Content-Type": "application/json"}
    if as_operator:
        headers["Authorization"] = f"Bearer {token_from_environment()}"
    try:
        response = httpx.post(
            url,
            content=json.dumps(body, separators=(",", ":")),
            headers=headers,
            timeout=TIMEOUT_SECONDS,
        )
    except httpx.HTTPError as error:
        message = f"Cannot reach {url}: {error}. Start `tableside serve`, or give --url."
        raise click.ClickException(message) from None
    try:
        answer = response.json()
    except ValueError:
        answer = None
    if (
        not isinstance(answer, dict)
        or ("seats" if response.is_success else "message") not in answer
    ):
        raise click.ClickException(f"{url} answered {response.status_code}, and is not Tableside.")
    if response.is_success:
        return answer
    raise click.ClickException(answer["message"])


def _links(answer: dict[str, Any]) -> list[str]:
    return [
        *(f"Seat {seat['seat']}:  {seat['url']}" for seat in answer["seats"]),
        f"Watch:   {answer['lobby_url']}",
        f"Expires: {answer['expires_at']}",
    ]


def _report(answer: dict[str, Any]) -> list[str]:
    # Names are quoted, so that a control character in a pack cannot drive the terminal.
    lines = [f"Valid for {answer['layout']}. No lobby was made."]
    for seat in answer["seats"]:
        pack = "no pack" if seat["pack"] is None else f"pack {seat['pack']!r}"
        lines.append(f"Seat {seat['seat']}: {pack}")
        for deck in seat["decks"]:
            face = "face up" if deck["face_up"] else "face down"
            shuffled = ", shuffled" if deck["shuffled"] else ""
            lines.append(f"  deck {deck['slot']!r}: {deck['cards']} cards, {face}{shuffled}")
    for piece in answer["pieces"]:
        x, _, z = piece["position"]
        lines.append(f"{piece['kind'].title()} {piece['name']!r} at [{x}, {z}]")
    lines.append(f"Overlays: {answer['overlays']}. Snap points: {answer['snap_points']}.")
    return lines
