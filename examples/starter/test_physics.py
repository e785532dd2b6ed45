"""The look-ahead, against the real engine. LATEHOME_SERVER names that, if it isn't on the path."""

import json
import os
import subprocess
import tempfile
import tomllib
import unittest
from pathlib import Path

from physics import Ship, World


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
