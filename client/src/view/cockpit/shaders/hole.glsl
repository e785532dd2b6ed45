// A hole's disc and its shadow. Alpha is how much they hide of what lies behind.
uniform vec3 Disc;   // The disc's inner and outer radius, and the time. Without a disc the radii are crossed.
uniform float Heat;  // The disc's heat at a radius of 1, as the eye has adapted to it.
uniform float Grain; // How far apart the rays are, as they pass the hole.

// The disc's light and opacity where a ray crosses it. `crossing` is n's x and y, u, and the drag.
vec4 disc(vec4 crossing, float momentum, float shift) {
    float r = 1.0 / max(crossing.z, 0.001), root = sqrt(r), a = Hole.x * Hole.y;
    float period = r * root + a;
    float clock = sqrt(max(r * root * (r * root - 3.0 * root + 2.0 * a), 0.0)) / period;
    shift *= clock / max(1.0 - Hole.y * momentum / period, 0.05);

    // Inner gas outruns outer gas. Two patterns take turns, so that neither is wound up for ever.
    float turn = Hole.y * (longitude(crossing.xy) + crossing.w / (2.0 * PI));
    float ring = log(r), age = fract(Disc.z), pace = 9.0 / period;
    vec2 place = vec2(turn - 0.35 * ring, 1.1 * ring);
    vec4 gas = mix(
        noise(place + vec2((age - 0.5) * pace, 0.0)),
        noise(place + vec2((fract(age + 0.5) - 0.5) * pace, 0.5)),
        abs(2.0 * age - 1.0));
    float threads = noise(vec2(turn + Disc.z, 2.3 * ring + 0.12 * gas.y)).z;

    float outward = (r - Disc.x) / (Disc.y - Disc.x);
    // An edge that was finer than the rays would show as steps.
    float body = smoothstep(-0.01, 0.07 + min(0.6 * Grain, 0.1), outward) * smoothstep(0.0, 0.75, 1.0 - outward);
    float thickness = body * smoothstep(0.3, 0.7, 0.5 * gas.x + 0.5 * threads + 0.25 * (body - 0.7));
    float heat = exp(-0.55 * ring) * Heat * (0.3 + 0.8 * gas.x + 0.65 * threads) * shift;
    float opacity = 1.0 - exp(-4.0 * thickness);
    vec3 light = blackBody(1350.0 + heat * (1100.0 + 2700.0 * heat)) * (0.6 + 6.0 * heat * heat) * heat * heat;
    return vec4(light, 1.0) * opacity;
}

void main() {
    Ray ray = launch();
    vec4 first = vec4(1.0, 0.0, 0.0, 0.0), second = first;
    vec2 steps = vec2(0.0); // To each crossing.
    bool hasLeft = false;
    for (int i = 0; i < MOST_STEPS; i++) {
        vec4 before = ray.at;
        float dragBefore = ray.drag;
        vec4 curve = advance(ray);
        if (before.z * ray.at.z < 0.0) {
            float share = before.z / (before.z - ray.at.z);
            vec4 met = mix(before, ray.at, share) - 0.5 * share * (1.0 - share) * curve;
            met = vec4(met.xy, met.w, mix(dragBefore, ray.drag, share));
            if (met.z * Disc.y > 1.0 && met.z * Disc.x < 1.02) {
                if (first.z == 0.0) {
                    first = met;
                    steps.x = float(i) + share;
                } else if (second.z == 0.0) {
                    second = met;
                    steps.y = float(i) + share;
                }
            }
        }
        hasLeft = ray.at.w * Disc.y < 1.0 && ray.rate.w < 0.0 || ray.at.w < 0.0;
        if (hasLeft || isCaught(ray)) break;
    }

    // Light that has gone right round the hole makes a ring so thin that coarse rays would break it into beads.
    vec2 shown = 1.0 - smoothstep(4.6, 5.8, steps * sqrt(ray.angular.x)) * smoothstep(0.03, 0.08, Grain);

    // Few rays cross the disc twice. A software driver runs both sides of an `if`, but does leave a loop.
    vec4 gas = vec4(0.0);
    for (int i = 0; i < 2; i++) {
        if (ray.isReal && first.z > 0.0) gas += (1.0 - gas.a) * shown.x * disc(first, ray.momentum, ray.shift);
        if (second.z == 0.0) break;
        first = second;
        second.z = 0.0;
        shown.x = shown.y;
    }
    // Half of the thinning comes after the light is developed, or a bright edge would be white up to a hard line.
    float cover = sqrt(gas.a);
    gl_FragColor = vec4(developed(gas.rgb / max(cover, 1e-3)) * sqrt(cover), hasLeft && ray.isReal ? cover : 1.0);
}
