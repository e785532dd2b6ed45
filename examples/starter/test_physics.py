"""The look-ahead, against the real engine. LATEHOME_SERVER names that, if it isn't on the path."""

import json
import os
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path

from physics import Ship, World

SPINNING = """
format = 1
name = "Spinning"
start = {{ position = [-1000, {side}], velocity = [10, 0] }}
earth = {{ position = [90000, 0], radius = 100 }}
body = [
    {{ kind = "black_hole", position = [0, 0], mass = 5000, spin = 0.95 }},
    {{ kind = "star", position = [0, -3000], mass = 900, radius = 30 }},
]
"""


def server(*arguments):
    command = [os.environ.get("LATEHOME_SERVER", "latehome-server"), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class StepAgainstTrace(unittest.TestCase):
    def test_eight_seconds_of_flight_past_the_first_black_hole_agree_to_a_pixel(self):
        for seed, thrust in [(1, 0j), (2, 0.6 + 0.8j), (4, 1 + 0j), (5, -1j)]:
            with self.subTest(seed=seed), tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "map.toml")
                path.write_text(server("map", "--seed", str(seed)))
                held = f"--thrust={thrust.real},{thrust.imag}"
                lines = server("trace", path, "--ticks=400", held).splitlines()
                flight = [line for line in map(json.loads, lines) if line["state"] == "flying"]
                self.assertGreater(len(flight), 200)

                world = World(tomllib.loads(path.read_text()))
                ship = Ship(0j, complex(flight[0]["vx"], 0), flight[0]["fuel"])
                for true in flight:
                    self.assertLess(abs(ship.position - complex(true["x"], true["y"])), 1.0)
                    self.assertAlmostEqual(ship.fuel, true["fuel"], delta=0.1)
                    ship = world.step(ship, thrust, true["tick"], 1, world.bodies)

    def test_a_pass_by_a_spinning_hole_agrees_to_a_pixel_either_way_round(self):
        for side in [-230, 520]:
            with self.subTest(side=side), tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "map.toml")
                path.write_text(SPINNING.format(side=side))
                flight = list(map(json.loads, server("trace", path, "--ticks=300").splitlines()))
                self.assertEqual({line["state"] for line in flight}, {"flying"})

                world = World(tomllib.loads(server("map", "--map", path)))
                ship = Ship(complex(-1000, side), 10 + 0j, flight[0]["fuel"])
                for true in flight:
                    self.assertLess(abs(ship.position - complex(true["x"], true["y"])), 1.0)
                    for quarter in range(4):
                        ship = world.step(ship, 0j, true["tick"] + quarter / 4, 0.25, world.bodies)
