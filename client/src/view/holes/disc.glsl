// A black hole's disc from above. `point` is from its centre, in M.
uniform vec4 Disc;   // The disc's inner and outer radius, the way that it turns, and the time.
uniform vec3 Viewer; // The unit vector towards the ship, times how lopsided the disc is; and its glow.

void main() {
    float r = length(point), ring = log(r);
    // Inner gas outruns outer gas. Two patterns take turns, so that neither is wound up for ever.
    float turn = -Disc.z * longitude(point), age = fract(Disc.w), pace = 9.0 / (r * sqrt(r) + 1.0);
    vec2 place = vec2(turn - 0.45 * ring, 0.8 * ring);
    float gas = mix(
        noise(place + vec2((age - 0.5) * pace, 0.0)).x,
        noise(place + vec2((fract(age + 0.5) - 0.5) * pace, 0.5)).x,
        abs(2.0 * age - 1.0));

    // Gas that is coming towards the ship is bluer and brighter.
    float approach = Disc.z * dot(vec2(-point.y, point.x), Viewer.xy) / r;
    float outward = (r - Disc.x) / (Disc.y - Disc.x);
    float heat = pow(Disc.x / r, 0.7) * (0.4 + 1.2 * gas) * (1.0 + 0.55 * approach) * Viewer.z;
    float fade = max(1.0 - outward, 0.0);
    float body = smoothstep(-0.06, 0.06, outward) * fade * fade * (1.0 + 0.4 * approach);
    vec3 light = blackBody(1000.0 + 1900.0 * heat) * (0.15 + 1.0 * heat * heat * heat);
    gl_FragColor = vec4(developed(light), min(body * smoothstep(0.15, 0.7, gas) * 1.5, 0.95));
}
