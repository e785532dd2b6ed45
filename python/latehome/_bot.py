"""A trained policy as an ordinary bot."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout

import numpy as np
from numpy.typing import ArrayLike

from latehome import _native
from latehome._base import Floats


def run_bot(policy: Callable[[Floats], ArrayLike]) -> None:
    """Speaks the bot protocol on standard input and output, until the input ends.

    `policy` is given each observation just as an environment would give it, and returns an action.
    What it prints goes to standard error, so that it can't be taken for an answer.
    """
    bot, answers = _native.Bot(), sys.stdout
    with redirect_stdout(sys.stderr):
        for line in sys.stdin.buffer:
            observation = bot.hear(line.decode())
            if observation is not None:
                action = np.asarray(policy(observation), np.float32).ravel()
                print(bot.answer(action), file=answers, flush=True)
