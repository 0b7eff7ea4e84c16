"""Routes that say what is running."""

from realtime.api.routing import Routes, Shape
from realtime.runtime.context import Runtime

routes = Routes("Server")


class Health(Shape):
    ok: bool


class BuildInfo(Shape):
    commit_short: str | None


@routes.get("/healthz")
def health() -> Health:
    """Answers once the server has loaded its data, and while its commits go through."""
    return Health(ok=True)


@routes.get("/api/build-info")
def build_info(runtime: Runtime) -> BuildInfo:
    """The commit that this server was built from, if the operator has said."""
    commit = runtime.config.commit
    return BuildInfo(commit[:7] if commit else None)
