"""Trains a racer with Stable-Baselines3's PPO, for bot.py to fly.

It prints its learning curve as CSV: the decisions so far, and how its latest races went. Each
training gets a file of its own: trained-1.npz, trained-2.npz, and so on.
"""

import sys
from typing import Any

import latehome
import numpy as np
import torch
from bot import BODIES, OWN, THRUSTS, save
from gymnasium.spaces import Discrete
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv

DECISIONS = 16_000_000
HOLD = 4  # Steps to a decision. One step's thrust does too little to be told from chance.
CRASH_PENALTY = 0.5  # A crash costs time too, but mostly long afterwards.
ENVS = 512
RACES_A_LINE = 4000
SEED = 1_000_000  # Far from the seeds on which the bot is tried.


class Races(VecEnv):
    """Late Home's vector environment, as Stable-Baselines3 wants it."""

    def __init__(self) -> None:
        self.envs = latehome.VectorEnv(ENVS, envs_per_course=16, threads=1)
        self.decisions = 0
        self.results: list[tuple[float, int]] = []
        super().__init__(ENVS, self.envs.single_observation_space, Discrete(len(THRUSTS)))

    def reset(self) -> Any:
        seen, info = self.envs.reset(seed=SEED)
        self.crashes = info["crashes"]
        return seen

    def step_async(self, actions: Any) -> None:
        self.actions = THRUSTS[actions]

    def step_wait(self) -> Any:
        rewards, ended = np.zeros(ENVS), np.zeros(ENVS, bool)
        infos: list[dict[str, Any]] = [{} for _ in range(ENVS)]
        for _ in range(HOLD):
            seen, reward, terminated, truncated, info = self.envs.step(self.actions)
            rewards += ~ended * (reward - CRASH_PENALTY * (info["crashes"] > self.crashes))
            self.crashes = info["crashes"]
            for i in (terminated | truncated).nonzero()[0]:
                ended[i] = True
                infos[i] = {"terminal_observation": seen[i], "TimeLimit.truncated": truncated[i]}
                self.results.append((info["seconds"][i], info["crashes"][i]))
        self.decisions += ENVS
        if len(self.results) >= RACES_A_LINE:
            seconds, crashes = np.mean(self.results, axis=0)
            print(f"{self.decisions},{seconds:.1f},{crashes:.2f}", flush=True)
            self.results.clear()
        return seen, rewards, ended, infos

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name)] * ENVS

    def unused(self, *arguments: Any, **keywords: Any) -> Any:
        raise NotImplementedError

    close = env_is_wrapped = env_method = set_attr = unused


class Eyes(BaseFeaturesExtractor):
    """Puts every body through one small network, so that what it learns of one holds for all."""

    def __init__(self, space: Any) -> None:
        super().__init__(space, features_dim=OWN.stop + 32)
        self.first, self.second = torch.nn.Linear(10, 32), torch.nn.Linear(32, 32)

    def forward(self, seen: Any) -> Any:
        bodies = seen[:, BODIES].reshape(-1, 6, 10)
        each = self.second(self.first(4 * bodies).relu()).relu() * (bodies[..., :1] > 0)
        return torch.cat([seen[:, OWN], each.sum(dim=1)], dim=1)


def main() -> None:
    torch.set_num_threads(1)  # A network this small gains little from more.
    model = PPO(
        "MlpPolicy",
        Races(),
        learning_rate=lambda left: 2e-3 * left,
        n_steps=64,
        batch_size=1024,
        n_epochs=2,
        gamma=0.98,
        gae_lambda=0.9,
        ent_coef=0.005,
        policy_kwargs={"features_extractor_class": Eyes, "net_arch": [64, 64]},
        seed=SEED,
        device="cpu",
    )
    print("decisions,mean_seconds,mean_crashes")
    policy = model.learn(DECISIONS).policy
    layers = policy.features_extractor, policy.mlp_extractor.policy_net, policy.action_net
    name = save([each.numpy() for it in layers for each in it.state_dict().values()])
    print(f"Wrote {name}, which bot.py now flies", file=sys.stderr)


if __name__ == "__main__":
    main()
