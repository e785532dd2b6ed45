// Paints a course's galaxy and nebulae all round: longitude across, and z up.
uniform vec3 Warm;
uniform vec3 Cool;
uniform vec3 Pole; // The galaxy's.
uniform vec3 Core; // The direction of its centre.

// Noise on a sphere, from three planes.
vec4 clouds(vec3 at, vec3 weights) {
    return 0.5 + (noise(at.yz) - 0.5) * weights.x + (noise(at.zx + 0.37) - 0.5) * weights.y
        + (noise(at.xy + 0.71) - 0.5) * weights.z;
}

void main() {
    float turn = 2.0 * PI * (point.x - 0.5), z = 2.0 * point.y - 1.0;
    vec3 way = vec3(sqrt(1.0 - z * z) * vec2(cos(turn), sin(turn)), z);
    vec3 weights = normalize(way * way * way * way);
    vec4 broad = clouds(way * 0.23 + Pole * 7.0, weights);
    vec4 fine = clouds(way * 0.7 + Core * 5.0 + 0.1 * broad.xyz, weights);
    vec4 grain = clouds(way * 2.3 + 0.08 * fine.xyz, weights);

    float height = dot(way, Pole) + 0.12 * (broad.x - 0.5);
    float bulge = exp(5.0 * (dot(way, Core) - 1.0));
    float width = 0.11 + 0.1 * bulge;
    float band = exp(-height * height / (width * width));
    float halo = exp(-abs(height) * 4.0);
    float lanes = exp(-pow(abs(height + 0.25 * (fine.w - 0.5)) / (0.6 * width), 2.0));
    float dust = smoothstep(0.42, 0.85, 0.65 * fine.x + 0.35 * grain.x + 0.24 * lanes);
    vec3 clear = exp(-dust * vec3(2.8, 3.5, 4.2));

    vec3 starlight = mix(vec3(0.62, 0.7, 1.0), vec3(1.0, 0.74, 0.48), min(0.25 + 1.3 * bulge, 1.0));
    float clumps = 2.0 * fine.y * (0.4 + 1.2 * grain.y);
    vec3 light = starlight * (band * clumps * clumps * (0.06 + 0.2 * bulge) + 0.008 * halo);
    vec2 gas = smoothstep(0.42, 0.95, 0.7 * broad.yz + 0.3 * fine.zw + 0.1 * halo);
    light += (Warm * Warm * gas.x + Cool * Cool * gas.y) * (0.02 + 0.5 * grain.z * fine.y * fine.y);
    light = light * clear + Cool * Cool * 0.004 + 0.0006;
    gl_FragColor = vec4(sqrt(light), 1.0);
}
