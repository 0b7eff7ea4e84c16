"""Training: each game as a PettingZoo environment, and a trained policy as a bot."""

from importlib.util import find_spec

if not all(map(find_spec, ("numpy", "gymnasium", "pettingzoo"))):
    raise ImportError('Training needs the extra rl. In a clone, run: pip install ".[rl]"')

from realtime.env.bot import as_bot
from realtime.env.making import make
from realtime.env.table_env import TableEnv

__all__ = ["TableEnv", "as_bot", "make"]
