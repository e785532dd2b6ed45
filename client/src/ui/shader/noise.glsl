// Paints the texture that `noise` reads.

// Gradient noise that repeats every `period`.
float octave(vec2 at, float period, float channel) {
    vec2 within = fract(at * period);
    vec2 low = mod(floor(at * period), period), high = mod(low + 1.0, period);
    float layer = period + 61.0 * channel;
    vec4 corners = vec4(
        dot(hash(vec3(low, layer)).xy - 0.5, within),
        dot(hash(vec3(high.x, low.y, layer)).xy - 0.5, within - vec2(1.0, 0.0)),
        dot(hash(vec3(low.x, high.y, layer)).xy - 0.5, within - vec2(0.0, 1.0)),
        dot(hash(vec3(high, layer)).xy - 0.5, within - 1.0));
    vec2 ease = within * within * (3.0 - 2.0 * within);
    vec2 sides = mix(corners.xy, corners.zw, ease.y);
    return mix(sides.x, sides.y, ease.x);
}

void main() {
    vec2 at = (point * 512.0 - 0.5) / 511.0;
    vec4 sum = vec4(0.5);
    float period = 4.0, weight = 1.0;
    for (int level = 0; level < 6; level++) {
        sum += weight * vec4(
            octave(at, period, 0.0), octave(at, period, 1.0),
            octave(at, period, 2.0), octave(at, period, 3.0));
        period *= 2.0;
        weight *= 0.6;
    }
    gl_FragColor = sum;
}
