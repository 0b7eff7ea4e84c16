"""`tableside sim phh`: replays recorded no-limit hold'em hands."""

import sys
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any, Final

import click
import msgspec

from sim.phh_record import BadHand, read_record
from sim.phh_replay import replay
from sim.phh_results import result_of, spelled

MAX_FILE_MEGABYTES: Final = 64
_OTHER_VARIANTS: Final = ("FT", "NS", "PO", "FO/8", "F7S", "F7S/8", "FR", "N2L1D", "F2L3D", "FB")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON even to a terminal.")
def phh(file: Path, as_json: bool) -> None:
    """Replay the no-limit hold'em hands of a .phh or .phhs FILE.

    Exits with 1 if an action is illegal or a hand ends on other stacks than the file's.
    """
    results = {}
    for name, fields in _read_hands(file).items():
        if fields.get("variant") in _OTHER_VARIANTS:
            click.echo(f"Skipped hand {name}: {fields['variant']} is another game.", err=True)
        else:
            results[name] = replay_hand(fields)
    if not results:
        raise click.ClickException(f"{file} holds no no-limit hold'em hand.")
    if as_json or not sys.stdout.isatty():
        encode = msgspec.json.Encoder(decimal_format="number").encode
        click.echo(msgspec.json.format(encode({"hands": list(results.values())}), indent=0))
    else:
        for name, result in results.items():
            stacks = result["finishingStacks"]
            click.echo(f"hand {name}: {spelled(stacks) if stacks else 'not finished'}")
    faults = [f"hand {name}: {r['error']}" for name, r in results.items() if "error" in r]
    if faults:
        raise click.ClickException("\n".join(faults))


def _read_hands(file: Path) -> dict[str, dict[str, Any]]:
    """A .phh file is one hand. A .phhs file has a table for each."""
    if file.stat().st_size > MAX_FILE_MEGABYTES << 20:
        raise click.ClickException(f"{file} is over {MAX_FILE_MEGABYTES} MB. Split it first.")
    try:
        document = tomllib.loads(file.read_text(encoding="utf-8-sig"), parse_float=Decimal)
    except (OSError, ValueError, ArithmeticError, RecursionError) as fault:
        raise click.ClickException(f"{file} cannot be read as TOML in UTF-8: {fault}") from None
    if not all(isinstance(value, dict) for value in document.values()):
        if any(isinstance(value, dict) and "actions" in value for value in document.values()):
            raise click.ClickException(f"{file} has fields before its first hand's [header].")
        return {"1": document}
    return {name if name.isalnum() else repr(name): hand for name, hand in document.items()}


def replay_hand(fields: dict[str, Any]) -> dict[str, Any]:
    try:
        if fields.get("variant") != "NT":
            raise BadHand(f"variant must be 'NT' (no-limit hold'em), not {fields.get('variant')!r}")
        record = read_record(fields)
        return result_of(record, replay(record))
    except BadHand as fault:
        return {"finishingStacks": None, "error": str(fault)}
