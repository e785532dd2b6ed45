// The glow of the sky, bent round the nearest hole. It leaves the hole itself to `hole.glsl`.
uniform vec4 Second; // The next two holes: the direction, and M / r.
uniform vec4 Third;
uniform sampler2D Texture; // The panorama.

const vec2 ZENITH = vec2(0.5, 1.0);

// How far a distant hole turns a ray, to first order.
vec3 pull(vec3 way, vec4 hole) {
    float facing = dot(way, hole.xyz);
    return (hole.xyz - facing * way) * 2.0 * hole.w / (1.0 - facing + 4.0 * hole.w * hole.w + 1e-6);
}

void main() {
    Ray ray = launch();
    vec4 before = ray.at;
    float steps = 0.0;
    for (int i = 0; i < MOST_STEPS; i++) {
        before = ray.at;
        advance(ray);
        steps += 1.0;
        if (ray.at.w < 0.0 || isCaught(ray) || steps * Stride > 7.0) break;
    }
    float share = clamp(before.w / (before.w - ray.at.w), 0.0, 1.0);
    vec3 way = normalize(mix(before.xyz, ray.at.xyz, share));
    way.xy = way.xy * cos(ray.drag) + vec2(-way.y, way.x) * sin(ray.drag);
    way = normalize(way + pull(way, Second) + pull(way, Third));
    vec3 glow = texture2D(Texture, vec2(longitude(way.xy) + 0.5, 0.5 + 0.5 * way.z)).rgb;

    // Beside the shadow the whole sky is squeezed into a few rays, which would only flicker. An even glow
    // takes its place there, and goes on under the shadow, whose edge is drawn more finely.
    float squeezed = ray.at.w < 0.0 ? smoothstep(4.5, 6.5, (steps + share - 1.0) * Stride) : 1.0;
    glow = mix(glow, texture2D(Texture, ZENITH).rgb, squeezed);
    // True beaming goes as the fourth power, which is more than a screen can show.
    vec3 light = glow * glow * blackBody(6500.0 * ray.shift) * ray.shift * sqrt(ray.shift) * Exposure;
    gl_FragColor = vec4(developed(light), 1.0);
}
