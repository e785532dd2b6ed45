// A soft copy of a picture, for the glare round bright things.
uniform sampler2D Texture;
uniform vec2 Reach;
uniform vec2 Blur; // The power that picks out what is bright, and the copy's opacity.

vec3 tap(float x, float y) {
    return pow(texture2D(Texture, point + Reach * vec2(x, y)).rgb + 1e-5, vec3(Blur.x));
}

void main() {
    vec3 corners = tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0);
    vec3 sides = tap(-1.0, 0.0) + tap(1.0, 0.0) + tap(0.0, -1.0) + tap(0.0, 1.0);
    gl_FragColor = vec4((corners + 2.0 * sides + 4.0 * tap(0.0, 0.0)) / 16.0, Blur.y);
}
