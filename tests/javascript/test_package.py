"""The packed client, as a TypeScript project outside the checkout uses it."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMPILER_OPTIONS = {
    "strict": True,
    "noUncheckedIndexedAccess": True,
    "exactOptionalPropertyTypes": True,
    "module": "nodenext",
    "target": "es2022",
}
# It kills the test's server in mid-game, and says what it sees of the restart.
WATCHER = """
declare const process: { kill(pid: number, signal: string): void };
client.on("status", (status) => console.log(status));
table.on("change", ({ view, before }) => {
  if (before && view.seq < before.seq) throw new Error("A change was lost.");
  if (view.seq === 30 && before?.seq === 29) process.kill(SERVER_PID, "SIGKILL");
});
// @ts-expect-error An action has a type.
() => table.act({ bid: 3 });
"""


def run(*command, cwd, check=True):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


@pytest.fixture
def project(tmp_path, node):
    if not shutil.which("npm"):
        pytest.skip("npm is not on PATH.")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "tsconfig.json").write_text(json.dumps({"compilerOptions": COMPILER_OPTIONS}))
    install = ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline", "--fetch-retries=0"]
    if run(*install, "--fetch-timeout=20000", "typescript@7", cwd=tmp_path, check=False).returncode:
        pytest.skip("TypeScript cannot be had from the npm registry.")
    packed = run("npm", "pack", ROOT / "realtime/web/client", cwd=tmp_path).stdout.strip()
    run(*install, f"./{packed}", cwd=tmp_path)
    return tmp_path


def test_the_manuals_example_compiles_strictly_and_plays_through_a_restart(project, site, node):
    example = re.search(r"```ts\n(.*?)```", (ROOT / "docs/javascript.md").read_text(), re.S)[1]
    assert len(example.splitlines()) <= 15
    program = example.replace("http://127.0.0.1:3000", site.url)
    program = program.replace('"spades"', '"spades", { settings: { maxHands: 2 } }')
    watcher = WATCHER.replace("SERVER_PID", str(site.pid))
    (project / "play.ts").write_text(program.replace("for await", f"{watcher}for await"))
    run(project / "node_modules/.bin/tsc", cwd=project)

    with subprocess.Popen([*node, "play.js"], cwd=project, stdout=subprocess.PIPE, text=True) as js:
        try:
            assert [js.stdout.readline(), js.stdout.readline()] == ["open\n", "lost\n"]
            site.restart()
            said = js.communicate(timeout=150)[0]
        finally:
            js.kill()
    assert js.returncode == 0
    assert re.fullmatch(r"open\nWinners: \[ '\w+', '\w+' \]\nidle\n", said)
