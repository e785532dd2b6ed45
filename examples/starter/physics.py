"""Late Home's flight, near enough to look ahead with.

It leaves out respawns, boosts, terrain and capture in a hole's wake. Points and vectors are complex
numbers: x is the real part, and y, which points down, is the imaginary part.
"""

import cmath
import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

Json = dict[str, Any]

TURN_IN = 700.0  # px before a bend in the route at which the way home swings round it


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
    spin: float = 0.0  # a/M: positive turns from +x towards +y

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
                max(body.get("radius", 0.0), self.horizon(body)),
                body["kind"] == "star",
                body.get("orbit"),
                body.get("spin", 0.0),
            )
            for body in race_map["body"]
        ]
        points = [race_map["start"]["position"], *race_map.get("route", []), earth["position"]]
        self.route = [complex(*point) for point in points]

    def horizon(self, body: Json) -> float:
        mass: float = body["mass"]
        return mass / self.c**2 * (1 + math.sqrt(1 - body.get("spin", 0.0) ** 2))

    def way_home(self, position: complex) -> tuple[complex, float]:
        """The unit vector along which to head, and about how far it is to Earth's centre."""
        legs = list(pairwise(self.route))

        def gap(leg: int) -> float:
            start, end = legs[leg]
            share = min(max(((position - start) / (end - start)).real, 0), 1)
            return abs(position - start - share * (end - start))

        leg = min(range(len(legs)), key=gap)
        if leg + 1 < len(legs) and abs(legs[leg][1] - position) < TURN_IN:
            leg += 1
        way = legs[leg][1] - position
        beyond = sum(abs(end - start) for start, end in legs[leg + 1 :])
        return cmath.rect(1, cmath.phase(way)), abs(way) + beyond

    def pull(self, ship: Ship, tick: float, bodies: list[Body]) -> tuple[complex, float]:
        """Gravity's du/dτ, and dτ/dt: how fast the ship's clock runs beside Earth's."""
        c2 = self.c**2
        influence = self.physics["influence"]
        acceleration, potential, bending = 0j, 0.0, 0.0
        spinning = None
        for body in [*bodies, self.earth]:
            offset = ship.position - body.position(tick)
            r = max(abs(offset), body.radius / 2)
            acceleration -= offset * body.mass / r**3
            potential += body.mass / r
            zone = math.inf if influence is None else influence * 2 * body.mass / c2
            if r >= zone:
                continue
            ease = min((1 - r / zone) / max(self.physics["fade"], 1e-9), 1.0)
            weight = ease**2 * (3 - 2 * ease)
            if body.spin:
                spinning = (body, offset, r, weight)
            else:
                momentum = (offset.conjugate() * ship.velocity).imag
                term = weight * body.mass * momentum**2 / (c2 * r**3)
                acceleration -= offset * 3 * term / r**2
                bending += 2 * term / c2
        shallowness = max(1 - 2 * potential / c2, self.physics["floor"])
        motion = abs(ship.velocity) ** 2 / c2
        energy = math.sqrt(max(shallowness + motion - bending, shallowness * (1 + motion)))
        clock_rate = shallowness / energy
        if spinning:
            body, offset, r, weight = spinning
            beyond_newton, lone_rate = self.kerr(body, offset, ship.velocity)
            others = max(1 - 2 * (potential - body.mass / r) / c2, self.physics["floor"])
            lone_rate *= others * math.sqrt((1 + motion) / (others + motion))
            acceleration += weight * beyond_newton
            clock_rate += weight * (lone_rate - clock_rate)
        return acceleration, clock_rate

    def kerr(self, hole: Body, offset: complex, velocity: complex) -> tuple[complex, float]:
        """What a lone spinning hole adds to Newton's du/dτ, and its dτ/dt: see docs/physics.md."""
        m, floor = hole.mass / self.c**2, self.physics["floor"]
        a, r = hole.spin * m, max(abs(offset), hole.radius)
        outwards = cmath.rect(1, cmath.phase(offset))
        polar = velocity / outwards / self.c
        r_dot, phi_dot = polar.real, polar.imag / r
        f, g = 1 - 2 * m / r, 2 * m * a / r
        h, delta = r**2 + a**2 + g * a, max(r**2 * f + a**2, floor * r**2)
        radial = 1 + (r * r_dot) ** 2 / delta
        energy = math.sqrt(max(f * radial + delta * phi_dot**2, 0))
        t_dot = (radial + h * phi_dot**2) / max(energy + g * phi_dot, floor)
        momentum = h * phi_dot - g * t_dot
        slip = momentum - a * energy
        r_ddot = (momentum**2 - a**2 * (energy**2 - 1) - 3 * m * slip**2 / r) / r**3
        phi_ddot = 2 * r_dot * (m * slip / r**2 - (r - m) * phi_dot) / delta
        turning = complex(r_ddot - r * phi_dot**2, r * phi_ddot + 2 * r_dot * phi_dot)
        return outwards * turning * self.c**2, 1 / t_dot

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
