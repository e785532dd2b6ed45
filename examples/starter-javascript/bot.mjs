// A Late Home bot to start from. It tries nine thrusts three seconds ahead, and takes the best.
// Its gravity is Newton's, and it ignores walls, terrain, bends and weapons.
//
//     latehome-server simulate --seeds 0..10 --pilot rookie --bot .

import { stdin } from "node:process";
import { createInterface } from "node:readline";

/** @typedef {[number, number]} Vector */
/** @typedef {{x: number, y: number, vx: number, vy: number, fuel: number}} Ship */
/** @typedef {{radius: number, period: number, phase: number}} Orbit */
/** @typedef {{position: Vector, mass: number, radius?: number, orbit?: Orbit}} Body */
/** @typedef {Record<"radius" | "dry_mass" | "exhaust_speed" | "burn_rate" | "trickle", number>} Engine */
/** @typedef {{physics: {c: number}, ship: Engine, earth?: Body, body: Body[]}} RaceMap */

const STEP = 5; // ticks to a step of the look-ahead
const STEPS = 30;
const BERTH = 25; // px to keep clear, since the look-ahead is coarse
const MOMENTUM = 300; // ticks for which the speed at the end of a look is expected to last
const RESERVE = 9; // fuel to keep for dodging
const CRASH = -1e9; // the merit of a crash, give or take a little

/** @type {Vector} */
const COAST = [0, 0];
const THRUSTS = [COAST];
for (let eighth = 0; eighth < 8; eighth++) {
  THRUSTS.push([Math.cos((eighth * Math.PI) / 4), Math.sin((eighth * Math.PI) / 4)]);
}

/**
 * Where `body` is at `tick`.
 * @param {Body} body
 * @param {number} tick
 * @returns {Vector}
 */
function place({ position: [x, y], orbit }, tick) {
  if (!orbit) return [x, y];
  const angle = orbit.phase + (2 * Math.PI * tick) / orbit.period;
  return [x + orbit.radius * Math.cos(angle), y + orbit.radius * Math.sin(angle)];
}

/**
 * How well holding `thrust` from `tick` turns out. More is better.
 * @param {RaceMap} map
 * @param {Ship} ship
 * @param {Vector} thrust
 * @param {number} tick
 */
function merit({ physics: { c }, ship: engine, earth, body: bodies }, { x, y, vx, vy, fuel }, thrust, tick) {
  for (let step = 1; step <= STEPS; step++) {
    const aged = STEP / Math.hypot(1, vx / c, vy / c); // A fast ship's clock runs slow.
    fuel += engine.trickle * aged;
    const burnt = Math.min(fuel, engine.burn_rate * aged * Math.hypot(...thrust));
    const push = (burnt * engine.exhaust_speed) / (engine.dry_mass + fuel);
    fuel -= burnt;
    x += vx * aged;
    y += vy * aged;
    vx += thrust[0] * push;
    vy += thrust[1] * push;
    for (const body of bodies) {
      const [bodyX, bodyY] = place(body, tick + step * STEP);
      const distance = Math.sqrt((bodyX - x) ** 2 + (bodyY - y) ** 2); // Math.hypot is far slower.
      const gap = distance - (body.radius ?? (2 * body.mass) / c ** 2) - engine.radius;
      if (gap < BERTH) return CRASH + 1000 * step + gap; // A late crash beats an early one.
      const pull = (body.mass * aged) / (distance * distance * distance);
      vx += (bodyX - x) * pull;
      vy += (bodyY - y) * pull;
    }
  }
  const [homeX, homeY] = earth?.position ?? [0, 0]; // A match has no Earth.
  const distance = Math.hypot(homeX - x, homeY - y);
  const closing = (vx * (homeX - x) + vy * (homeY - y)) / distance;
  return MOMENTUM * closing - distance;
}

/**
 * @param {RaceMap} map
 * @param {Ship} ship
 * @param {number} tick
 */
function choose(map, ship, tick) {
  if (ship.fuel < RESERVE && merit(map, ship, COAST, tick) > CRASH / 2) return COAST;
  const merits = THRUSTS.map((thrust) => merit(map, ship, thrust, tick));
  return THRUSTS[merits.indexOf(Math.max(...merits))];
}

/** @type {{you: number, map: RaceMap} | undefined} */
let race;
for await (const line of createInterface({ input: stdin })) {
  const message = JSON.parse(line);
  if (message.type === "race") race = message;
  if (message.type !== "tick" || !race) continue; // Later versions may add other types.
  const thrust = choose(race.map, message.ships[race.you], message.tick);
  console.log(JSON.stringify({ tick: message.tick, thrust }));
}
