"""From the files that somebody has to a request, for `tableside lobby` and the page alike."""

import json
import re
from itertools import count
from typing import Annotated, Any, NoReturn

import msgspec
from msgspec import Meta, Struct

from realtime.runtime.wire import BAD_JSON, encode_json
from realtime.tabletop import limits
from realtime.tabletop.errors import Fault, check_cap
from realtime.tabletop.layouts import SEATS, open_layout
from realtime.tabletop.proofreading import slips_in, things_in, unknown_key
from realtime.tabletop.request import read_request
from realtime.tabletop.values import Malformed, convert, field_names, read_json


class File(Struct):
    """In JSON, `content` is in base64."""

    name: Annotated[str, Meta(max_length=limits.FILE_NAME_LENGTH)]
    content: bytes


class Upload(Struct, forbid_unknown_fields=True):
    """Packs in seat order, or one whole request. Each player pack gets a seat by default."""

    files: Annotated[list[File], Meta(min_length=1)]
    seats: Annotated[int, Meta(ge=1, le=len(SEATS))] | None = None


class Draft(Struct):
    """A valid body for `POST /v1/lobbies`, and the slips in its files.

    `whole` is whether a file held the request itself.
    """

    request: dict[str, Any]
    warnings: list[str]
    whole: bool


def draft_upload(body: bytes) -> bytes:
    """A pure function, for a worker process."""
    try:
        upload = convert(read_json(body), Upload, "")
    except Malformed as error:
        raise Fault("invalid_body", f"{error}.") from None
    except BAD_JSON as error:
        raise Fault("invalid_json", f"The body cannot be read as JSON: {error}.") from None
    return encode_json(draft(upload.files, upload.seats))


def draft(files: list[File], seats: int | None = None, **fields: Any) -> Draft:
    """`fields` go into the request as they are. A fault names its file, and the thing in it."""
    check_cap("Files", len(files), limits.PACKS)
    contents = [read_file(file) for file in files]
    for file, content in zip(files, contents, strict=True):
        if isinstance(content, dict) and "packs" in content and "tbps" not in content:
            if len(files) > 1 or seats:
                message = f"{file.name} is a whole request. Give it alone, with no number of seats."
                raise Fault("invalid_packs", message)
            return _whole_request(file.name, content | fields)
        if not (isinstance(content, dict) and content.keys() & {"tbpp", "decks"}):
            message = f'{file.name} is not a pack, which is an object that has "tbpp": 1.'
            raise Fault("invalid_pack", message)
    return _request_for_packs([file.name for file in files], contents, seats, fields)


def read_file(file: File) -> Any:
    # The standard reader knows the encodings in which editors save, and says which line is wrong.
    try:
        return read_json(json.dumps(json.loads(file.content, parse_constant=_refuse)).encode())
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise Fault("invalid_json", f"{file.name} cannot be read as JSON: {error}.") from None


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number that JSON allows")


def _whole_request(name: str, request: dict[str, Any]) -> Draft:
    packs = request["packs"] if isinstance(request["packs"], list) else []
    names = [f"{name}, packs[{index}]" for index in range(len(packs))]
    try:
        read_request(encode_json(request))
    except Fault as fault:
        raise _located(fault, names, packs, f"{name}: ") from None
    return Draft(request, _warnings(names, packs), whole=True)


def _request_for_packs(
    names: list[str], packs: list[dict[str, Any]], seats: int | None, fields: dict[str, Any]
) -> Draft:
    _tell_copies_apart(packs)
    players = sum(pack.get("scope") == "player" for pack in packs)
    seats = seats or min(max(players, 1), len(SEATS))
    request = {"version": 1, "layout": open_layout(seats).id, "packs": packs, **fields}
    try:
        read_request(encode_json(request))
    except Fault as fault:
        raise _located(fault, names, packs) from None
    return Draft(request, _warnings(names, packs), whole=False)


def _tell_copies_apart(packs: list[dict[str, Any]]) -> None:
    """Two players may well bring the same pack."""
    ids = [pack.get("id") for pack in packs]
    for index, given_id in enumerate(ids):
        if given_id and isinstance(given_id, str) and given_id in ids[:index]:
            spare = (f"{given_id}-{number}" for number in count(2))
            packs[index]["id"] = ids[index] = next(one for one in spare if one not in ids)


def _warnings(names: list[str], packs: list[Any]) -> list[str]:
    slips = (
        f"{name}: {slip}"
        for name, pack in zip(names, packs, strict=True)
        for slip in slips_in(pack)
    )
    return list(dict.fromkeys(slips))


def _located(fault: Fault, names: list[str], packs: list[Any], otherwise: str = "") -> Fault:
    """The fault in a pack, as its author would look for it."""
    details = fault.details or {}
    index, path = details.get("pack_index"), details.get("path")
    if index is None:
        return Fault(fault.code.lower(), otherwise + fault.message, details)
    root = f"packs[{index}]"
    message = fault.message.replace(root, "the pack", 1)
    if path:
        inside = path.removeprefix(root)
        holders = [one for one in things_in(packs[index]) if inside.startswith(one[0])]
        if holders:
            own_path, called, thing, shape = holders[-1]
            key = inside.removeprefix(own_path).lstrip(".") or "the pack"
            if "ref" in details:
                # That message names the holders too.
                complaint = re.sub(r"^ \(pack .*?['\"…]\) is ", " is ", fault.message[len(path) :])
            else:
                complaint = fault.message.removeprefix(path)
            message = f"{called}: {key}{complaint}" if called else key + complaint
            known = field_names(shape)
            for stray in [name for name in thing if name not in known][:1]:
                message += f" Also, {unknown_key(stray, known)}"
    return Fault(fault.code.lower(), f"{names[index]}: {message}", details)
