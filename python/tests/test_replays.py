"""Episodes as replays, replays as arrays, and policies as bots."""

import io
import json
import shlex
import sys
from pathlib import Path

import latehome
import numpy as np
import pytest
from flying import CONTESTS, FORWARD, finish, flags_for, name_of, wobble

TESTS = Path(__file__).parent
ROOT = TESTS.parent.parent


@pytest.mark.parametrize("options", CONTESTS, ids=name_of)
def test_an_episode_verifies_and_its_policy_flies_the_same_as_a_bot(
    options, server, verified, tmp_path
):
    env = latehome.Env(**options)
    *_, info = finish(env, wobble, env.reset(seed=4)[0])[-1]
    row = verified(env)["ship_0"]
    for name in row.keys() & info.keys():
        assert row[name] == round(info[name])

    script = f"import sys; sys.path.append({str(TESTS)!r}); import flying, latehome; "
    script += "latehome.run_bot(lambda seen: print('thinking') or flying.wobble(seen))"
    flags = ["--command", shlex.join([sys.executable, "-c", script])]
    flags += flags_for(options if "map" in options else {"seeds": "4..5", **options})
    flown = json.loads(server("simulate", "--json", "--record=out", *flags))
    as_bot, as_env = (
        latehome.read_replay(tmp_path / name) for name in (flown["replay"], "episode.lhr")
    )
    assert np.array_equal(as_bot.inputs, as_env.inputs)
    assert np.array_equal(as_bot.states, as_env.states)


@pytest.mark.parametrize("options", CONTESTS, ids=name_of)
@pytest.mark.parametrize("steps", [0, 3])
def test_an_unfinished_episode_verifies_with_everyone_giving_up(options, steps, verified, tmp_path):
    race = latehome.parallel_env(ships=2, **options)
    seen, _ = race.reset(seed=4)
    for _ in range(steps):
        seen, *_ = race.step({agent: wobble(each) for agent, each in seen.items()})
    assert {"ship_0", "ship_1"} <= verified(race).keys()
    rescues = latehome.read_replay(tmp_path / "episode.lhr").inputs["rescue"]
    assert rescues[:, -1].tolist() == [0] * 5 * steps + [2, 0]


def test_one_environment_of_a_heat_is_saved_alone(dash, verified):
    envs = latehome.VectorEnv(3, envs_per_course=3, map=dash())
    envs.reset()
    terminated = [False] * 3
    while not terminated[1]:
        _, _, terminated, _, info = envs.step([[-1, 0, 0], FORWARD, [0, 1, 0]])
    [row] = verified(envs, 1).values()
    assert row["earth_seconds"] == round(info["seconds"][1], 3)


def test_a_replays_arrays_hold_what_trace_prints_and_the_inputs_given(dash, server, tmp_path):
    env = latehome.Env(map=dash())
    finish(env, lambda _: [0.6, -0.3, 0], env.reset()[0])
    env.save_replay(tmp_path / "a.lhr")
    replay = latehome.read_replay(tmp_path / "a.lhr", every=10)
    printed = server("trace", "dash.toml", "--ticks=999", "--every=10", "--thrust=0.6,-0.3")
    lines = [json.loads(line) for line in printed.splitlines()]
    assert replay.names == ["ship_0"]
    for name in ("tick", "x", "y", "vx", "vy", "fuel", "ship_time"):
        assert replay.states[name][:, 0].tolist() == [line[name] for line in lines]
    assert replay.states["state"][-2:, 0].tolist() == [0, 3]
    thrusts = replay.inputs[["thrust_x", "thrust_y"]][:, 0].tolist()
    assert thrusts == [(0.6, -0.3)] * (len(lines) - 1) + [(0, 0)]


@pytest.mark.parametrize("name", ["format-1.lhr", "format-1-workshop.lhr"])
def test_export_prints_the_same_arrays_of_a_released_replay(name, server):
    path = ROOT / "shared/tests/fixtures" / name
    replay = latehome.read_replay(path, every=7)
    table = np.genfromtxt(
        io.StringIO(server("export", path, "--every=7")), delimiter=",", names=True
    )
    assert table.dtype.names == replay.states.dtype.names + replay.inputs.dtype.names
    for records in (replay.states, replay.inputs):
        for column in records.dtype.names:
            assert np.array_equal(table[column], records[column].ravel())


def test_a_file_that_is_no_replay_is_named(dash):
    with pytest.raises(ValueError, match="dash.toml: it is not a Late Home replay"):
        latehome.read_replay(dash())
