"""The training example's forecast and bot. Training itself is too slow to test."""

import importlib
import json
import shlex
import shutil
import sys
from pathlib import Path

import latehome
import numpy as np
import pytest
from flying import finish

EXAMPLE = Path(__file__).parents[2] / "examples/training"


@pytest.fixture
def example(monkeypatch, tmp_path):
    """Imports a module of the example. The working folder has the supplied policy."""
    shutil.copy(EXAMPLE / "policy.npz", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLE)
    return importlib.import_module


def test_the_forecast_of_coasting_is_near_where_ships_really_go(example):
    forecast, envs = example("forecast"), latehome.VectorEnv(64)
    seen, _ = envs.reset(seed=0)
    for _ in range(100):
        before, (seen, *_, start) = seen, envs.step(np.tile([1, 0, 0], (64, 1)))
    flights = forecast.Flights(seen, forecast.Bodies(seen, before))
    for _ in range(5):
        flights.advance(20, forecast.COAST)
    for _ in range(20):
        after, *_, end = envs.step(np.zeros((64, 3)))
    flown = (seen[:, 3] == 1) & (end["crashes"] == start["crashes"])
    true = forecast.C * (after[:, 0] + 1j * after[:, 1])
    changes = abs(true - forecast.C * (seen[:, 0] + 1j * seen[:, 1]))
    errors = abs(true - (flights.vx[0] + 1j * flights.vy[0]))
    assert np.percentile(errors[flown], 80) < np.percentile(changes[flown], 80) / 5


def test_the_supplied_policy_beats_the_rookies_median_by_a_tenth(example, server):
    bot, forecast = example("bot"), example("forecast")
    weights, envs = bot.load("policy.npz"), latehome.VectorEnv(100)
    before = seen = envs.reset(seed=0)[0]
    arrivals = np.full(100, np.inf)
    for step in range(700):
        if step % bot.HOLD == 0:
            best = bot.scores(weights, forecast.forecast(seen, before)).argmax(axis=1)
        before, (seen, *_, info) = seen, envs.step(forecast.actions(seen, best))
        is_first = info["home"] & (arrivals == np.inf)
        arrivals[is_first] = info["seconds"][is_first]
    races = server("simulate", "--seeds=0..100", "--pilot=rookie", "--json").splitlines()
    rookies = [json.loads(race)["results"][0]["earth_seconds"] for race in races]
    assert np.median(arrivals) < 0.9 * np.median(rookies)


def test_training_overwrites_no_policy_and_the_bot_flies_the_latest(example, server, tmp_path):
    bot = example("bot")
    supplied = bot.load("policy.npz")
    cruising = [np.zeros_like(each) for each in supplied]
    assert [bot.save(supplied), bot.save(cruising)] == ["trained-1.npz", "trained-2.npz"]
    assert (tmp_path / "policy.npz").read_bytes() == (EXAMPLE / "policy.npz").read_bytes()

    env = latehome.Env(length="short")
    *_, info = finish(env, bot.Pilot(cruising), env.reset(seed=1)[0])[-1]
    command = shlex.join([sys.executable, str(EXAMPLE / "bot.py")])
    race = server("simulate", "--seed=1", "--length=short", "--json", "--command", command)
    [row] = json.loads(race)["results"]
    assert (row["earth_seconds"], row["fault"]) == (round(info["seconds"], 3), None)


def test_a_policy_for_an_earlier_network_is_refused_by_name(example):
    np.savez("old.npz", np.zeros((32, 10)))
    with pytest.raises(SystemExit, match="old.npz is for another network"):
        example("bot").load("old.npz")
