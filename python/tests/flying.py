"""What the tests share, besides fixtures."""

import numpy as np

COAST, FORWARD = [0, 0, 0], [1, 0, 0]

# One of each kind of contest.
CONTESTS = [
    {"length": "short"},
    {"length": "short", "preset": "classic"},
    {"length": "short", "preset": "voyage"},
    {"length": "short", "contact": True, "weapons": True, "rivals": ["rookie", "forward"]},
    {"length": "short", "contact": True},
    {"map": "moon"},
    {"mode": "time-attack", "length": "short", "minutes": 0.1, "rivals": ["rookie"]},
    {"map": "hourglass", "teams": True, "minutes": 0.05, "rivals": ["forward"]},
    {"mode": "deathmatch", "length": "short", "minutes": 0.2, "rivals": ["careful"]},
    {"mode": "flag", "map": "citadel", "minutes": 0.2, "rivals": ["rookie", "ace", "ace"]},
]


def name_of(options):
    return "-".join(map(str, options.values()))


def flags_for(options):
    """The same options, as `simulate` takes them."""
    for name, value in options.items():
        if name == "rivals":
            yield from (f"--pilot={rival}" for rival in value)
        else:
            yield f"--{name}" if value is True else f"--{name}={value}"


def wobble(observation):
    """A policy that heads home, and that uses every control and every number that it sees."""
    noise = np.sin(np.arange(1, 7) * 1000 * observation.sum(dtype=np.float64))
    noise[:2] += observation[4:6]
    return noise[: 3 if len(observation) == 85 else 6]


def finish(env, policy, observation):
    """Flies an episode to its end, and gives its steps."""
    steps = []
    while not steps or not (steps[-1][2] or steps[-1][3]):
        steps.append(env.step(policy(observation)))
        observation = steps[-1][0]
    return steps
