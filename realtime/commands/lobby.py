"""`tableside lobby`: from pack files to seat links."""

import json
from pathlib import Path
from typing import Any, NoReturn

import click
import httpx

from realtime.commands.options import server_url_option
from realtime.tabletop.layouts import LAYOUTS

TIMEOUT_SECONDS = 60

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("files", metavar="PACK.json...", nargs=-1, required=True, type=_FILE)
@click.option(
    "--layout",
    required=True,
    type=click.Choice(list(LAYOUTS), case_sensitive=False),
    help="Where the decks go.",
)
@click.option(
    "--placements",
    type=_FILE,
    help="A JSON array of placements. Without it, each piece goes where its pack has it.",
)
@click.option("--snap-points", type=_FILE, help="A JSON array of snap points.")
@click.option("--name", help="The lobby's name, which is also its only key. Default: random.")
@click.option("--ttl", type=int, help="Seconds for which the lobby lasts. Default: an hour.")
@click.option("--dry-run", is_flag=True, help="Say what would be dealt, and create nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print the server's answer as it is.")
@server_url_option
def lobby(
    files: tuple[Path, ...],
    layout: str,
    placements: Path | None,
    snap_points: Path | None,
    name: str | None,
    ttl: int | None,
    dry_run: bool,
    as_json: bool,
    url: str,
) -> None:
    """Lay out a tabletop from pack files, given in seat order, and print its links."""
    packs = [_read(file) for file in files]
    body = {
        "version": 1,
        "layout": layout,
        "packs": packs,
        "placements": _read(placements) if placements else _place_every_piece(packs),
        "snapPoints": _read(snap_points) if snap_points else [],
    }
    if name is not None:
        body["lobby"] = name.strip().lower()
    if ttl is not None:
        body["ttlSeconds"] = ttl
    answer = _post(f"{url}/v1/lobbies{'/validate' if dry_run else ''}", body, files)
    if as_json:
        click.echo(json.dumps(answer, indent=2))
    else:
        click.echo("\n".join(_report(answer) if dry_run else _links(answer)))


def _read(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes(), parse_constant=_not_a_number)
    except (OSError, ValueError, RecursionError) as error:
        raise click.ClickException(f"Cannot read {file} as JSON: {error}.") from None


def _not_a_number(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number that JSON allows")


def _place_every_piece(packs: list[Any]) -> list[dict[str, Any]]:
    """A table pack's pieces go to seat 0. What is wrong with a pack is for the server to say."""
    return [
        {"kind": "piece", "pack": pack.get("id"), "piece": index}
        | ({"seat": 0} if pack.get("scope") == "table" else {})
        for pack in packs
        if isinstance(pack, dict) and isinstance(pack.get("pieces"), list)
        for index in range(len(pack["pieces"]))
    ]


def _post(url: str, body: dict[str, Any], files: tuple[Path, ...]) -> Any:
    try:
        response = httpx.post(
            url,
            content=json.dumps(body, separators=(",", ":")),
            headers={"Content-Type": "application/json"},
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
    index = answer.get("details", {}).get("pack_index")
    raise click.ClickException(("" if index is None else f"{files[index]}: ") + answer["message"])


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
        lines.append(f"Seat {seat['seat']}: pack {seat['pack']!r}")
        for deck in seat["decks"]:
            face = "face up" if deck["face_up"] else "face down"
            shuffled = ", shuffled" if deck["shuffled"] else ""
            lines.append(f"  deck {deck['slot']!r}: {deck['cards']} cards, {face}{shuffled}")
    for piece in answer["pieces"]:
        x, _, z = piece["position"]
        lines.append(f"{piece['kind'].title()} {piece['name']!r} at [{x}, {z}]")
    lines.append(f"Overlays: {answer['overlays']}. Snap points: {answer['snap_points']}.")
    return lines
