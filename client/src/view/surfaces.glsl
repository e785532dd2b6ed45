// How EARTH, a STAR or else a planet looks, from either viewpoint. Directions are in the globe's own
// frame, in which z is its axis.

const vec3 AIR = vec3(0.2, 0.45, 1.0);

vec3 earth(vec2 map, vec3 normal, vec3 ray, vec3 sun, float day) {
    vec4 broad = noise(map * vec2(1.0, 0.8) + 0.13), fine = noise(map * vec2(5.0, 4.0) + 0.06 * broad.zw);
    float height = broad.x + 0.16 * (fine.x - 0.5);
    float land = smoothstep(0.535, 0.542, height);
    vec3 sea = mix(vec3(0.004, 0.03, 0.16), vec3(0.01, 0.15, 0.3), smoothstep(0.49, 0.54, height));
    vec3 ground = mix(vec3(0.03, 0.13, 0.02), vec3(0.45, 0.3, 0.12), smoothstep(0.4, 0.68, 0.6 * broad.y + 0.4 * fine.y));
    float ice = smoothstep(0.88, 0.9, abs(normal.z) + 0.3 * (height - 0.5));
    float cloud = smoothstep(0.52, 0.74, 0.62 * broad.w + 0.42 * fine.z);
    float glint = pow(max(dot(reflect(ray, normal), sun), 0.0), 40.0) * (1.0 - land);
    vec3 colour = mix(mix(sea + 0.4 * glint, ground, land), vec3(1.1), max(ice, cloud));
    float towns = land * (1.0 - cloud) * smoothstep(0.66, 0.8, fine.w) * (1.0 - smoothstep(0.0, 0.1, day));
    return colour * (0.02 + 1.9 * day) + vec3(0.9, 0.5, 0.15) * towns;
}

// The light that comes back along `ray` from the ground at `normal`, and from the air above it. `kind` is
// a colour, and a number that picks the features. `turn` is how far the globe is through its day.
vec3 surface(vec3 normal, vec3 ray, vec3 sun, vec4 kind, float turn, out vec3 air) {
    vec2 map = vec2(longitude(normal.xy) + turn, 0.25 * normal.z * (1.0 + 0.4 * normal.z * normal.z));
    float day = smoothstep(-0.2, 1.0, dot(normal, sun)), facing = clamp(-dot(normal, ray), 0.0, 1.0);
    float grazing = pow(1.0 - facing, 3.0);
#if defined(EARTH)
    air = AIR * (0.12 + 1.8 * day);
    return earth(map, normal, ray, sun, day) + air * (0.03 + grazing);
#elif defined(STAR)
    vec4 cells = noise(map * 4.0);
    air = vec3(2.5, 0.9, 0.2);
    return blackBody(2700.0 + 1700.0 * facing * (0.5 + cells.x)) * (1.2 + 5.0 * facing * cells.x * cells.y + facing);
#else
    vec3 tint = kind.rgb * kind.rgb;
    vec4 broad = noise(map + kind.w);
    float banded = step(0.5, fract(kind.w * 3.0));
    vec4 fine = noise(map * mix(vec2(3.0), vec2(1.0, 5.0), banded) + 0.1 * broad.xy);
    float shade = smoothstep(0.2, 0.8, mix(0.5 * (broad.z + fine.x), fine.x, banded));
    air = tint * (0.15 + 0.7 * day);
    return mix(0.35 * tint * tint, 1.3 * tint, shade) * (0.08 + 1.45 * day) + air * grazing;
#endif
}
