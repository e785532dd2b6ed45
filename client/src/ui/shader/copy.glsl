// Shows a picture as it is.

uniform sampler2D Texture;

void main() {
    gl_FragColor = vec4(texture2D(Texture, point).rgb, 1.0);
}
