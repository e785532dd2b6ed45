"""Nine manoeuvres, and a rough forecast of each, made from observations for the network to judge.

From raw observations PPO must discover gravity by crashing, and in minutes it doesn't. The forecast
says what each manoeuvre would lead to, and leaves the network to learn what that is worth. It
assumes the standard ship in a corridor. Lengths are px, and a complex number is a vector.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

C = 12.0
SHIP_RADIUS, DRY_MASS, TANK, EXHAUST_SPEED, BURN_RATE = 12.5, 120.0, 60.0, 6.0, 0.6
TRICKLE, RESERVE, STAR_REFUEL = 0.06, 10.0, 1.5
RESTITUTION, FRICTION = 0.5, 0.5  # of the walls
STEP = 5  # ticks

# A manoeuvre thrusts at an angle from the way home, in degrees, until some level of fuel is left.
# One careless decision would burn the whole reserve, and a learner that explores would never have
# any to dodge with. So the first five spare it, three dodge with it, and the last one coasts.
ANGLES = np.array([0, -45, 45, -90, 90, -90, 90, 180, 0], np.float32)
KEPT_FUEL = np.array([9, 9, 9, 9, 9, 0, 0, 0, TANK], np.float32)
TURNS = np.exp(1j * np.radians(ANGLES))
MANOEUVRES = len(ANGLES)
CRUISE, COAST = 0, MANOEUVRES - 1

# The ticks in each step of a forecast. A manoeuvre lasts for the first leg, and then the ship
# cruises. It is measured at the end of each leg.
LEGS = [[10, 10, 15, 15], [15, 20, 20, 20], [20, 25, 25, 25]]
FEATURES = 47


def actions(seen: Floats, manoeuvres: NDArray[np.intp]) -> Floats:
    """The action with which each ship flies its manoeuvre for a step. None boosts."""
    throttle = np.clip((TANK * seen[:, 2] - KEPT_FUEL[manoeuvres]) / (BURN_RATE * STEP), 0, 1)
    thrust = throttle * TURNS[manoeuvres] * (seen[:, 4] + 1j * seen[:, 5])
    return np.stack([thrust.real, thrust.imag, np.zeros_like(throttle)], axis=1)


class Bodies:
    """The six bodies that each ship sees, in arrays of shape (bodies, 1, ships)."""

    def __init__(self, seen: Floats, before: Floats) -> None:
        now, then = (
            np.ascontiguousarray(it[:, 25:85].reshape(-1, 6, 1, 10).transpose(3, 1, 2, 0))
            for it in (seen, before)
        )
        # The zeros that pad the list become bodies that are far away, and weigh nothing.
        self.position = 1000 * np.where(now[0] > 0, now[1] + 1j * now[2], 9)
        self.velocity = C * (now[3] + 1j * now[4])
        self.reach, self.mass = 100 * now[6] + SHIP_RADIUS, 1000 * now[7]
        self.refuelling_reach = 100 * now[8]
        # How fast an orbit turns shows only in how a body's velocity has changed since the step
        # before. A body is known again by its size and mass.
        same = (now[6:8] == then[6:8].transpose(0, 2, 1, 3)).all(axis=0)
        earlier = (same * (then[3] + 1j * then[4]).transpose(1, 0, 2)).sum(axis=1, keepdims=True)
        self.turning = np.angle(self.velocity * earlier.conj() + 1e-9) / STEP

    def advance(self, ticks: float) -> None:
        angle = self.turning * (ticks / 2)
        half_turn = np.cos(angle) + 1j * np.sin(angle)
        self.position = self.position + self.velocity * half_turn * ticks
        self.velocity = self.velocity * half_turn * half_turn

    def offsets(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        # Copies are contiguous, and so much quicker to work with.
        return self.position.real.copy() - x, self.position.imag.copy() - y


class Flights:
    """Each ship in each manoeuvre, in arrays of shape (manoeuvres, ships). They start at 0, 0."""

    def __init__(self, seen: Floats, bodies: Bodies) -> None:
        self.bodies, self.home = bodies, seen[:, 4] + 1j * seen[:, 5]
        self.floor, self.ceiling = 1000 * (1 - seen[:, 13]), -1000 * (1 - seen[:, 21])
        self.x = self.y = zeros = np.zeros((MANOEUVRES, len(seen)), np.float32)
        self.vx, self.vy = zeros + C * seen[:, 0], zeros + C * seen[:, 1]
        self.fuel = zeros + TANK * seen[:, 2]
        self.clearance = zeros + 1000  # the narrowest gap to any body so far
        self.potential = (bodies.mass / np.maximum(abs(bodies.position), bodies.reach)).sum(axis=0)

    def advance(self, ticks: float, manoeuvres: Any) -> None:
        """Sums what acts on each ship along a straight line, and then bends the line by that."""
        bodies, aged = self.bodies, ticks * self.clock_rate()
        x0, y0 = bodies.offsets(self.x, self.y)
        bodies.advance(ticks)
        self.x, self.y = self.x + self.vx * aged, self.y + self.vy * aged
        x1, y1 = bodies.offsets(self.x, self.y)

        # These are the dot products of each body's offsets at the line's two ends.
        start, end, both = x0 * x0 + y0 * y0, x1 * x1 + y1 * y1, x0 * x1 + y0 * y1
        closing, length_squared = start - both, start + end - 2 * both
        share = np.clip(closing / (abs(length_squared) + 1), 0, 1)
        nearest = np.sqrt(abs(start - share * (2 * closing - share * length_squared)))
        self.clearance = np.minimum(self.clearance, (nearest - bodies.reach).min(axis=0))
        is_whole = self.clearance > 0  # A wreck isn't pulled, so that its numbers stay small.

        # Newton's pull along a straight line has this closed form.
        r0, r1 = np.sqrt(start) + 1, np.sqrt(end) + 1
        pull = bodies.mass / (r0 * r1 * (r0 * r1 + both))
        self.potential = (bodies.mass / r1).sum(axis=0) * is_whole
        push = self.burn(aged, manoeuvres, (nearest < bodies.refuelling_reach).any(axis=0))
        dvx = (pull * (x0 * r1 + x1 * r0)).sum(axis=0) * aged * is_whole + push.real
        dvy = (pull * (y0 * r1 + y1 * r0)).sum(axis=0) * aged * is_whole + push.imag
        self.x, self.y = self.x + dvx * aged / 2, self.y + dvy * aged / 2
        self.vx, self.vy = self.vx + dvx, self.vy + dvy
        self.bounce()

    def clock_rate(self) -> Any:
        """How fast each ship's clock runs, beside Earth's."""
        shallowness = np.maximum(1 - 2 / C**2 * self.potential, 0.1)
        return shallowness / np.sqrt(shallowness + (self.vx**2 + self.vy**2) / C**2)

    def burn(self, aged: Floats, manoeuvres: Any, is_by_star: Any) -> Any:
        """Gains and spends the fuel of `aged` ticks, and gives the change of velocity."""
        fuel = self.fuel + TRICKLE * aged * (self.fuel < RESERVE) + STAR_REFUEL * aged * is_by_star
        burnt = np.minimum(np.maximum(fuel - KEPT_FUEL[manoeuvres], 0), BURN_RATE * aged)
        self.fuel = np.minimum(fuel - burnt, TANK)
        return TURNS[manoeuvres] * self.home * (EXHAUST_SPEED * burnt / (DRY_MASS + fuel))

    def bounce(self) -> None:
        overshoot = self.y - np.minimum(np.maximum(self.y, self.ceiling), self.floor)
        into = self.vy * (overshoot * self.vy > 0)
        self.y = self.y - (1 + RESTITUTION) * overshoot
        self.vx, self.vy = self.vx - FRICTION * abs(into), self.vy - (1 + RESTITUTION) * into

    def measures(self) -> list[Any]:
        """Numbers of about unit size, which are the same for a course and its mirror image."""
        velocity = (self.vx + 1j * self.vy) * self.home.conj()
        free_speed = np.sqrt(np.maximum(self.vx**2 + self.vy**2 - 2 * self.potential, 0))
        return [
            self.clearance / (abs(self.clearance) + 40),
            (self.x * self.home.real + self.y * self.home.imag) / 1000,
            velocity.real / 6 - 1,
            abs(velocity.imag) / 3,
            free_speed / 6 - 1,
            np.sqrt(self.fuel / TANK),
            abs(self.y - (self.floor + self.ceiling) / 2) / 600,
        ]


def forecast(seen: Floats, before: Floats) -> Floats:
    """Features of shape (ships, MANOEUVRES, FEATURES), from two observations a step apart."""
    flights, measures = Flights(seen, Bodies(seen, before)), []
    each = np.arange(MANOEUVRES)[:, np.newaxis]
    for leg, manoeuvres in zip(LEGS, (each, CRUISE, CRUISE), strict=True):
        for ticks in leg:
            flights.advance(ticks, manoeuvres)
        measures += flights.measures()
    outcomes = np.clip(measures, -3, 3)
    # The engine is weak, so how an outcome differs from cruising is magnified, and given too.
    changes = np.tanh(5 * (outcomes - outcomes[:, [CRUISE]]))
    fuel, is_flying, distance_left = np.sqrt(seen[:, 2]), seen[:, 3], seen[:, 6]
    kept = np.sqrt(KEPT_FUEL[each] / TANK)
    present = np.broadcast_arrays(TURNS[each].real, kept, fuel, is_flying, distance_left)
    features: Floats = np.concatenate([outcomes, changes, present]).transpose(2, 1, 0).copy()
    return features
