"""The libraries' own checks."""

import gymnasium
import latehome
import numpy as np
import pytest
import supersuit
from flying import COAST, CONTESTS, FORWARD, name_of
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import vector
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec


@pytest.mark.parametrize("options", CONTESTS, ids=name_of)
def test_gymnasium_accepts_the_environment(options):
    check_env(gymnasium.make("latehome:LateHome-v0", **options).unwrapped)


@pytest.mark.parametrize("options", CONTESTS, ids=name_of)
def test_pettingzoo_accepts_the_parallel_environment(options):
    parallel_api_test(latehome.parallel_env(ships=4, **options), num_cycles=1500)
    parallel_seed_test(lambda: latehome.parallel_env(ships=4, **options))


def test_pettingzoo_accepts_it_with_agents_taking_turns():
    api_test(parallel_to_aec(latehome.parallel_env(ships=3)), num_cycles=50)


def test_supersuit_waits_for_the_last_ship_and_then_starts_another_race(dash):
    race = supersuit.black_death_v3(latehome.parallel_env(ships=2, map=dash()))
    envs = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(race), 1)
    start, _ = envs.reset(seed=0)
    steps = [envs.step(np.array([FORWARD, COAST], np.float32)) for _ in range(26)]
    # The ship that thrusts is home after 24 steps, and sees only zeros while the other takes 25.
    assert steps[24][0].any(axis=1).tolist() == [False, True]
    assert [step[2].tolist() for step in steps] == [[False, False]] * 25 + [[True, True]]
    assert np.array_equal(steps[25][0], start)


def test_make_vec_is_native_and_takes_gymnasiums_wrappers(dash):
    envs = gymnasium.make_vec("latehome:LateHome-v0", num_envs=3, map=dash())
    assert isinstance(envs, latehome.VectorEnv)
    envs = vector.DictInfoToList(vector.RecordEpisodeStatistics(vector.NormalizeObservation(envs)))
    envs.reset(seed=0)
    for _ in range(25):
        *_, infos = envs.step(np.zeros((3, 3)))
    assert [info["episode"]["l"] for info in infos] == [25] * 3
