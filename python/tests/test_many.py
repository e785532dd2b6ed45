"""Many environments at once, and many agents in one race."""

import pickle
import sys
import threading

import gymnasium
import latehome
import numpy as np
import pytest
from flying import COAST, CONTESTS, FORWARD, name_of, wobble
from gymnasium.utils.env_checker import data_equivalence

# Episodes here are short, and of many lengths.
BRIEF = {"length": "short", "preset": "classic", "difficulty": "hard"}


def fly(envs, observations, count):
    steps = []
    for _ in range(count):
        steps.append(envs.step(np.array([wobble(each) for each in observations])))
        observations = steps[-1][0]
    return steps


@pytest.mark.parametrize("options", [BRIEF, *CONTESTS[3:]], ids=name_of)
def test_a_few_native_environments_give_just_what_a_loop_over_single_ones_does(options):
    runs = []
    for mode in ("vector_entry_point", "sync"):
        envs = gymnasium.make_vec("latehome:LateHome-v0", 3, mode, **options)
        steps = fly(envs, envs.reset(seed=9)[0], 700)
        runs.append([(*step[:4], step[4]["seed"], step[4]["seconds"]) for step in steps])
    assert data_equivalence(*runs, exact=True)


def test_each_episode_in_a_heat_is_one_that_a_single_environment_would_fly():
    envs = latehome.VectorEnv(10, envs_per_course=4, **BRIEF)
    singles = [latehome.Env(**BRIEF) for _ in range(10)]
    seen, info = envs.reset(seed=20)
    assert info["seed"].tolist() == [20] * 4 + [24] * 4 + [28] * 2
    random, ends, waits = np.random.default_rng(0), 0, 0
    idle, ended = np.ones(10, bool), np.zeros(10, bool)
    for _ in range(1000):
        for env in (idle & ~info["waiting"]).nonzero()[0]:
            assert np.array_equal(singles[env].reset(seed=info["seed"][env])[0], seen[env])
        assert info["waiting"].sum() < 4
        assert not seen[info["waiting"], 3].any()
        idle = ended | info["waiting"]
        actions = random.uniform(-1, 1, (10, 3)) + [0.5, 0, 0]
        seen, rewards, terminated, truncated, info = envs.step(actions)
        for env in (~idle).nonzero()[0]:
            step = seen[env], float(rewards[env]), bool(terminated[env]), bool(truncated[env])
            assert data_equivalence(singles[env].step(actions[env])[:4], step, exact=True)
        assert not rewards[idle].any()
        ended = terminated | truncated
        ends, waits = ends + terminated.sum(), waits + info["waiting"].sum()
    assert ends > 20
    assert waits > 0


def test_threads_and_pickling_change_nothing():
    alone, shared = (latehome.VectorEnv(10, envs_per_course=4, threads=n, **BRIEF) for n in (1, 3))
    alone.reset(seed=1)
    shared.reset(seed=1)
    noise = np.random.default_rng(0).uniform(-1, 1, (600, 10, 3)) + [0.5, 0, 0]
    pickled_while_waiting = False
    for step, actions in enumerate(noise):
        expected = alone.step(actions)
        assert data_equivalence(shared.step(actions), expected, exact=True)
        if step % 40 == 0:
            shared = pickle.loads(pickle.dumps(shared))
            pickled_while_waiting |= expected[4]["waiting"].any()
    assert pickled_while_waiting


def test_another_thread_runs_during_a_step():
    envs = latehome.VectorEnv(256, threads=1)
    envs.reset(seed=0)
    actions, go, ran = np.zeros((256, 3), np.float32), threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and ran.set())
    other.start()
    # Python now changes thread only when the one that is running lets go of the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        has_run = any(envs._batch.step(actions) and ran.is_set() for _ in range(5000))
    finally:
        sys.setswitchinterval(interval)
        other.join()
    assert has_run


def test_the_first_agent_home_leaves_and_sets_a_cutoff_that_truncates_the_rest(dash):
    race = latehome.parallel_env(ships=2, map=dash("[race]\ncutoff = 0.1\n"))
    race.reset()
    endings = {}
    while race.agents:
        if len(race.agents) == 1:
            state = race.get_state()
        _, _, terminated, truncated, _ = race.step({"ship_0": FORWARD, "ship_1": [-1, 0, 0]})
        endings |= {agent: (terminated[agent], truncated[agent]) for agent in terminated}
    assert endings == {"ship_0": (True, False), "ship_1": (False, True)}
    race.set_state(state)
    assert race.agents == ["ship_1"]


def test_a_missing_action_is_named():
    race = latehome.parallel_env(ships=2)
    race.reset()
    with pytest.raises(ValueError, match="no action for ship_1"):
        race.step({"ship_0": COAST})
