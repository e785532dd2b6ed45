"""Flies a policy that train.py made. It needs NumPy and latehome, but not PyTorch.

    latehome-server simulate --seeds 0..10 --pilot rookie --command "python3 bot.py"

It flies the file that its argument names, or else the latest trained-N.npz, or else policy.npz,
which comes with it.
"""

import sys
from pathlib import Path

import latehome
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# The parts of an observation: the ship with its rays, and six bodies of ten numbers.
OWN, BODIES = slice(0, 25), slice(25, 85)
# The actions to choose from: eight ways to thrust, and coasting. None boosts.
THRUSTS = np.array([[x, y, 0] for x in (-1, 0, 1) for y in (-1, 0, 1)], np.float32)


def last_training() -> int:
    """The highest N of any trained-N.npz in this folder, or 0 if there is none."""
    endings = (path.stem.removeprefix("trained-") for path in Path().glob("trained-*.npz"))
    return max((int(ending) for ending in endings if ending.isdecimal()), default=0)


def save(weights: list[Floats]) -> str:
    """Writes a policy to a new file, and gives that file's name."""
    name = f"trained-{last_training() + 1}.npz"
    with open(name, "xb") as file:
        np.savez(file, *weights)
    return name


def choose(weights: list[Floats], seen: Floats) -> Floats:
    """The action that the network of train.py likes best."""
    w1, b1, w2, b2, w3, b3, w4, b4, w5, b5 = weights
    bodies = seen[BODIES].reshape(6, 10)
    bodies = bodies[bodies[:, 0] > 0]
    each = np.maximum(np.maximum(4 * bodies @ w1.T + b1, 0) @ w2.T + b2, 0)
    hidden = np.tanh(w4 @ np.tanh(w3 @ np.concatenate([seen[OWN], each.sum(axis=0)]) + b3) + b4)
    action: Floats = THRUSTS[np.argmax(w5 @ hidden + b5)]
    return action


if __name__ == "__main__":
    latest = f"trained-{last_training()}.npz" if last_training() else "policy.npz"
    trained = list(np.load(sys.argv[1] if sys.argv[1:] else latest).values())
    latehome.run_bot(lambda seen: choose(trained, seen))
