"""Trains a racer with Stable-Baselines3's PPO, for bot.py to fly.

It prints its learning curve as CSV: the decisions so far, and how its latest races went. Each
training gets a file of its own: trained-1.npz, trained-2.npz, and so on.
"""

import argparse
import sys
from typing import Any

import latehome
import numpy as np
import torch
from bot import HOLD, save
from forecast import CRUISE, FEATURES, MANOEUVRES, actions, forecast
from gymnasium.spaces import Box, Discrete
from stable_baselines3 import PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnv
from torch import nn

CRASH_PENALTY = 0.5  # A crash costs time too, but mostly long afterwards.
ENVS = 512
RACES_A_LINE = 1000
FIRST_COURSE = 1_000_000  # Far from the seeds on which the bot is tried.


class Races(VecEnv):
    """Late Home's vector environment, seen through the forecast, as Stable-Baselines3 wants it."""

    def __init__(self, seed: int) -> None:
        self.envs = latehome.VectorEnv(ENVS, envs_per_course=8, threads=1)
        self.first_course = FIRST_COURSE + ENVS * seed
        self.decisions = 0
        self.results: list[tuple[float, int]] = []
        super().__init__(ENVS, Box(-10, 10, (MANOEUVRES, FEATURES)), Discrete(MANOEUVRES))

    def reset(self) -> Any:
        self.seen, info = self.envs.reset(seed=self.first_course)
        self.crashes = info["crashes"]
        return forecast(self.seen, self.seen)

    def step_async(self, manoeuvres: Any) -> None:
        self.manoeuvres = manoeuvres

    def step_wait(self) -> Any:
        rewards, ended = np.zeros(ENVS), np.zeros(ENVS, bool)
        for _ in range(HOLD):
            before, controls = self.seen, actions(self.seen, self.manoeuvres)
            self.seen, reward, terminated, truncated, info = self.envs.step(controls)
            rewards += ~ended * (reward - CRASH_PENALTY * (info["crashes"] > self.crashes))
            self.crashes, ending = info["crashes"], terminated | truncated
            self.results += zip(info["seconds"][ending], self.crashes[ending], strict=True)
            ended |= ending
        self.decisions += ENVS
        if len(self.results) >= RACES_A_LINE:
            seconds, crashes = np.mean(self.results, axis=0)
            print(f"{self.decisions},{seconds:.1f},{crashes:.2f}", flush=True)
            self.results.clear()
        return forecast(self.seen, before), rewards, ended, [{}] * ENVS

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name)] * ENVS

    def unused(self, *arguments: Any, **keywords: Any) -> Any:
        raise NotImplementedError

    close = env_is_wrapped = env_method = set_attr = unused


def layers(inputs: int, width: int) -> list[Any]:
    return [nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()]


class Judge(nn.Module):
    """One small network scores every manoeuvre, so that what it learns of one holds for all.

    Only training needs the critic, which sees cruising, and the most that any manoeuvre offers.
    """

    latent_dim_pi, latent_dim_vf = MANOEUVRES, 64

    def __init__(self) -> None:
        super().__init__()
        self.actor = nn.Sequential(*layers(FEATURES, 32), nn.Linear(32, 1))
        self.critic = nn.Sequential(*layers(2 * FEATURES, self.latent_dim_vf))

    def forward_actor(self, features: Any) -> Any:
        return self.actor(features.view(-1, FEATURES)).view(-1, MANOEUVRES)

    def forward_critic(self, features: Any) -> Any:
        each = features.view(-1, MANOEUVRES, FEATURES)
        return self.critic(torch.cat([each[:, CRUISE], each.amax(dim=1)], dim=1))

    def forward(self, features: Any) -> Any:
        return self.forward_actor(features), self.forward_critic(features)


class Policy(ActorCriticPolicy):
    """Takes the judge's scores as its logits."""

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = Judge()

    def _build(self, lr_schedule: Any) -> None:
        super()._build(lr_schedule)
        self.action_net = nn.Identity()
        self.init_weights(self.mlp_extractor.actor[-1], gain=0.01)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="decides the courses and the luck")
    parser.add_argument("--decisions", type=int, default=3_000_000, help="how long to train for")
    options = parser.parse_args()

    torch.set_num_threads(1)  # A network this small gains little from more.
    model = PPO(
        Policy,
        Races(options.seed),
        learning_rate=lambda left: 3e-3 * left,
        n_steps=32,
        batch_size=1024,
        n_epochs=2,
        gamma=0.98,
        gae_lambda=0.9,
        ent_coef=0.003,
        seed=options.seed,
        device="cpu",
    )
    print("decisions,mean_seconds,mean_crashes")
    actor = model.learn(options.decisions).policy.mlp_extractor.actor
    name = save([each.numpy() for each in actor.state_dict().values()])
    print(f"Wrote {name}, which bot.py now flies", file=sys.stderr)


if __name__ == "__main__":
    main()
