// A planet, a star or Earth from overhead. `point` is from its centre, in its radii, but for a whole
// multiple of 4 in x, which picks its features. The ink is its colour, and 4 times the radii to a pixel.
uniform float Turn; // How far it is through its day.
varying mediump vec4 ink;

const vec3 SUN = vec3(-0.72, -0.58, 0.38);
const mat2 TILT = mat2(0.94, 0.34, -0.34, 0.94);

void main() {
    float features = floor(point.x / 4.0 + 0.5);
    vec2 at = TILT * vec2(point.x - 4.0 * features, point.y);
    float rim = length(at), facing = sqrt(max(1.0 - rim * rim, 0.0));
    vec3 air, normal = normalize(vec3(at.x, -facing, -at.y));
    vec3 light = surface(normal, vec3(0.0, 1.0, 0.0), SUN, vec4(ink.rgb, features * 0.137), Turn, air);
    float solid = 1.0 - smoothstep(1.0 - 0.35 * ink.a, 1.0, rim);
    float haze = 1.0 - clamp((rim - 1.0) / 0.1, 0.0, 1.0);
    gl_FragColor = vec4(developed(mix(air, light, solid)), max(solid, 0.7 * haze * haze * haze));
}
