"""One ship's episode: what it sees, does and earns, and how it ends."""

import copy
import json
import pickle
from pathlib import Path

import latehome
import numpy as np
import pytest
from flying import COAST, CONTESTS, FORWARD, finish, flags_for, name_of, wobble
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence

PLANET = '[[body]]\nkind = "planet"\nposition = [400, {y}]\nmass = 0.001\nradius = 50\n'


def coast(path):
    env = latehome.Env(map=path)
    return finish(env, lambda _: COAST, env.reset()[0])


def test_arriving_terminates_and_the_rewards_add_up_to_distance_less_time(dash):
    steps = coast(dash())
    *_, terminated, truncated, info = steps[-1]
    # Proper velocity 9 is 7.2 px to a tick of Earth's, and the hull touches 12.5 px early.
    seconds = (900 - 12.5) / 7.2 / 50
    assert (terminated, truncated, info["home"], len(steps)) == (True, False, True, 25)
    assert info["seconds"] == pytest.approx(seconds)
    assert sum(step[1] for step in steps) == pytest.approx(0.9 - seconds / 10)


def test_running_out_of_time_truncates_on_that_very_tick(dash):
    *_, terminated, truncated, info = coast(dash("[race]\ntime_limit = 52\n"))[-1]
    assert (terminated, truncated, info["seconds"]) == (False, True, 52 / 50)


@pytest.mark.parametrize("respawn", [True, False])
def test_a_crash_ends_an_episode_only_if_there_is_no_respawn(dash, respawn):
    rules = f"[respawn]\nenabled = {json.dumps(respawn)}\n"
    *_, terminated, _, info = coast(dash(PLANET.format(y=0) + rules))[-1]
    assert (terminated, info["crashes"], info["home"]) == (True, 1, respawn)


def test_an_observation_has_the_documented_layout(dash):
    bounds = "[bounds]\nmin = [-200, -500]\nmax = [3000, 750]\n"
    seen, _ = latehome.Env(map=dash(PLANET.format(y=300) + bounds)).reset()
    assert seen[:9] == pytest.approx([0.75, 0, 1, 1, 1, 0, 0.09, 0, 0])
    assert seen[9:25:4] == pytest.approx([0, 0.25, 0.8, 0.5])
    nearness = 100 / (100 + 500 - 50 - 12.5)
    assert seen[25:35] == pytest.approx([nearness, 0.4, 0.3, 0, 0, 0.75, 0.5, 1e-6, 0, 0])
    assert not seen[35:].any()


def test_rays_meet_terrain_and_structures(dash):
    rock = "[[terrain]]\ntriangles = [[[-99, 300], [99, 300], [0, 400]]]\n"
    girder = "[[structure]]\npoints = [[-9, -99], [9, -101], [0, -150]]\ntriangles = [[0, 1, 2]]\n"
    seen, _ = latehome.Env(map=dash(rock + girder)).reset()
    assert seen[9:25] == pytest.approx([0] * 4 + [0.7] + [0] * 7 + [0.9] + [0] * 3)


def test_a_boost_goes_the_way_that_is_nearest_to_the_thrust(dash):
    env = latehome.Env(map=dash())
    env.reset()
    seen, *_ = env.step([0.001, -0.002, 1])
    assert seen[:2] * 12 == pytest.approx([9, -0.4])
    assert seen[8] == pytest.approx(45 / 50)


@pytest.mark.parametrize("options", CONTESTS[:3], ids=name_of)
def test_a_seed_names_the_course_that_it_does_on_the_command_line(server, options):
    flags = flags_for(options)
    [row] = json.loads(server("simulate", "--seed=7", "--pilot=forward", "--json", *flags))[
        "results"
    ]
    env = latehome.Env(**options)
    *_, info = finish(env, lambda _: FORWARD, env.reset(seed=7)[0])[-1]
    assert (info["crashes"], round(info["distance_left"])) == (row["crashes"], row["distance_left"])
    assert row["earth_seconds"] == (round(info["seconds"], 3) if info["home"] else None)


def test_a_seed_decides_every_later_course_and_no_seed_decides_nothing():
    def courses(seed):
        env = latehome.Env()
        return [env.reset(seed=each)[1]["seed"] for each in (seed, None, None)]

    assert courses(5) == courses(np.int64(5))
    assert len({*courses(5), *courses(6), *courses(None), *courses(None)}) == 12


