"""The environments for Gymnasium."""

import os
from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from latehome import _native
from latehome._base import (
    METADATA,
    Base,
    FilePath,
    Floats,
    Frame,
    Info,
    Options,
    as_actions,
    positive,
)

# With fewer environments than this, sharing courses or using threads gains little.
MANY = 128


class Env(Base, gymnasium.Env[Floats, Floats]):
    """One ship to fly: `gymnasium.make("latehome:LateHome-v0")`."""

    metadata = METADATA

    def __init__(self, *, render_mode: str | None = None, **options: Unpack[Options]) -> None:
        super().__init__(options, render_mode)
        self.observation_space, self.action_space = self._spaces()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """Starts on the course of `seed`, or with none, on the next that the last seed leads to."""
        observations, columns = self._reset([seed])
        super().reset(seed=None if seed is None else int(seed))
        return observations[0], {name: column.item() for name, column in columns.items()}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Info]:
        """Holds `action` for 5 ticks."""
        actions = as_actions(action, (self._batch.action_size,))[np.newaxis]
        observations, columns = self._batch.step(actions)
        info = {name: column.item() for name, column in columns.items()}
        return (
            observations[0],
            info.pop("reward"),
            info.pop("terminated"),
            info.pop("truncated"),
            info,
        )

    def render(self) -> Frame | None:
        """The ship from overhead, if `render_mode` is "rgb_array"."""
        return self._batch.render(0) if self.render_mode else None

    def save_replay(self, path: FilePath) -> None:
        """Writes the episode so far as a replay."""
        self._batch.save_replay(path, 0)


class VectorEnv(Base, gymnasium.vector.VectorEnv[Floats, Floats, NDArray[Any]]):
    """Many at once, in native code: `gymnasium.make_vec("latehome:LateHome-v0", num_envs=1024)`.

    Environments fly in heats of `envs_per_course`, which share a course. When an episode ends, the
    next step starts another, whose ship waits on the start line until its heat is full.
    """

    metadata = {**METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        *,
        envs_per_course: int | None = None,
        threads: int | None = None,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        self.num_envs = positive("num_envs", num_envs)
        if envs_per_course is None:
            envs_per_course = 1 if num_envs < MANY else min(num_envs // 16, 64)
        if threads is None:
            threads = 1 if num_envs < MANY else min(cores(), num_envs // 64)
        heat = positive("envs_per_course", envs_per_course)
        super().__init__(options, render_mode, envs=num_envs, envs_per_course=heat, restarts=True)
        self._threads = _native.Threads(threads) if positive("threads", threads) > 1 else None
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """Starts every environment. With one `seed`, environment i takes `seed + i`."""
        if options and "reset_mask" in options:
            raise ValueError("reset_mask is not supported: episodes restart by themselves")
        if isinstance(seed, int | np.integer):
            observations, columns = self._reset(range(seed, seed + self.num_envs), self._threads)
            super().reset(seed=int(seed))
        else:
            seeds = [None] * self.num_envs if seed is None else seed
            observations, columns = self._reset(seeds, self._threads)
        return observations, self._infos(columns)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Floats, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]:
        """Holds each of `actions` for 5 ticks."""
        actions = as_actions(actions, (self.num_envs, self._batch.action_size))
        observations, columns = self._batch.step(actions, self._threads)
        return (
            observations,
            columns.pop("reward"),
            columns.pop("terminated"),
            columns.pop("truncated"),
            self._infos(columns),
        )

    def render(self) -> tuple[Frame, ...] | None:
        """A picture of each environment, if `render_mode` is "rgb_array"."""
        return tuple(map(self._batch.render, range(self.num_envs))) if self.render_mode else None

    def save_replay(self, path: FilePath, index: int) -> None:
        """Writes the episode so far of environment `index` as a replay."""
        self._batch.save_replay(path, range(self.num_envs)[index])

    def _infos(self, columns: dict[str, NDArray[Any]]) -> Info:
        """Gymnasium pairs each column with a mask of the environments that have it."""
        masks = np.ones((len(columns), self.num_envs), np.bool_)
        return columns | {f"_{name}": mask for name, mask in zip(columns, masks, strict=True)}


def cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
