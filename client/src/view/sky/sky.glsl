// The far sky from overhead. Lengths are the canvas's units. With LENSED it is bent round black holes, and
// with FINE it shows the ship's speed, and its faint stars are as sharp as the screen.
uniform sampler2D Texture;
uniform vec3 Place; // How far the sky has slid, and the tiles to a unit.
uniform vec4 Ship;  // Where the ship is, and its velocity over c.
uniform vec4 First; // Three lenses: the centre, the Einstein radius, and the spin.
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

void main() {
    vec2 at = point + Place.xy;
#ifdef LENSED
    vec3 bent = bend(First) + bend(Second) + bend(Third);
    at += bent.xy;
#endif
    vec4 sky = texture2D(Texture, at * Place.z);
#ifdef FINE
    // Lensing shows only where there is something to bend, so the sky is thick with faint stars.
    vec2 cell = at * Place.z * 192.0;
    vec3 luck = hash(vec3(mod(floor(cell), 192.0), 7.0));
    vec2 gap = (fract(cell) - 0.15 - 0.7 * luck.xy) * 10.7;
    float rank = luck.z * luck.z;
    vec3 hue = mix(vec3(0.7, 0.82, 1.0), vec3(1.0, 0.88, 0.74), luck.x);
    sky.rgb += hue * max(1.0 - 0.8 * dot(gap, gap), 0.0) * rank * rank * rank * 0.8 * sky.a;

    // Light is bluer and brighter ahead of the ship, and redder and dimmer behind.
    vec2 way = point - Ship.xy;
    float doppler = dot(way, Ship.zw) * inversesqrt(dot(way, way) + 90000.0);
    sky.rgb *= 1.0 + doppler * vec3(-0.1, 0.35, 0.6);
#endif
#ifdef LENSED
    sky.rgb = sky.rgb * (1.0 + 1.1 * bent.z) + vec3(0.06, 0.07, 0.1) * bent.z;
#endif
    gl_FragColor = vec4(sky.rgb, 1.0);
}
