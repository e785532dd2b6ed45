// Draws from the atlas, or with PLAIN, only the ink. The colours of both are already multiplied by their alphas.
precision mediump float;
varying highp vec2 point;
varying mediump vec4 ink;
uniform sampler2D Texture;

void main() {
#ifdef PLAIN
    gl_FragColor = ink;
#else
    gl_FragColor = ink * texture2D(Texture, point);
#endif
}
