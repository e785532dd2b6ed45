"""Steps a second of the Python environments, beside EnvPool's LunarLander. It needs Linux.

    pip install ./python envpool
    python tests/benches/environments.py

It fails if it misses a target. docs/figures.md has the method.
"""

import os
import sys
import time
from collections.abc import Callable

import envpool
import gymnasium
import numpy as np

ENVS = 1024
TIMES_ENVPOOL = 20
SHARE_OF_LINEAR = 0.75
# Enough steps for episodes to have drifted out of step with each other, as they do in training.
WARM_UP = 2500
ROUNDS = 5
SECONDS = 1.0

Step = Callable[[], int]
"""Takes a step, and gives how many environments it moved."""


def racing(envs: int, threads: int = 1) -> Step:
    """Ships that head for Earth with noisy thrust, as a policy does early in its training."""
    env = gymnasium.make_vec("latehome:LateHome-v0", envs, threads=threads)
    shape = (61, envs, *(env.single_action_space.shape or ()))
    actions = np.random.default_rng(0).uniform(-1, 1, shape).astype(np.float32)
    actions[..., 0] += 0.5
    _, info = env.reset(seed=0)
    idle, turn = info["waiting"], 0

    def step() -> int:
        nonlocal idle, turn
        moved, turn = envs - int(np.count_nonzero(idle)), turn + 1
        _, _, terminated, truncated, info = env.step(actions[turn % len(actions)])
        idle = terminated | truncated | info["waiting"]
        return moved

    for _ in range(WARM_UP):
        step()
    return step


def landing(envs: int) -> Step:
    env = envpool.make_gymnasium("LunarLander-v3", num_envs=envs, num_threads=1, seed=0)
    random = np.random.default_rng(0)
    env.reset()

    def step() -> int:
        env.step(random.integers(4, size=envs, dtype=np.int32))
        return envs

    return step


def rates(steps: dict[str, Step], clock: Callable[[], float]) -> dict[str, float]:
    """The median steps a second of each. They take turns, so that all meet the same conditions."""
    rounds: dict[str, list[float]] = {name: [] for name in steps}
    for _ in range(ROUNDS):
        for name, step in steps.items():
            moved, start = 0, clock()
            while (taken := clock() - start) < SECONDS:
                moved += step()
            rounds[name].append(moved / taken)
    medians = {name: float(np.median(each)) for name, each in rounds.items()}
    for name, rate in medians.items():
        print(f"  {name:<40}{rate:>12,.0f}", flush=True)
    return medians


def meets(what: str, figure: float, target: float) -> bool:
    print(
        f"  {what}: {figure:.2f}, for a target of {target}{'' if figure >= target else ': MISSED'}"
    )
    return figure >= target


def one_core() -> bool:
    print("Steps a second of CPU time, on one core")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    steps = {
        "Late Home": racing(ENVS),
        "EnvPool's LunarLander": landing(ENVS),
        "EnvPool's LunarLander, 256 of them": landing(256),
        "Late Home, a course to each": racing(64),
    }
    ours, *theirs, _ = rates(steps, time.process_time).values()
    os.sched_setaffinity(0, cores)
    return meets("over EnvPool's better figure", ours / max(theirs), TIMES_ENVPOOL)


def all_cores() -> bool:
    cores = len(os.sched_getaffinity(0))
    print("Steps a second of real time")
    steps = {"1 thread": racing(ENVS), f"{cores} threads": racing(ENVS, cores)}
    alone, together = rates(steps, time.perf_counter).values()
    return meets("the speed-up", together / alone, SHARE_OF_LINEAR * cores)


if __name__ == "__main__":
    parts = {"one-core": one_core, "all-cores": all_cores}
    verdicts = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(verdicts))
