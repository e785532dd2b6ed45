// A planet, a star or Earth, by light that the nearest hole has bent. Lengths are in that hole's M,
// from its centre. `Lens::bearing` follows the same rays the other way.
uniform vec4 Start;   // The unit vector from the hole to the eye, and 1 / r.
uniform vec4 Globe;   // Its centre and its radius.
uniform vec4 Surface; // Its colour, and a number that picks its features.
uniform vec3 State;   // The turn of its day, whether a hole can hide it, and √(1 − 2M/r) at the eye.
uniform float Pixel; // A pixel's width, in radians.
uniform vec4 Window;  // From `point` to `Texture`: a scale and an offset.
uniform sampler2D Texture; // The picture of the hole that can hide it.

const vec3 SUNLIGHT = vec3(-0.62, -0.6, 0.5);

void main() {
    vec4 look = unaberrated(point);
    // The ray keeps to a plane, in which it is the line 1/r = line · (cos ψ, sin ψ). The hole nudges
    // that line on the way to the globe.
    float outward = dot(look.xyz, Start.xyz);
    vec3 sideways = look.xyz - outward * Start.xyz;
    float sine = max(length(sideways), 1e-6);
    sideways /= sine;
    vec2 centre = vec2(dot(Globe.xyz, Start.xyz), dot(Globe.xyz, sideways));
    float sweep = atan(centre.y, centre.x);
    sweep = (sweep < -0.5 * PI ? sweep + 2.0 * PI : max(sweep, 0.0)) / 8.0;
    vec2 line = Start.w * vec2(1.0, -State.z * outward / sine);
    vec2 at = vec2(cos(0.5 * sweep), sin(0.5 * sweep));
    mat2 turn = mat2(at.x, at.y, -at.y, at.x);
    turn *= turn;
    for (int i = 0; i < 8; i++) {
        float u = clamp(dot(line, at), 0.0, 0.5);
        line += 3.0 * u * u * sweep * vec2(-at.y, at.x);
        at = turn * at;
    }
    float nearest = 1.0 / length(line);
    line *= nearest;
    vec3 ray = line.x * sideways - line.y * Start.xyz;
    vec3 miss = (line.x * Start.xyz + line.y * sideways) * nearest - Globe.xyz;
    miss = (miss - dot(miss, ray) * ray) / Globe.w;
    vec3 towards = Globe.xyz - Start.xyz / Start.w;
    bool isAhead = dot(towards, look.xyz) > 0.0 || (outward < 0.0 && dot(Globe.xyz, ray) > 0.0);

    float rim = length(miss), facing = sqrt(max(1.0 - rim * rim, 0.0));
    vec3 normal = normalize(miss - facing * ray);
    vec3 air;
    vec3 light = surface(normal, ray, SUNLIGHT, Surface, State.x, air);
    float edge = Pixel * look.w * length(towards) / Globe.w;
    float solid = 1.0 - smoothstep(1.0 - edge, 1.0, rim);
    float haze = 1.0 - clamp((rim - 1.0) / 0.06, 0.0, 1.0);
    light = mix(air, light, solid) * blackBody(6500.0 * pow(look.w, 0.35)) * pow(look.w * Exposure, 0.4);
    float clear = 1.0 - State.y * texture2D(Texture, point * Window.xy + Window.zw).a;
    clear *= clear; // Or a globe would show as a stain on the bright disc in front of it.
    gl_FragColor = vec4(developed(light), isAhead ? max(solid, 0.8 * haze * haze * haze) * clear : 0.0);
}
