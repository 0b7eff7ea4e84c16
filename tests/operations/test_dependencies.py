"""Installing the server needs no compiler."""

import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
# Add a name only once `make wheels` passes with it.
HAVE_WHEELS_EVERYWHERE = {
    "argon2-cffi-bindings",
    "cffi",
    "charset-normalizer",
    "cryptography",
    "markupsafe",
    "msgspec",
    "openskill",
    "protobuf",
    "psutil",
    "websockets",
    "zstandard",
}


def needed_by(requirements, extras=()):
    for wanted in map(Requirement, requirements):
        if not wanted.marker or any(wanted.marker.evaluate({"extra": x}) for x in ("", *extras)):
            yield canonicalize_name(wanted.name)
            yield from needed_by(distribution(wanted.name).requires or (), wanted.extras)


def test_every_compiled_dependency_is_known_to_have_wheels():
    names = set(needed_by(PROJECT["dependencies"]))
    compiled = {name for name in names if "-none-any" not in distribution(name).read_text("WHEEL")}
    assert "msgspec" in compiled
    assert compiled <= HAVE_WHEELS_EVERYWHERE
