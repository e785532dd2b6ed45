"""Late Home's flight, near enough to look ahead with.

It leaves out respawns, boosts and capture in a hole's wake. Points and vectors are complex numbers:
x is the real part, and y, which points down, is the imaginary part.
"""

import cmath
import math
from dataclasses import dataclass, replace
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Ship:
    position: complex
    velocity: complex  # proper velocity: px to a tick of the ship's own clock
    fuel: float


@dataclass(frozen=True)
class Body:
    centre: complex
    mass: float
    radius: float  # of its surface or its horizon
    refuels: bool
    orbit: Json | None

    def position(self, tick: float) -> complex:
        if self.orbit is None:
            return self.centre
        angle = self.orbit["phase"] + math.tau * tick / self.orbit["period"]
        return self.centre + cmath.rect(self.orbit["radius"], angle)


class World:
    """A map, as the `race` message gives it."""

    def __init__(self, race_map: Json) -> None:
        self.physics: Json = race_map["physics"]
        self.engine: Json = race_map["ship"]
        self.bounds: Json | None = race_map.get("bounds")
        self.c: float = self.physics["c"]
        earth = race_map["earth"]
        self.earth = Body(complex(*earth["position"]), earth["mass"], earth["radius"], False, None)
        self.bodies = [
            Body(
                complex(*body["position"]),
                body["mass"],
                max(body.get("radius", 0.0), 2 * body["mass"] / self.c**2),
                body["kind"] == "star",
                body.get("orbit"),
            )
            for body in race_map["body"]
        ]

    def pull(self, ship: Ship, tick: float, bodies: list[Body]) -> tuple[complex, float]:
        """Gravity's du/dτ, and dτ/dt: how fast the ship's clock runs beside Earth's."""
        c2 = self.c**2
        influence = self.physics["influence"]
        acceleration, potential, spin = 0j, 0.0, 0.0
        for body in [*bodies, self.earth]:
            offset = ship.position - body.position(tick)
            r = max(abs(offset), body.radius / 2)
            acceleration -= offset * body.mass / r**3
            potential += body.mass / r
            zone = math.inf if influence is None else influence * 2 * body.mass / c2
            if r < zone:
                ease = min((1 - r / zone) / max(self.physics["fade"], 1e-9), 1.0)
                momentum = (offset.conjugate() * ship.velocity).imag
                term = ease**2 * (3 - 2 * ease) * body.mass * momentum**2 / (c2 * r**3)
                acceleration -= offset * 3 * term / r**2
                spin += 2 * term / c2
        shallowness = max(1 - 2 * potential / c2, self.physics["floor"])
        motion = abs(ship.velocity) ** 2 / c2
        energy = math.sqrt(max(shallowness + motion - spin, shallowness * (1 + motion)))
        return acceleration, shallowness / energy

    def step(
        self, ship: Ship, thrust: complex, tick: float, ticks: float, bodies: list[Body]
    ) -> Ship:
        """The ship `ticks` later, by the midpoint rule, with only `bodies` to pull on it."""
        engine = self.engine

        def advance(by: float, rates_at: Ship, when: float) -> tuple[Ship, float]:
            acceleration, clock_rate = self.pull(rates_at, when, bodies)
            flow = min(engine["burn_rate"] * abs(thrust), ship.fuel / (ticks * clock_rate))
            if flow > 0:
                push = flow * engine["exhaust_speed"] / (engine["dry_mass"] + rates_at.fuel)
                acceleration += thrust / abs(thrust) * push
            aged = by * clock_rate
            position = ship.position + rates_at.velocity * aged
            return Ship(
                position, ship.velocity + acceleration * aged, ship.fuel - flow * aged
            ), aged

        halfway, _ = advance(ticks / 2, ship, tick)
        after, aged = advance(ticks, halfway, tick + ticks / 2)
        fuel = max(after.fuel, min(after.fuel + engine["trickle"] * aged, engine["reserve"]))
        for star in (body for body in bodies if body.refuels):
            gap = abs(after.position - star.position(tick + ticks))
            if gap < star.radius * engine["star_reach"]:
                fuel += engine["star_refuel"] * aged
        return self.bounce(replace(after, fuel=min(fuel, engine["tank"])))

    def bounce(self, ship: Ship) -> Ship:
        """Off the top and bottom walls, which are the ones that a racer meets."""
        if self.bounds is None or self.bounds["walls"] != "bounce":
            return ship
        wall = min(max(ship.position.imag, self.bounds["min"][1]), self.bounds["max"][1])
        overshoot, into, along = ship.position.imag - wall, ship.velocity.imag, ship.velocity.real
        if overshoot * into <= 0:
            return ship
        along = math.copysign(max(abs(along) - abs(into) * self.bounds["friction"], 0), along)
        back = self.bounds["restitution"]
        position = complex(ship.position.real, wall - overshoot * back)
        return Ship(position, complex(along, -into * back), ship.fuel)
