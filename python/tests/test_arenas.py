"""Matches: what a fighter sees and earns, and how a match ends."""

import latehome
import numpy as np
import pytest

STILL = [0] * 6
BEAM = [0, 0, 0, 1, 0, 1]
OWN, FLAGS, SHIPS, SHOTS = slice(85, 93), slice(93, 111), slice(111, 177), slice(177, 201)


@pytest.fixture
def duel(tmp_path):
    """An empty arena, in which two ships start 300 px apart, each 100 px in front of its base."""
    path = tmp_path / "duel.toml"
    path.write_text(
        'format = 1\nname = "Duel"\n[start]\nposition = [0, 0]\n'
        "[bounds]\nmin = [-900, -500]\nmax = [900, 500]\n"
        "[arena]\nbases = [[-250, 0], [250, 0]]\nspawns = [[-150, 0], [150, 0]]\n"
    )
    return path


def play(match, policy):
    """Plays to the end, and gives each agent's rewards in all, and the last step."""
    seen, _ = match.reset(seed=0)
    totals = dict.fromkeys(match.agents, 0)
    while match.agents:
        step = seen, rewards, *_ = match.step({name: policy(name, seen[name]) for name in seen})
        totals = {name: total + rewards[name] for name, total in totals.items()}
    return totals, step


def test_a_fighter_sees_the_documented_layout(duel):
    match = latehome.parallel_env(2, mode="flag", map=duel)
    seen, _ = match.reset(seed=0)
    own = seen["ship_0"]
    assert own[OWN] == pytest.approx([1, 0, 0, 0, 0, 2, 0, 0])
    home, away = own[FLAGS].reshape(2, 9)
    assert home == pytest.approx([0.5, -0.1, 0, 0, 0, 1, 0, -0.1, 0])
    assert away == pytest.approx([0.2, 0.4, 0, 0, 0, 1, 0, 0.4, 0])
    assert own[SHIPS] == pytest.approx([0.25, 0.3, 0, 0, 0, -1, 0, 0, 2, 0, 0] + [0] * 55)

    for _ in range(22):
        seen, *_ = match.step({"ship_0": BEAM, "ship_1": STILL})
    assert not seen["ship_0"][SHOTS].any()
    nearness, dx, dy, vx, vy, is_slug = seen["ship_1"][SHOTS].reshape(4, 6).T
    assert nearness == pytest.approx(100 / (100 - 1000 * dx))
    assert np.array_equal(nearness, np.sort(nearness)[::-1])
    assert vx == pytest.approx([10 / 12] * 4, abs=0.01)
    assert not np.any([dy, vy, is_slug])


@pytest.mark.parametrize(("minutes", "ending"), [(0.1, (False, True)), (0.02, (True, False))])
def test_a_kill_is_rewarded_and_only_a_win_in_overtime_terminates(duel, minutes, ending):
    match = latehome.parallel_env(2, mode="deathmatch", map=duel, minutes=minutes)
    totals, step = play(match, lambda name, _: BEAM if name == "ship_0" else STILL)
    seen, _, terminated, truncated, infos = step
    assert totals == {"ship_0": 1, "ship_1": -1}
    assert (terminated["ship_1"], truncated["ship_1"]) == ending
    assert (infos["ship_0"]["kills"], infos["ship_1"]["crashes"]) == (1, 1)
    assert [seen[name][OWN][7] for name in seen] == pytest.approx([0.2, -0.2])


def test_a_capture_is_rewarded(duel, verified):
    def fetch(name, seen):
        home, away = seen[FLAGS].reshape(2, 9)
        is_towing = seen[OWN][6]
        way = 20 * (home[7:9] if is_towing else away[1:3]) - 30 * seen[:2]
        return [*way, 0, 0, 0, 0] if name == "ship_0" else [0, seen[7] < 0.5, 0, 0, 0, 0]

    match = latehome.parallel_env(2, mode="flag", map=duel, minutes=0.02)
    totals, _ = play(match, fetch)
    assert totals == {"ship_0": 1, "ship_1": -1}
    assert verified(match)["ship_0"]["score"] == 1


def test_a_lone_learner_meets_three_rookies_and_its_side_goes_by_the_seed(duel, verified):
    env = latehome.Env(mode="flag", map=duel)
    for seed, (own, other) in enumerate([("moon", "sun"), ("sun", "moon")]):
        env.reset(seed=seed)
        teams = {name: row["team"] for name, row in verified(env).items()}
        assert teams == {"rookie": other, "rookie 2": own, "rookie 3": other, "ship_0": own}
