"""The guide at /llms.txt: a template, filled from what the routes themselves use."""

from importlib.resources import files
from string import Template

from realtime.tabletop import limits
from realtime.tabletop.composing import RADII
from realtime.tabletop.errors import CATALOGUE
from realtime.tabletop.layouts import FELT_TOP, LAYOUTS, SEATS, Layout, bounds_in_words
from realtime.tabletop.names import NAME_PATTERN


def guide(base_url: str) -> str:
    template = Template(files(__package__).joinpath("guide.md").read_text(encoding="utf-8"))
    errors = (f"| {kind.status} | `{code}` | {kind.when} |" for code, kind in CATALOGUE.items())
    return template.substitute(
        vars(limits),
        base=base_url,
        layouts="\n\n".join(_describe(layout) for layout in LAYOUTS.values()),
        errors="\n".join(errors),
        bounds=bounds_in_words(),
        felt_top=FELT_TOP,
        name_pattern=NAME_PATTERN,
        radii=", ".join(f"{kind} {radius}" for kind, radius in RADII.items()),
        yaws=", ".join(f"seat {number} {seat.yaw}" for number, seat in enumerate(SEATS)),
    )


def _describe(layout: Layout) -> str:
    names = [slot.name for slot in layout.slots]
    rows = [layout.row(seat, names) for seat in range(layout.seats)]
    lines = [
        f"### `{layout.id}`\n\n{layout.description} Seats: {layout.seats}.\n",
        "| Slot | Required | Dealt | [x, z] for each seat | For |",
        "|---|---|---|---|---|",
    ]
    for slot in layout.slots:
        spots = ", ".join(f"[{row[slot.name][0]:g}, {row[slot.name][2]:g}]" for row in rows)
        required = "yes" if slot.required else "no"
        dealt = "face up" if slot.face_up else "face down"
        lines.append(f"| `{slot.name}` | {required} | {dealt} | {spots} | {slot.description} |")
    return "\n".join(lines)
