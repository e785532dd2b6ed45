// Paints a tile of rock, lit from the upper left. Red is the light on it, green is the glow in its
// cracks, and blue is how much of the terrain's colour it has.

// Slabs, `count` to the tile, each with a tilt of its own. It gives the tilt of the slab at `at`, and how
// far `at` is from the slab's edge, in slabs.
vec3 slabs(vec2 at, float count) {
    vec2 cell = floor(at * count), within = fract(at * count), tilt;
    float nearest = 9.0, next = 9.0;
    for (int x = -1; x <= 1; x++) {
        for (int y = -1; y <= 1; y++) {
            vec2 aside = vec2(x, y);
            vec3 luck = hash(vec3(mod(cell + aside, count), count) * 7.3);
            vec2 gap = within - aside - luck.xy;
            float range = length(gap);
            next = min(next, max(range, nearest));
            if (range < nearest) {
                nearest = range;
                tilt = 1.1 * gap + 0.9 * (fract(luck.zx * 13.7) - 0.5);
            }
        }
    }
    return vec3(tilt, next - nearest);
}

void main() {
    const float STEP = 1.5 / 512.0;
    vec4 broad = noise(point), fine = noise(2.0 * point + 0.3);
    vec2 warped = point + 0.05 * (broad.xy - 0.5) + 0.012 * (fine.xy - 0.5);
    vec3 large = slabs(warped, 8.0), small = slabs(warped, 23.0);
    vec2 rough = broad.z - vec2(noise(point + vec2(STEP, 0.0)).z, noise(point + vec2(0.0, STEP)).z);
    float broken = smoothstep(0.35, 0.65, broad.w);

    vec3 normal = normalize(vec3(large.xy + (0.2 + 0.6 * broken) * small.xy + 9.0 * rough, 1.0));
    float light = max(dot(normal, vec3(-0.56, -0.62, 0.55)), 0.0);
    float open = smoothstep(0.0, 0.14, large.z) * (1.0 - 0.45 * broken * (1.0 - smoothstep(0.0, 0.14, small.z)));
    float vein = ((1.0 - smoothstep(0.0, 0.035, large.z)) + 0.3 * (1.0 - smoothstep(0.0, 0.2, large.z)))
        * smoothstep(0.5, 0.66, broad.y);
    gl_FragColor = vec4((0.14 + 0.86 * light * light) * (0.25 + 0.75 * open), 0.77 * vein, fine.w, 1.0);
}
