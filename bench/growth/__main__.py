"""`python -m bench.growth [PART]...`."""

import time
from collections.abc import Callable

import click
import msgspec

from bench import markdown, node
from bench.growth import lobby, play, storage
from bench.growth.section import Section
from bench.growth.sizes import SMALL, Sizes
from bench.processes import OUT, BenchError, clean_up_on_signals
from bench.setting import Setting, current_setting
from bench.targets import verdicts
from bench.window import busy_warning

PARTS: dict[str, Callable[[Sizes], Section]] = {
    "tables": play.tables,
    "spectators": play.spectators,
    "lobby": lobby.lobby,
    "start-up": storage.start_up,
    "history": storage.history,
    "crash": play.crash,
}


class Finding(msgspec.Struct):
    setting: Setting
    section: Section

    def markdown(self) -> str:
        section = self.section
        paragraphs = [markdown.table(section.heads, section.rows)]
        if section.targets:
            paragraphs.append(verdicts(section.targets))
        return "\n\n".join([*paragraphs, *busy_warning(section.windows), self.setting.sentence()])


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--small", is_flag=True, help="Tiny sizes, only to see that each part works.")
@click.option("--update-docs", is_flag=True, help="Put each part's tables in the docs.")
@click.option("--last", is_flag=True, help="Measure nothing: report each part's last run.")
def main(parts: tuple[str, ...], small: bool, update_docs: bool, last: bool) -> None:
    """Measure how Tableside's costs grow. With no part named, run them all."""
    if small and update_docs:
        raise click.UsageError("The docs take a run at full size.")
    clean_up_on_signals()
    if not last:
        node.install()
    failed = []
    for part in parts or PARTS:
        started = time.monotonic()
        try:
            text = _finding(part, small, last).markdown()
        except Exception as error:
            # The other parts take minutes, and do not depend on this one.
            click.echo(f"{part} failed: {error!r}", err=True)
            failed.append(part)
            continue
        click.echo(f"### {part}\n\n{text}\n")
        click.echo(f"{part}: {time.monotonic() - started:.0f} s", err=True)
        if update_docs:
            markdown.publish(part, text)
    if failed:
        raise BenchError(f"These parts failed: {', '.join(failed)}.")


def _finding(part: str, small: bool, last: bool) -> Finding:
    path = OUT / f"growth-{part}{'-small' if small else ''}.json"
    if last:
        if not path.exists():
            raise BenchError(f"There is no {path} yet.")
        return msgspec.json.decode(path.read_bytes(), type=Finding)
    finding = Finding(current_setting(), PARTS[part](SMALL if small else Sizes()))
    path.write_bytes(msgspec.json.format(msgspec.json.encode(finding)))
    return finding


if __name__ == "__main__":
    main()
