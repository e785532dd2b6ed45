"""A Late Home bot to start from. It tries a few thrusts some seconds ahead, and takes the best.

latehome-server simulate --seeds 0..10 --pilot rookie --command "python3 bot.py"
"""

import cmath
import json
import math
import sys

from physics import Body, Ship, World

STEP = 6  # ticks to a step of the look-ahead
STEPS = 36
SIGHT = 1800.0  # px beyond which bodies are left out, to keep an answer well under 100 ms
BERTH = 30.0  # px to keep clear, since the look-ahead is coarse
TURNS = (0, -1, 1, -2, 2, 4)  # eighths of a turn from the way home


def merit(world: World, ship: Ship, thrust: complex, tick: int, near: list[Body]) -> float:
    """How well holding `thrust` turns out. More is better."""
    for step in range(1, STEPS + 1):
        ship = world.step(ship, thrust, tick + (step - 1) * STEP, STEP, near)
        if abs(world.earth.centre - ship.position) < world.earth.radius:
            return 1e9 - step
        for body in near:
            gap = abs(ship.position - body.position(tick + step * STEP)) - body.radius
            if gap < world.engine["radius"] + BERTH:
                return -1e9 + 1000 * step + gap
    way, distance = world.way_home(ship.position)
    closing = (ship.velocity * way.conjugate()).real
    return 150 * closing + 4 * ship.fuel - distance


def choose(world: World, ship: Ship, tick: int) -> complex:
    near = [body for body in world.bodies if abs(body.centre - ship.position) < SIGHT]
    heading = cmath.phase(world.way_home(ship.position)[0])
    thrusts = [0j, *(cmath.rect(1, heading + turn * math.tau / 8) for turn in TURNS)]
    return max(thrusts, key=lambda thrust: merit(world, ship, thrust, tick, near))


def main() -> None:
    race = json.loads(sys.stdin.readline())
    world = World(race["map"])
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "tick":  # Ignore other types, so that later versions can add some.
            me = message["ships"][race["you"]]
            ship = Ship(complex(me["x"], me["y"]), complex(me["vx"], me["vy"]), me["fuel"])
            thrust = choose(world, ship, message["tick"]) if me["state"] == "flying" else 0j
            answer = {"tick": message["tick"], "thrust": [thrust.real, thrust.imag]}
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
