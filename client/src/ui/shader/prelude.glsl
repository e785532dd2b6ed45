#version 100
// The start of every fragment shader.
precision highp float;
varying highp vec2 point; // The coordinates that were given to the quad's corners.
uniform sampler2D Noise;

const float PI = 3.14159265;

// The colour of a black body, by Wien's law. 6,500 K is white, and all are about equally bright.
vec3 blackBody(float kelvin) {
    vec3 colour = exp(vec3(4600.0, 0.0, -5600.0) * (1.0 / max(kelvin, 900.0) - 1.0 / 6500.0));
    return colour / dot(colour, vec3(0.4, 0.4, 0.2));
}

// From light, of any brightness, to the screen's colours.
vec3 developed(vec3 light) {
    return sqrt(1.0 - exp(-light));
}

// Four smooth noises from 0 to 1, which repeat at whole numbers. The texture's edges are alike.
vec4 noise(vec2 at) {
    return texture2D(Noise, (fract(at) * 511.0 + 0.5) / 512.0);
}

vec3 hash(vec3 at) {
    at = fract(at * vec3(0.1377, 0.1713, 0.1291));
    at += dot(at, at.zxy + 27.17);
    return fract(at.yzx * (at + at.zxy));
}

// In turns, from -0.5 to 0.5.
float longitude(vec2 at) {
    return atan(at.y, at.x) / (2.0 * PI);
}
