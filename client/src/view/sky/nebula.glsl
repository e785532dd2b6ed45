// Paints a tile of the far sky: a galaxy with lanes of dust, among clouds of gas. Alpha is how thickly
// stars are strewn there.
uniform vec4 Warm; // The last of these is 1 if the tile is to have the faint stars in it.
uniform vec4 Cool;
uniform vec4 Luck;

void main() {
    vec4 broad = noise(point + Luck.xy);
    vec4 fine = noise(2.0 * point + 0.14 * broad.xw + Luck.zw);
    vec4 grain = noise(5.0 * point + 0.12 * fine.yz);

    float slope = Luck.z < 0.5 ? -1.0 : 1.0;
    float height = fract(point.y + slope * point.x + 0.22 * broad.x) - 0.5;
    float band = exp(-height * height * 60.0);
    float lanes = exp(-pow(abs(height + 0.2 * (fine.w - 0.5)) * 16.0, 2.0));
    float dust = smoothstep(0.45, 0.85, 0.62 * fine.x + 0.38 * grain.x + 0.2 * lanes);
    vec3 clear = exp(-dust * vec3(2.4, 3.0, 3.6));

    float clumps = 2.0 * fine.y * (0.4 + 1.2 * grain.y);
    vec3 starlight = mix(vec3(0.55, 0.66, 1.0), vec3(1.0, 0.74, 0.52), band * broad.w * 1.5);
    vec3 light = starlight * band * clumps * clumps * 0.036;
    vec2 gas = smoothstep(0.42, 0.85, 0.72 * broad.yz + 0.28 * fine.zw + 0.05 * band);
    float wisps = 0.03 + 0.75 * grain.z * fine.y * fine.y;
    light += (Warm.rgb * Warm.rgb * gas.x + Cool.rgb * Cool.rgb * gas.y) * wisps;
    light = light * clear + Cool.rgb * Cool.rgb * 0.003 + vec3(0.0004, 0.0005, 0.0014);

    // The dither hides the steps between dark colours.
    vec3 luck = hash(vec3(floor(point * 1024.0), 3.0));
    float thickness = (0.45 + 0.55 * band) * clear.r;
    float star = Warm.w * thickness * 0.42 * pow(luck.y, 150.0);
    gl_FragColor = vec4(sqrt(light) + vec3(0.8, 0.86, 1.0) * star + (luck.x - 0.5) / 255.0, thickness);
}
