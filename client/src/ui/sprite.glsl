#version 100
// Draws from the atlas. Its colours and the ink's are already multiplied by their alphas.
precision mediump float;
varying highp vec2 point;
varying mediump vec4 ink;
uniform sampler2D Texture;

void main() {
    gl_FragColor = ink * texture2D(Texture, point);
}
