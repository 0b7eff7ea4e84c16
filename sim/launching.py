"""How the simulator starts processes of its own."""

import sys
from pathlib import Path


def python_command(module: str, *arguments: str) -> list[str]:
    """Run a module of this very copy of Tableside, whatever the working folder holds."""
    root = str(Path(__file__).parent.parent)
    run = (
        f"import runpy, sys; sys.path[0] = {root!r}; runpy.run_module({module!r}, {{}}, '__main__')"
    )
    return [sys.executable, "-c", run, *arguments]
