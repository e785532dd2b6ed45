// Follows light back from the eye through the Kerr metric, to the disc, the horizon or the sky.
// Lengths are in the hole's M, from its centre. Alpha is how much of what lies behind shows through.
//
// In Mino's time the geodesic splits into two oscillators, with no trouble at the poles or at
// infinity. With n the unit vector from the hole, u = 1/r, and J = L² + Carter's constant Q:
//
//     n″ = −(J + 2a²n_z²) n + a² n_z ẑ
//     u″ = (a² − J) u + 3 (J + a² − 2aL) u² − 2a²Q u³
//
// The hole also drags the whole ray round its axis, at the rate a u (2 − aLu) / (1 − 2u + a²u²).
// Light that runs backwards moves as it would forwards round a hole that turns the other way.
uniform vec4 Start;     // The eye's n and u.
uniform vec4 Frame;     // The hovering observer's lapse, ωϖ, ϖ / sin θ and √Σ.
uniform vec4 Hole;      // a, the disc's sense (both reversed), the innermost light orbit's u, and √(ΣΔ) u².
uniform vec4 Disc;      // The disc's inner and outer radius, how solid it is, and the time.
uniform vec4 Second;    // The next two holes: the direction, and M / r.
uniform vec4 Third;
uniform float Backdrop; // 1 to draw the sky, and 0 to leave it clear.
uniform sampler2D Panorama;

// STRIDE is about the angle that a step sweeps.
#ifdef FINE
const int STEPS = 96;
const float STRIDE = 0.24;
const float STARLIGHT = 1.0;
#else
const int STEPS = 36;
const float STRIDE = 0.6;
const float STARLIGHT = 0.3; // Each star covers more of the screen.
#endif

// One star at most in each cell of a cube round the sky. `blur` is a pixel's width out there.
vec3 stars(vec3 way, float cells, float thickness, float blur, float shift) {
    vec3 size = abs(way);
    float longest = max(size.x, max(size.y, size.z));
    vec3 face = step(longest, size);
    vec3 cell = floor(way / longest * cells * (1.0 - face)) + face * sign(way) * cells;
    vec3 luck = hash(cell + 300.0), kind = hash(cell.zxy + 700.0);
    vec3 gap = normalize(cell + (0.25 + 0.5 * luck) * (1.0 - face)) - way;
    float room = 0.25 * longest * longest / cells;
    float width = min(blur, 0.6 * room);
    float spread = dot(gap, gap) / (width * width);
    float rank = kind.x * kind.x;
    rank *= rank * rank;
    float power = (1.0 - step(thickness, kind.z)) * (0.02 + 0.5 * rank + 6.0 * rank * rank * rank * rank);
    float shape = max(1.0 - dot(gap, gap) / (room * room), 0.0) / (1.0 + spread * spread * spread);
    return blackBody((3200.0 + 6000.0 * kind.y * kind.y) * shift) * power * shape * width / blur;
}

// How far a distant hole turns a ray, to first order.
vec3 pull(vec3 way, vec4 hole) {
    float facing = dot(way, hole.xyz);
    return (hole.xyz - facing * way) * 2.0 * hole.w / (1.0 - facing + 4.0 * hole.w * hole.w + 1e-6);
}

vec3 sky(vec3 way, float shift, float sharpness) {
    way = normalize(way + pull(way, Second) + pull(way, Third));
    vec4 glow = texture2D(Panorama, vec2(longitude(way.xy) + 0.5, 0.5 + 0.5 * way.z));
    float blur = 0.68 * Pixel * shift / (1.0 + dot(point, point));
    vec3 points = stars(way, 14.0, 1.5 * glow.a, blur, shift);
#ifdef FINE
    points += 0.3 * stars(way.yzx, 41.0, glow.a, 0.8 * blur, shift);
#endif
    vec3 light = glow.rgb * glow.rgb * blackBody(6500.0 * shift) + points * sharpness * STARLIGHT;
    // True beaming goes as the fourth power, which is more than a screen can show.
    return light * shift * sqrt(shift) * Exposure * Backdrop;
}

