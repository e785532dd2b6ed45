"""A Late Home bot to start from. It tries a few thrusts some seconds ahead, and takes the best.

latehome-server simulate --seeds 0..10 --pilot rookie --command "python3 bot.py" --record races
latehome replay races/0001.lhr

The replay shows what it says and draws: where it expects to go, and any crash that it foresees.
"""

import cmath
import json
import math
import sys
from dataclasses import dataclass
from itertools import pairwise

from physics import Body, Ship, World

STEP = 6  # ticks to a step of the look-ahead
STEPS = 36
SIGHT = 1800.0  # px beyond which bodies are left out, to keep an answer well under 100 ms
BERTH = 30.0  # px to keep clear, since the look-ahead is coarse
TURNS = (0, -1, 1, -2, 2, 4)  # eighths of a turn from the way home
GREEN, RED = "#6ee7a8", "#ff5a5a"


@dataclass
class Plan:
    """What holding one thrust leads to."""

    thrust: complex
    path: list[complex]
    merit: float  # more is better
    crashes: bool = False


def try_out(world: World, ship: Ship, thrust: complex, tick: int, near: list[Body]) -> Plan:
    path = [ship.position]
    for step in range(1, STEPS + 1):
        ship = world.step(ship, thrust, tick + (step - 1) * STEP, STEP, near)
        path.append(ship.position)
        if abs(world.earth.centre - ship.position) < world.earth.radius:
            return Plan(thrust, path, 1e9 - step)
        for body in near:
            gap = abs(ship.position - body.position(tick + step * STEP)) - body.radius
            if gap < world.engine["radius"] + BERTH:
                return Plan(thrust, path, -1e9 + 1000 * step + gap, crashes=True)
    way, distance = world.way_home(ship.position)
    closing = (ship.velocity * way.conjugate()).real
    return Plan(thrust, path, 150 * closing + 4 * ship.fuel - distance)


def plans(world: World, ship: Ship, tick: int) -> list[Plan]:
    """A plan for each thrust, best first."""
    near = [body for body in world.bodies if abs(body.centre - ship.position) < SIGHT]
    heading = cmath.phase(world.way_home(ship.position)[0])
    thrusts = [0j, *(cmath.rect(1, heading + turn * math.tau / 8) for turn in TURNS)]
    tried = [try_out(world, ship, thrust, tick, near) for thrust in thrusts]
    return sorted(tried, key=lambda plan: -plan.merit)


def remarks(ranked: list[Plan]) -> dict[str, object]:
    """What the replay shows of the choice. It makes no difference to the race."""
    best, unsafe = ranked[0], [plan for plan in ranked if plan.crashes]
    corners = [*best.path[:-1:4], best.path[-1]]
    lines = [[a.real, a.imag, b.real, b.imag] for a, b in pairwise(corners)]
    circles = [[plan.path[-1].real, plan.path[-1].imag, 12] for plan in unsafe]
    draw = [{"line": line, "colour": GREEN} for line in lines]
    draw += [{"circle": circle, "colour": RED} for circle in circles]
    doing = "thrusting" if best.thrust else "coasting"
    return {"say": f"{doing}; {len(unsafe)} of {len(ranked)} plans crash", "draw": draw}


def main() -> None:
    race = json.loads(sys.stdin.readline())
    world = World(race["map"])
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "tick":  # Ignore other types, so that later versions can add some.
            me = message["ships"][race["you"]]
            answer = {"tick": message["tick"], "thrust": [0, 0]}
            if me["state"] == "flying":
                ship = Ship(complex(me["x"], me["y"]), complex(me["vx"], me["vy"]), me["fuel"])
                ranked = plans(world, ship, message["tick"])
                answer["thrust"] = [ranked[0].thrust.real, ranked[0].thrust.imag]
                answer.update(remarks(ranked))
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
