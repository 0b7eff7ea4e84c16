"""What an operator can set. `cli.py` fills it from flags and the environment."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from realtime.runtime.place import DatabaseUrl


@dataclass(frozen=True, kw_only=True)
class Config:
    host: str = "127.0.0.1"
    port: int = 3000
    data_dir: Path = Path("data")
    # With this, the data folder is not used.
    database_url: DatabaseUrl | None = None
    take_over: bool = False
    backup_dir: Path | None = None
    backup_hours: float = 24.0
    backups_kept: int = 7
    public_url: str | None = None
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    rate_limits: bool = True
    # "time" or "space", for `sim neighbours` to show what each kind of fair share is for.
    unshared: str | None = None
    history_bytes: int = 2048 * 1024 * 1024
    tick_seconds: float = 0.03
    hand_pause_seconds: float = 2.0
    game_files: tuple[Path, ...] = ()
    # Restart when one of those files changes.
    dev: bool = False
    web_root: Path | None = None
    test_mode: bool = False
    commit: str | None = None
    admin_token: str | None = field(default=None, repr=False)
    smtp_url: str | None = field(default=None, repr=False)
    mail_from: str | None = None
    jwks_url: str | None = None
    jwt_issuer: str | None = None
    jwt_audience: str | None = None
    tabletop_client_url: str | None = None