@pytest.mark.parametrize("options", CONTESTS, ids=name_of)
def test_a_state_that_is_restored_or_pickled_or_copied_goes_on_the_same(options):
    def go_on(env):
        observation, steps = middle, []
        for _ in range(60):
            steps.append(env.step(wobble(observation)))
            observation = steps[-1][0]
        return steps, env.reset()

    env = latehome.Env(**options)
    middle, _ = env.reset(seed=3)
    for _ in range(30):
        middle, *_ = env.step(wobble(middle))
    state, twins = env.get_state(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = go_on(env)
    twins += [env, latehome.Env(**options)]
    env.set_state(state)
    twins[-1].set_state(pickle.loads(pickle.dumps(state)))
    for twin in twins:
        assert data_equivalence(go_on(twin), expected, exact=True)


def test_a_time_attacks_episode_is_one_attempt_that_its_minutes_cut_short(dash, server, tmp_path):
    for minutes, ending, seconds in [(1, (True, False), 2.465), (1 / 60, (False, True), 1)]:
        env = latehome.Env(mode="time-attack", map=dash(), minutes=minutes)
        *_, terminated, truncated, info = finish(env, lambda _: COAST, env.reset()[0])[-1]
        assert ((terminated, truncated), round(info["seconds"], 3)) == (ending, seconds)
        env.save_replay(tmp_path / "attempt.lhr")
        assert json.loads(server("verify", "--json", "attempt.lhr"))["mode"] == "time-attack"


def test_states_that_the_second_release_pickled_go_on_as_they_did():
    """Each case has the options, a state after 10 steps, and the observation 10 steps later."""
    path = Path(__file__).parents[2] / "tests/fixtures/release-2/python-states.pickle"
    cases = pickle.loads(path.read_bytes())
    assert len(cases) == 4
    for options, state, expected in cases:
        env = latehome.Env(**options)
        env.reset()
        env.set_state(state)
        for _ in range(10):
            seen, *_ = env.step(np.ones(env.action_space.shape))
        assert seen.tolist() == expected, options


def test_a_picture_has_the_ship_in_the_middle_and_a_planet_where_it_is(dash):
    env = latehome.Env(map=dash(PLANET.format(y=300)), render_mode="rgb_array")
    env.reset()
    frame = env.render()
    assert (frame.shape, frame.dtype) == ((440, 640, 3), np.uint8)
    assert frame[220, 320].tolist() == [255, 255, 255]
    assert frame[220 + 100, 320 + 133].tolist() == [169, 180, 200]
    assert frame[220 - 100, 320 + 133].tolist() == frame[0, 0].tolist()


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"lenght": "short"}, TypeError, "no option 'lenght'"),
        ({"length": "shrot"}, ValueError, "length must be one of short, normal, long"),
        ({"weapons": "yes"}, TypeError, "weapons"),
        ({"rivals": "ace"}, TypeError, "list of names"),
        ({"rivals": ["me"]}, ValueError, "forward, rookie, careful, ace"),
        ({"rivals": ["ace"] * 1024}, ValueError, "1024 ships at most"),
        ({"map": "nowhere"}, ValueError, "no such file"),
        ({"minutes": 2}, ValueError, "a race has no set length"),
        ({"mode": "flag", "map": "moon"}, ValueError, "needs a map that is an arena"),
        ({"mode": "time-attack", "weapons": True}, ValueError, "each pilot flies alone"),
        ({"render_mode": "human"}, ValueError, "rgb_array"),
    ],
)
def test_a_bad_option_is_named(options, error, words):
    with pytest.raises(error, match=words):
        latehome.Env(**options)


def test_a_bad_call_is_named_and_changes_nothing(tmp_path):
    env, twin = latehome.Env(), latehome.Env()
    with pytest.raises(ResetNeeded):
        env.step(COAST)
    env.reset(seed=1)
    twin.reset(seed=1)
    for call, error, words in [
        (lambda: env.step([0, np.nan, 0]), ValueError, "NaN"),
        (lambda: env.step([1, 0]), ValueError, r"shape \(3,\)"),
        (lambda: env.reset(seed=-1), ValueError, "at least 0"),
        (lambda: env.reset(seed=2**53), ValueError, "below 2"),
        (lambda: env.set_state(latehome.Env(length="long").get_state()), ValueError, "other"),
        (lambda: env.save_replay(tmp_path), OSError, tmp_path.name),
    ]:
        with pytest.raises(error, match=words):
            call()
    assert data_equivalence(env.step([np.inf, 0, 0]), twin.step(FORWARD), exact=True)
