// Follows light back from the eye through the Kerr metric. Lengths are in the hole's M, from its centre.
//
// In Mino's time the geodesic splits into two oscillators, with no trouble at the poles or at
// infinity. With n the unit vector from the hole, u = 1/r, and J = L² + Carter's constant Q:
//
//     n″ = −(J + 2a²n_z²) n + a² n_z ẑ
//     u″ = (a² − J) u + 3 (J + a² − 2aL) u² − 2a²Q u³
//
// The hole also drags the whole ray round its axis, at the rate a u (2 − aLu) / (1 − 2u + a²u²).
// Light that runs backwards moves as it would forwards round a hole that turns the other way.
uniform vec4 Start;   // The eye's n and u.
uniform vec4 Frame;   // The hovering observer's lapse, ωϖ, ϖ / sin θ and √Σ.
uniform vec4 Hole;    // a, the disc's sense (both reversed), the innermost light orbit's u, and √(ΣΔ) u².
uniform float Stride; // About the angle that a step sweeps.

const int MOST_STEPS = 96;

// Time is scaled so that a step takes 1.
struct Ray {
    vec4 at;        // n and u.
    vec4 rate;
    float drag;     // The angle by which the hole has turned the ray.
    float momentum; // L.
    float shift;    // The frequency at the eye, over the frequency far away.
    bool isReal;    // No light from outside has the energy of a ray that isn't real.
    float time;     // The Mino time of a step.
    vec2 angular;   // The terms of the two oscillators.
    vec3 radial;
};

// The ray that is seen at `point`.
Ray launch() {
    vec4 look = unaberrated(point);
    float a = Hole.x, a2 = a * a;
    float across = length(Start.xy);
    vec3 east = vec3(-Start.y, Start.x, 0.0) / across;
    float eastward = dot(look.xyz, east), outward = dot(look.xyz, Start.xyz);
    float energy = Frame.x + Frame.y * eastward;
    float perEnergy = 1.0 / max(energy, 0.01);

    vec3 sideways = Frame.w * (look.xyz - outward * Start.xyz) + (Frame.z - Frame.w) * eastward * east;
    vec4 rate = vec4(sideways, -Hole.w * outward) * perEnergy;
    float momentum = Frame.z * across * eastward * perEnergy;
    float total = dot(rate.xyz, rate.xyz) - a2 * Start.z * Start.z;
    float time = Stride * inversesqrt(total + 14.0);
    vec2 angular = vec2(total, a2) * time * time;
    vec3 radial = vec3(a2 - total, 3.0 * (total + a2 - 2.0 * a * momentum), -2.0 * a2 * (total - momentum * momentum))
        * time * time;
    return Ray(Start, rate * time, 0.0, momentum, look.w * perEnergy, energy > 0.01, time, angular, radial);
}

vec4 bend(Ray ray, vec4 at) {
    vec3 n = -(ray.angular.x + 2.0 * ray.angular.y * at.z * at.z) * at.xyz;
    float u = at.w * (ray.radial.x + at.w * (ray.radial.y + at.w * ray.radial.z));
    return vec4(n.xy, n.z + ray.angular.y * at.z, u);
}

// A step of the fourth-order Runge-Kutta-Nyström method. It gives the bend halfway through the step.
vec4 advance(inout Ray ray) {
    vec4 k1 = bend(ray, ray.at);
    vec4 middle = ray.at + 0.5 * ray.rate + 0.125 * k1;
    vec4 k2 = bend(ray, middle);
    vec4 k3 = bend(ray, ray.at + ray.rate + 0.5 * k2);
    ray.at += ray.rate + (k1 + 2.0 * k2) / 6.0;
    ray.rate += (k1 + 4.0 * k2 + k3) / 6.0;
    float a = Hole.x, u = clamp(middle.w, 0.0, Hole.z);
    ray.drag += ray.time * a * u * (2.0 - a * ray.momentum * u) / (1.0 - 2.0 * u + a * a * u * u);
    return k2;
}

bool isCaught(Ray ray) {
    return ray.at.w > Hole.z && ray.rate.w > 0.0;
}
