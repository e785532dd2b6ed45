"""The environment for PettingZoo."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
import pettingzoo
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from latehome._base import (
    METADATA,
    Base,
    FilePath,
    Floats,
    Frame,
    Info,
    Options,
    State,
    as_actions,
    positive,
)


class ParallelEnv(Base, pettingzoo.ParallelEnv[str, Floats, Floats]):
    """One race or match, whose agents are `ship_0`, `ship_1` and so on."""

    metadata = {**METADATA, "name": "latehome_v0"}

    def __init__(
        self, ships: int = 2, *, render_mode: str | None = None, **options: Unpack[Options]
    ) -> None:
        super().__init__(options, render_mode, ships=positive("ships", ships))
        self._rows = {f"ship_{row}": row for row in range(ships)}
        self.possible_agents = list(self._rows)
        self.agents = []
        self._agents_spaces = {agent: self._spaces() for agent in self._rows}

    def observation_space(self, agent: str) -> "Box[np.float32]":
        return self._agents_spaces[agent][0]

    def action_space(self, agent: str) -> "Box[np.float32]":
        return self._agents_spaces[agent][1]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Floats], dict[str, Info]]:
        """Starts on the course of `seed`, or with none, on the next that the last seed leads to."""
        observations, columns = self._reset([seed])
        self.agents = list(self._rows)
        return self._by_agent(observations), self._infos(columns)

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[
        dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
    ]:
        """Holds each agent's action for 5 ticks. Those whose episodes end leave `agents`.

        With no agent left, a step with no actions gives nothing. SuperSuit's `black_death` takes
        one, to learn that the episode is over.
        """
        if not self.agents and not actions:
            return {}, {}, {}, {}, {}
        if not self.agents:
            raise ResetNeeded("no agent is flying: call reset() first")
        rows = np.zeros((len(self._rows), self._batch.action_size), np.float32)
        for agent in self.agents:
            if agent not in actions:
                raise ValueError(f"there is no action for {agent}")
            rows[self._rows[agent]] = as_actions(actions[agent], rows.shape[1:])
        observations, columns = self._batch.step(rows)
        rewards, terminated, truncated = (
            self._by_agent(columns.pop(name).tolist())
            for name in ("reward", "terminated", "truncated")
        )
        step = self._by_agent(observations), rewards, terminated, truncated, self._infos(columns)
        self.agents = [name for name in self.agents if not (terminated[name] or truncated[name])]
        return step

    def render(self) -> Frame | None:
        """The first ship that is still flying, from overhead, if `render_mode` is "rgb_array"."""
        ship = self._rows[self.agents[0]] if self.agents else 0
        return self._batch.render(0, ship) if self.render_mode else None

    def save_replay(self, path: FilePath) -> None:
        """Writes the episode so far as a replay."""
        self._batch.save_replay(path, 0)

    def set_state(self, state: State) -> None:
        """Returns to `state`, which is from an environment made with the same arguments."""
        super().set_state(state)
        self.agents = [self.possible_agents[row] for row in self._batch.still_flying(0)]

    def _by_agent(self, rows: Any) -> dict[str, Any]:
        return {agent: rows[self._rows[agent]] for agent in self.agents}

    def _infos(self, columns: dict[str, NDArray[Any]]) -> dict[str, Info]:
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return self._by_agent([dict(zip(columns, row, strict=True)) for row in rows])


def parallel_env(
    ships: int = 2, *, render_mode: str | None = None, **options: Unpack[Options]
) -> ParallelEnv:
    """A race or match for PettingZoo, with an agent for each of `ships`."""
    return ParallelEnv(ships, render_mode=render_mode, **options)
