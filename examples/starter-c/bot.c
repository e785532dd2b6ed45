/* A Late Home bot to start from. It tries nine thrusts three seconds ahead, and takes the best.
 * Its gravity is Newton's, and it ignores walls, terrain, bends and weapons.
 *
 *     latehome-server simulate --seeds 0..10 --pilot rookie --bot .
 *
 * Vectors are complex numbers: x is the real part, and y, which points down, the imaginary. */

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "json.h"

#define TAU 6.283185307179586
#define STEP 5 /* ticks to a step of the look-ahead */
#define STEPS 30
#define BERTH 25     /* px to keep clear, since the look-ahead is coarse */
#define MOMENTUM 300 /* ticks for which the speed at the end of a look is expected to last */
#define RESERVE 9    /* fuel to keep for dodging */
#define CRASH (-1e9) /* the merit of a crash, give or take a little */

typedef double complex Vector;

typedef struct {
    Vector centre;
    double mass;
    double reach;                /* the distance from the centre at which the ship is wrecked */
    double orbit, period, phase; /* a body at rest has an orbit of radius 0 */
} Body;

/* What the `race` message tells. */
typedef struct {
    int you, body_count;
    double c, dry_mass, exhaust_speed, burn_rate, trickle;
    Vector home;
    Body *bodies;
} Race;

static double number(const char *object, const char *key) {
    return json_number(json_get(object, key));
}

static Vector position_of(const char *object) {
    const char *pair = json_get(object, "position");
    return json_number(json_at(pair, 0)) + I * json_number(json_at(pair, 1));
}

static void read_race(const char *message, Race *race) {
    const char *map = json_get(message, "map"), *ship = json_get(map, "ship");
    race->you = (int)number(message, "you");
    race->c = number(json_get(map, "physics"), "c");
    race->dry_mass = number(ship, "dry_mass");
    race->exhaust_speed = number(ship, "exhaust_speed");
    race->burn_rate = number(ship, "burn_rate");
    race->trickle = number(ship, "trickle");
    race->home = position_of(json_get(map, "earth"));

    const char *first = json_first(json_get(map, "body"));
    for (const char *body = first; body; body = json_next(body)) race->body_count++;
    Body *next = race->bodies = calloc((size_t)race->body_count + 1, sizeof(Body));
    if (!next) abort();
    for (const char *body = first; body; body = json_next(body)) {
        const char *orbit = json_get(body, "orbit");
        double mass = number(body, "mass"), horizon = 2 * mass / (race->c * race->c);
        *next++ = (Body){
            .centre = position_of(body),
            .mass = mass,
            .reach = fmax(number(body, "radius"), horizon) + number(ship, "radius"),
            .orbit = number(orbit, "radius"),
            .period = number(orbit, "period"),
            .phase = number(orbit, "phase"),
        };
    }
}

static Vector place(const Body *body, double tick) {
    if (body->orbit <= 0) return body->centre;
    return body->centre + body->orbit * cexp(I * (body->phase + TAU * tick / body->period));
}

/* How well holding `thrust` from `tick` turns out. More is better. */
static double merit(const Race *race, const char *ship, Vector thrust, double tick) {
    Vector position = number(ship, "x") + I * number(ship, "y");
    Vector velocity = number(ship, "vx") + I * number(ship, "vy");
    double fuel = number(ship, "fuel");
    for (int step = 1; step <= STEPS; step++) {
        double aged = STEP / hypot(1, cabs(velocity) / race->c); /* A fast ship's clock runs slow. */
        fuel += race->trickle * aged;
        double burnt = fmin(fuel, race->burn_rate * aged * cabs(thrust));
        position += velocity * aged;
        velocity += thrust * burnt * race->exhaust_speed / (race->dry_mass + fuel);
        fuel -= burnt;
        for (int index = 0; index < race->body_count; index++) {
            const Body *body = &race->bodies[index];
            Vector offset = place(body, tick + step * STEP) - position;
            double distance = cabs(offset), gap = distance - body->reach;
            if (gap < BERTH) return CRASH + 1000 * step + gap; /* A late crash beats an early one. */
            velocity += offset * body->mass * aged / (distance * distance * distance);
        }
    }
    Vector way = race->home - position;
    return MOMENTUM * creal(velocity * conj(way)) / cabs(way) - cabs(way);
}

static Vector choose(const Race *race, const char *ship, double tick) {
    Vector best = 0;
    double best_merit = merit(race, ship, best, tick);
    if (number(ship, "fuel") < RESERVE && best_merit > CRASH / 2) return best;
    for (int eighth = 0; eighth < 8; eighth++) {
        Vector thrust = cexp(I * TAU * eighth / 8);
        double its_merit = merit(race, ship, thrust, tick);
        if (its_merit > best_merit) {
            best = thrust;
            best_merit = its_merit;
        }
    }
    return best;
}

int main(void) {
    Race race = {0};
    char *line = NULL;
    size_t room = 0;
    if (getline(&line, &room, stdin) > 0) read_race(line, &race);
    while (getline(&line, &room, stdin) > 0) {
        /* Other types are ignored, so that later versions can add some. */
        if (!json_is(json_get(line, "type"), "tick")) continue;
        double tick = number(line, "tick");
        Vector thrust = choose(&race, json_at(json_get(line, "ships"), race.you), tick);
        printf("{\"tick\":%.0f,\"thrust\":[%f,%f]}\n", tick, creal(thrust), cimag(thrust));
        fflush(stdout);
    }
    free(line);
    free(race.bodies);
}
