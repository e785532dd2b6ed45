"""Flies a policy that train.py made. It needs NumPy and latehome, but not PyTorch.

    latehome-server simulate --seeds 0..10 --pilot rookie --command "python3 bot.py"

It flies the file that its argument names, or else the latest trained-N.npz, or else policy.npz,
which comes with it.
"""

import sys
from pathlib import Path

import latehome
import numpy as np
from forecast import Floats, actions, forecast

HOLD = 4  # Steps to a decision. One step's thrust does too little to be told from chance.
FORMAT = 2  # of a policy's file. It changes with the features, or with the network's layers.


def last_training() -> int:
    """The highest N of any trained-N.npz in this folder, or 0 if there is none."""
    endings = (path.stem.removeprefix("trained-") for path in Path().glob("trained-*.npz"))
    return max((int(ending) for ending in endings if ending.isdecimal()), default=0)


def save(weights: list[Floats]) -> str:
    """Writes a policy to a new file, and gives that file's name."""
    name = f"trained-{last_training() + 1}.npz"
    with open(name, "xb") as file:
        np.savez(file, *weights, format=FORMAT)
    return name


def load(name: str) -> list[Floats]:
    arrays = dict(np.load(name))
    if arrays.pop("format", 1) != FORMAT:
        sys.exit(f"{name} is for another network: fly it with the bot.py that it was trained for")
    return list(arrays.values())


def scores(weights: list[Floats], features: Floats) -> Floats:
    """How well the network of train.py likes each manoeuvre."""
    w1, b1, w2, b2, w3, b3 = weights
    liking: Floats = np.maximum(np.maximum(features @ w1.T + b1, 0) @ w2.T + b2, 0) @ w3.T + b3
    return liking[..., 0]


class Pilot:
    """Decides at every HOLD-th step, as in training, and holds its manoeuvre in between."""

    def __init__(self, weights: list[Floats]) -> None:
        self.weights, self.steps = weights, 0
        self.before = np.zeros((1, 85), np.float32)

    def __call__(self, observation: Floats) -> Floats:
        seen = observation[np.newaxis]
        if self.steps % HOLD == 0:
            self.manoeuvre = scores(self.weights, forecast(seen, self.before)).argmax(axis=1)
        self.before, self.steps = seen, self.steps + 1
        action: Floats = actions(seen, self.manoeuvre)[0]
        return action


if __name__ == "__main__":
    latest = f"trained-{last_training()}.npz" if last_training() else "policy.npz"
    latehome.run_bot(Pilot(load(sys.argv[1] if sys.argv[1:] else latest)))
