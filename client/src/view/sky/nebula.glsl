// The far sky from overhead, bent round black holes. Lengths are the canvas's units.
uniform vec3 Warm;
uniform vec3 Cool;
uniform vec4 Place;  // How far the sky has slid, and the unit vector along which its clouds lie.
uniform vec4 Ship;   // Where the ship is, and its velocity over c.
uniform vec4 First;  // Three lenses: the centre, the Einstein radius, and the spin.
uniform vec4 Second;
uniform vec4 Third;

// A point lens shows at r what is really at r − E²/r, and a spinning one twists it too. That is eased
// out by 3 E. It gives the displacement, and how much brighter the sky is there.
vec3 bend(vec4 lens) {
    vec2 offset = point - lens.xy;
    float strength = lens.z * lens.z / (dot(offset, offset) + 1.0);
    float ease = max(1.0 - 1.0 / (9.0 * strength + 1e-6), 0.0);
    float pull = strength * ease * ease * 1.266;
    float ring = max(1.0 - abs(pull - 1.0) * 1.4, 0.0);
    vec2 twist = vec2(offset.y, -offset.x) * lens.w * 0.5 * (1.0 - ring) * min(pull, 1.0);
    return vec3((twist - offset) * pull, ring * ring);
}

// How sharp and how bright the faint stars are. Without FINE, a pixel is two units wide.
#ifdef FINE
const vec2 STARS = vec2(0.7, 0.5);
#else
const vec2 STARS = vec2(0.25, 0.28);
#endif

void main() {
    vec3 bent = bend(First) + bend(Second) + bend(Third);
    vec2 at = point + bent.xy + Place.xy;
    vec2 cloth = vec2(dot(at, Place.zw) / 3400.0, dot(at, vec2(-Place.w, Place.z)) / 2300.0);
    vec4 clouds = noise(cloth);
#ifdef FINE
    clouds = mix(clouds, noise(3.0 * cloth + 0.12 * clouds.zw), 0.3) * 1.2 - 0.1;
#endif
    vec2 gas = clamp(clouds.xy * 2.2 - 0.8, 0.0, 1.0);
    float clear = clamp(2.3 - 3.0 * clouds.z, 0.25, 1.0);
    vec3 colour = (Warm * gas.x * gas.x + Cool * gas.y * gas.y) * 0.34 * clear + Cool * 0.035 + vec3(0.012, 0.014, 0.03);

    // Lensing shows only where there is something to bend, so the sky is thick with faint stars.
    vec3 luck = hash(vec3(floor(at / 13.0), 7.0));
    vec2 gap = (fract(at / 13.0) - 0.15 - 0.7 * luck.xy) * 13.0;
    float rank = luck.z * luck.z;
    colour += vec3(0.8, 0.86, 1.0) * max(1.0 - STARS.x * dot(gap, gap), 0.0) * rank * rank * rank * STARS.y * clear;

    // Light is bluer and brighter ahead of the ship, and redder and dimmer behind.
    vec2 way = point - Ship.xy;
    float doppler = dot(way, Ship.zw) * inversesqrt(dot(way, way) + 90000.0);
    colour *= 1.0 + doppler * vec3(-0.1, 0.4, 0.7);
    gl_FragColor = vec4(colour * (1.0 + 1.3 * bent.z) + vec3(0.06, 0.07, 0.1) * bent.z, 1.0);
}
