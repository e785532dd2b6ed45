"""Steps a second of the Python environments, beside EnvPool's LunarLander. It needs Linux.

    pip install ./python envpool
    python tests/benches/environments.py [one-core] [all-cores] [survey]

It fails if it misses a target. docs/figures.md has the method.
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import envpool
import gymnasium
import latehome
import numpy as np

ENVS = 1024
HAS_AVX_512 = "avx512f" in Path("/proc/cpuinfo").read_text()
TIMES_ENVPOOL = 30 if HAS_AVX_512 else 20
TIMES_ENVPOOL_WITH_A_COURSE_EACH = 10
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
    ours, *theirs, alone = rates(steps, time.process_time).values()
    os.sched_setaffinity(0, cores)
    in_heats = meets("over EnvPool's better figure", ours / max(theirs), TIMES_ENVPOOL)
    each = meets("with a course to each", alone / max(theirs), TIMES_ENVPOOL_WITH_A_COURSE_EACH)
    return in_heats and each


def all_cores() -> bool:
    cores = len(os.sched_getaffinity(0))
    print("Steps a second of real time")
    steps = {"1 thread": racing(ENVS), f"{cores} threads": racing(ENVS, cores)}
    alone, together = rates(steps, time.perf_counter).values()
    return meets("the speed-up", together / alone, SHARE_OF_LINEAR * cores)


def single(options: dict[str, Any], _: int) -> Step:
    env = latehome.Env(**options)
    env.reset(seed=5000)
    action = np.full(env.action_space.shape or (), 0.6, np.float32)

    def step() -> int:
        if any(env.step(action)[2:4]):
            env.reset()
        return 1

    return step


def vector(options: dict[str, Any], scale: int) -> Step:
    envs = latehome.VectorEnv(16 * scale, threads=1, **options)
    envs.reset(seed=5000)
    actions = np.full(envs.action_space.shape or (), 0.6, np.float32)
    return lambda: len(envs.step(actions)[0])


def parallel(options: dict[str, Any], scale: int) -> Step:
    race = latehome.parallel_env(ships=2 * scale, **options)
    race.reset(seed=5000)
    action = np.full(race.action_space(race.agents[0]).shape or (), 0.6, np.float32)

    def step() -> int:
        if not race.agents:
            race.reset()
        return len(race.step(dict.fromkeys(race.agents, action))[0])

    return step


def microseconds(step: Step) -> float:
    """What one ship's step takes."""
    moved, start = 0, time.process_time()
    while (taken := time.process_time() - start) < SECONDS / 2:
        moved += step()
    return 1e6 * taken / moved


def survey() -> bool:
    """Each kind of environment in each contest. Ten times the ships mustn't cost more for each."""
    contests: dict[str, dict[str, Any]] = {
        "race": {},
        "voyage": {"preset": "voyage"},
        "race, 3 rookies": {"rivals": ["rookie"] * 3},
        "race with weapons": {"weapons": True},
        "time attack": {"mode": "time-attack"},
        "deathmatch": {"mode": "deathmatch"},
        "deathmatch, 5 rookies": {"mode": "deathmatch", "rivals": ["rookie"] * 5},
        "flag": {"mode": "flag"},
    }
    kinds = [(single, 1), (vector, 1), (vector, 10), (parallel, 1), (parallel, 10)]
    print("Microseconds for a ship's step: single; vectors of 16 and 160; parallel with 2 and 20")
    growths = []
    for name, options in contests.items():
        costs = [microseconds(make(options, scale)) for make, scale in kinds]
        print(f"  {name:<24}" + "".join(f"{cost:>9.1f}" for cost in costs), flush=True)
        growths += [costs[1] / costs[2], costs[3] / costs[4]]
    return meets("the worst rate with ten times the ships, over the usual", min(growths), 2 / 3)


if __name__ == "__main__":
    parts = {"one-core": one_core, "all-cores": all_cores, "survey": survey}
    verdicts = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(verdicts))