// The disc's light and opacity where a ray crosses it. `crossing` is n's x and y, u, and the drag.
vec4 disc(vec4 crossing, float momentum, float shift) {
    float r = 1.0 / max(crossing.z, 0.001), root = sqrt(r), a = Hole.x * Hole.y;
    float period = r * root + a;
    float clock = sqrt(max(r * root * (r * root - 3.0 * root + 2.0 * a), 0.0)) / period;
    shift *= clock / max(1.0 - Hole.y * momentum / period, 0.05);

    // Inner gas outruns outer gas. Two patterns take turns, so that neither is wound up for ever.
    float turn = Hole.y * (longitude(crossing.xy) + crossing.w / (2.0 * PI));
    float ring = log(r), age = fract(Disc.w), pace = 9.0 / period;
    vec2 place = vec2(turn - 0.35 * ring, 1.1 * ring);
    vec4 gas = mix(
        noise(place + vec2((age - 0.5) * pace, 0.0)),
        noise(place + vec2((fract(age + 0.5) - 0.5) * pace, 0.5)),
        abs(2.0 * age - 1.0));
    float threads = noise(vec2(turn + Disc.w, 2.3 * ring + 0.12 * gas.y)).z;

    float outward = (r - Disc.x) / (Disc.y - Disc.x);
    float body = smoothstep(-0.01, 0.07, outward) * smoothstep(0.0, 0.75, 1.0 - outward);
    float thickness = body * smoothstep(0.3, 0.7, 0.5 * gas.x + 0.5 * threads + 0.25 * (body - 0.7));
    float heat = pow(Disc.x / r, 0.55) * (0.3 + 0.8 * gas.x + 0.65 * threads) * shift * pow(Exposure, 0.6);
    float opacity = Disc.z * (1.0 - exp(-4.0 * thickness));
    vec3 light = blackBody(1350.0 + heat * (1100.0 + 2700.0 * heat)) * (0.6 + 6.0 * heat * heat) * heat * heat;
    return vec4(light, 1.0) * opacity;
}

// The terms of the two oscillators, scaled so that a step takes a time of 1.
vec2 angular;
vec3 radial;

vec4 bend(vec4 at) {
    vec3 n = -(angular.x + 2.0 * angular.y * at.z * at.z) * at.xyz;
    return vec4(n.xy, n.z + angular.y * at.z, at.w * (radial.x + at.w * (radial.y + at.w * radial.z)));
}

void main() {
    vec4 look = unaberrated(point);
    float a = Hole.x, a2 = a * a;
    float across = length(Start.xy);
    vec3 east = vec3(-Start.y, Start.x, 0.0) / across;
    float eastward = dot(look.xyz, east), outward = dot(look.xyz, Start.xyz);
    float energy = Frame.x + Frame.y * eastward;
    float perEnergy = 1.0 / max(energy, 0.01);

    vec4 at = Start;
    vec3 sideways = Frame.w * (look.xyz - outward * at.xyz) + (Frame.z - Frame.w) * eastward * east;
    vec4 rate = vec4(sideways, -Hole.w * outward) * perEnergy;
    float momentum = Frame.z * across * eastward * perEnergy;
    float total = dot(rate.xyz, rate.xyz) - a2 * at.z * at.z;
    float time = STRIDE * inversesqrt(total + 14.0);
    rate *= time;
    angular = vec2(total, a2) * time * time;
    radial = vec3(a2 - total, 3.0 * (total + a2 - 2.0 * a * momentum), -2.0 * a2 * (total - momentum * momentum))
        * time * time;

    float drag = 0.0, swept = 0.0;
    vec4 before = at, first = vec4(1.0, 0.0, 0.0, 0.0), second = first;
    for (int i = 0; i < STEPS; i++) {
        // A step of the fourth-order Runge-Kutta-Nyström method.
        before = at;
        vec4 k1 = bend(at);
        vec4 middle = at + 0.5 * rate + 0.125 * k1;
        vec4 k2 = bend(middle);
        vec4 k3 = bend(at + rate + 0.5 * k2);
        at += rate + (k1 + 2.0 * k2) / 6.0;
        rate += (k1 + 4.0 * k2 + k3) / 6.0;
        float u = clamp(middle.w, 0.0, Hole.z);
        float dragged = time * a * u * (2.0 - a * momentum * u) / (1.0 - 2.0 * u + a2 * u * u);

        if (before.z * at.z < 0.0) {
            float share = before.z / (before.z - at.z);
            vec4 met = mix(before, at, share) - 0.5 * share * (1.0 - share) * k2;
            met = vec4(met.xy, met.w, drag + share * dragged);
            if (met.z * Disc.y > 1.0 && met.z * Disc.x < 1.02) {
                if (first.z == 0.0) first = met;
                else if (second.z == 0.0) second = met;
            }
        }
        drag += dragged;
        swept += STRIDE;
        if (at.w < 0.0 || (at.w > Hole.z && rate.w > 0.0)) break;
    }

    float shift = look.w * perEnergy, possible = step(0.01, energy);
    float escaped = step(at.w, 0.0) * possible;
    vec3 way = mix(before.xyz, at.xyz, clamp(before.w / (before.w - at.w), 0.0, 1.0));
    way.xy = way.xy * cos(drag) + vec2(-way.y, way.x) * sin(drag);
    // Close to the shadow the whole sky is squeezed into a few pixels, where stars would only flicker.
    vec3 light = sky(normalize(way), shift, 1.0 - smoothstep(4.0, 6.0, swept)) * escaped;

    // Few rays cross the disc twice. A software driver runs both sides of an `if`, but does leave a loop.
    vec4 gas = vec4(0.0);
    for (int i = 0; i < 2; i++) {
        if (first.z * possible > 0.0) gas += (1.0 - gas.a) * disc(first, momentum, shift);
        if (second.z == 0.0) break;
        first = second;
        second.z = 0.0;
    }
    gl_FragColor = vec4(developed(gas.rgb + (1.0 - gas.a) * light), (1.0 - gas.a) * escaped);
}
