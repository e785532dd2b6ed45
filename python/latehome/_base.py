"""What the three kinds of environment share."""

import operator
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, TypedDict

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from latehome import _native

Floats = NDArray[np.float32]
Frame = NDArray[np.uint8]
Info = dict[str, Any]
FilePath = str | PathLike[str]

METADATA: Info = {"render_modes": ["rgb_array"], "render_fps": 10}


class Options(TypedDict, total=False):
    """What is played. All but `rivals` mean what the flags of `latehome-server simulate` do."""

    mode: Literal["race", "time-attack", "deathmatch", "flag"]
    teams: bool
    minutes: float | None
    map: FilePath | None
    preset: Literal["standard", "classic", "voyage"]
    length: Literal["short", "normal", "long"]
    difficulty: Literal["easy", "normal", "hard"]
    contact: bool
    weapons: bool
    rivals: Sequence[Literal["forward", "rookie", "careful", "ace"]] | None


@dataclass(frozen=True)
class State:
    """An environment at one moment, from `get_state`. It can be pickled, and used many times."""

    _batch: _native.Batch


class Base:
    """Holds the native state of `envs` episodes, each with `ships` learners."""

    render_mode: str | None

    def __init__(
        self,
        options: Options,
        render_mode: str | None,
        *,
        envs: int = 1,
        ships: int = 1,
        envs_per_course: int = 1,
        restarts: bool = False,
    ) -> None:
        known = Options.__annotations__
        for name in options.keys() - known.keys():
            raise TypeError(f"there is no option {name!r}: the options are {', '.join(known)}")
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
        if isinstance(options.get("rivals"), str):
            raise TypeError("rivals must be a list of names, such as ['rookie']")
        path = options.get("map")
        settings = {
            "keys": options,
            "rivals": options.get("rivals"),
            "map": None if path is None else _native.map_text(path),
            "envs": envs,
            "ships": ships,
            "envs_per_course": envs_per_course,
            "restarts": restarts,
        }
        self.render_mode = render_mode
        try:
            self._batch = _native.Batch(settings)
        except TypeError as error:
            # pyo3's own message names only a field. Its cause names the option, and what is wrong.
            raise TypeError(f"{error.__cause__} ({error})") from None

    def get_state(self) -> State:
        """Everything that decides what later steps and resets give."""
        return State(self._batch.copy())

    def set_state(self, state: State) -> None:
        """Returns to `state`, which is from an environment made with the same arguments."""
        if not self._batch.has_settings_of(state._batch):
            raise ValueError("that state is from an environment made with other arguments")
        self._batch = state._batch.copy()

    def _spaces(self) -> tuple["Box[np.float32]", "Box[np.float32]"]:
        """One ship's observations and actions."""
        seen = Box(-_native.LIMIT, _native.LIMIT, (self._batch.observation_size,), np.float32)
        return seen, Box(-1, 1, (self._batch.action_size,), np.float32)

    def _reset(
        self, seeds: Sequence[int | None], threads: _native.Threads | None = None
    ) -> tuple[Floats, dict[str, NDArray[Any]]]:
        """The observations, and the columns of the infos."""
        for seed in seeds:
            if seed is not None and not 0 <= seed < 2**53:
                raise ValueError(f"a seed must be at least 0 and below 2**53, not {seed}")
        observations, columns = self._batch.reset(seeds, secrets.randbits(53), threads)
        del columns["reward"], columns["terminated"], columns["truncated"]
        return observations, columns


def as_actions(actions: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """`actions` as the native code takes them. An array that is so already is not copied."""
    array = np.ascontiguousarray(actions, np.float32)
    if array.shape != shape:
        raise ValueError(f"expected actions of shape {shape}, but got {array.shape}")
    return array


def positive(name: str, count: int) -> int:
    """`count`, if it is a whole number above 0."""
    if operator.index(count) < 1:
        raise ValueError(f"{name} must be at least 1, not {count}")
    return count
