"""Late Home, a race under general relativity, as environments for reinforcement learning.

    env = gymnasium.make("latehome:LateHome-v0")
    envs = gymnasium.make_vec("latehome:LateHome-v0", num_envs=1024)
    race = latehome.parallel_env(ships=4)

The reference is docs/python.md, in the game's repository.
"""

import gymnasium

from latehome._base import Options, State
from latehome._bot import run_bot
from latehome._gymnasium import Env, VectorEnv
from latehome._pettingzoo import ParallelEnv, parallel_env
from latehome._replay import Replay, read_replay

__all__ = [
    "Env",
    "Options",
    "ParallelEnv",
    "Replay",
    "State",
    "VectorEnv",
    "parallel_env",
    "read_replay",
    "run_bot",
]

gymnasium.register("LateHome-v0", "latehome:Env", vector_entry_point="latehome:VectorEnv")
